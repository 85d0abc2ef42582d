"""The contracts that rules read, the places that they link to, and the findings that several share."""

from collections.abc import Iterator
from typing import Any

from yanxi.graph.baseline import promised_now
from yanxi.graph.incremental import Database, query
from yanxi.graph.links import definition
from yanxi.graph.modules import contract_reading, may_be_hidden, module_at, module_named, module_names
from yanxi.graph.targets import Symbol, Target
from yanxi.model.diagnostics import Place
from yanxi.model.errors import correction, did_you_mean, no_such
from yanxi.model.json_document import Pointer
from yanxi.model.positions import Span
from yanxi.model.reading import Reading
from yanxi.rules.rule import Declared, Finding

MOST_SUGGESTIONS = 20
"""For one file or contract. Each compares a name with all that are on offer."""


@query
def declared(db: Database, folder: str | None) -> Declared | None:
    module = module_at(db, folder) if folder is not None else None
    reading = contract_reading(db, module.folder) if module else None
    return Declared(module, reading.value, reading.document) if module and reading and reading.value else None


def declared_by_name(db: Database, name: str) -> Declared | None:
    module = module_named(db, name)
    return declared(db, module.folder) if module else None


def unknown_module(db: Database, name: str, path_and_span: tuple[str, Span]) -> list[Finding]:
    """A finding if no module has this name, nor could have once its contract is mended."""
    if module_named(db, name) or may_be_hidden(db, name):
        return []
    choices = module_names(db)
    return [Finding(*path_and_span, no_such("module", name, choices), data=correction(name, choices))]


def defined_at(db: Database, target: Target, note: str = "defined here") -> tuple[Place, ...]:
    found = definition(db, target) if isinstance(target, Symbol) else None
    return (Place(target.path, found.span, note),) if found and isinstance(target, Symbol) else ()


def schemas(db: Database, folder: str) -> dict[tuple[str, str], tuple[Pointer, object]]:
    """By entry and `input_schema` or `output_schema`: its place, and itself with other files embedded."""
    now = promised_now(db, folder)
    if now is None:
        return {}
    return {
        (name, key): ((*now.contract.entry_pointer(name), key), schema)
        for (name, key), schema in now.schemas.items()
    }


def misspelt_keys(path: str, reading: Reading[Any] | None) -> Iterator[Finding]:
    for mark, meant in reading.misspellings if reading else ():
        message = f"unknown key `{mark.text}`{did_you_mean(meant)}"
        yield Finding(path, mark.span, message, data={"name": mark.text, "suggestion": meant})


def problems_of(path: str, reading: Reading[Any] | None) -> list[Finding]:
    return [Finding(path, problem.span, problem.text) for problem in (reading.problems if reading else ())]
