"""`Declared`: a module with a valid contract. Rules use it to read the contract and to point into it."""

from typing import NamedTuple

from yanxi.engine.database import Database, query
from yanxi.model.contract import Contract
from yanxi.model.findings import Place
from yanxi.model.json_document import JsonDocument
from yanxi.model.positions import Span
from yanxi.semantics.lookups import definition
from yanxi.semantics.modules import Module, contract_reading, module_at, module_named
from yanxi.semantics.targets import Symbol, Target


class Declared(NamedTuple):
    """A module whose contract is valid."""

    module: Module
    contract: Contract
    document: JsonDocument

    def key(self, *pointer: str | int) -> tuple[str, Span]:
        return self.module.contract_path, self.document.span(*pointer)

    def value(self, *pointer: str | int) -> tuple[str, Span]:
        return self.module.contract_path, self.document.value_span(*pointer)

    def entry(self, name: str) -> tuple[str, Span]:
        if name == self.contract.interface.flat_entry:
            return self.value("interface", "entry")
        return self.key("interface", "entries", name)


@query
def declared(db: Database, folder: str | None) -> Declared | None:
    module = module_at(db, folder) if folder is not None else None
    reading = contract_reading(db, module.folder) if module else None
    return Declared(module, reading.value, reading.document) if module and reading and reading.value else None


def declared_by_name(db: Database, name: str) -> Declared | None:
    module = module_named(db, name)
    return declared(db, module.folder) if module else None


def defined_at(db: Database, target: Target, note: str = "defined here") -> tuple[Place, ...]:
    defined = definition(db, target) if isinstance(target, Symbol) else None
    return (Place(target.path, defined.span, note),) if defined and isinstance(target, Symbol) else ()
