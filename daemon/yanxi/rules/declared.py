"""The contracts that rules read, and the places that they link to."""

from yanxi.graph.incremental import Database, query
from yanxi.graph.links import definition
from yanxi.graph.modules import contract_reading, may_be_hidden, module_at, module_named, module_names
from yanxi.graph.schema_files import self_contained
from yanxi.graph.targets import Symbol, Target
from yanxi.model.diagnostics import Place
from yanxi.model.errors import correction, no_such
from yanxi.model.json_document import Pointer
from yanxi.model.positions import Span
from yanxi.rules.rule import Declared, Finding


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


@query
def schemas(db: Database, folder: str) -> dict[tuple[str, str], tuple[Pointer, object]]:
    """By entry and `input_schema` or `output_schema`: its place, and itself with other files embedded."""
    own = declared(db, folder)
    return _Schemas(
        {
            (name, key): ((*own.contract.entry_pointer(name), key), self_contained(db, folder, schema))
            for name, entry in (own.contract.entries.items() if own else ())
            for key, schema in (("input_schema", entry.input_schema), ("output_schema", entry.output_schema))
            if own and schema is not None
        }
    )


class _Schemas(dict[tuple[str, str], tuple[Pointer, object]]):
    """Compared as text, since Python takes `1` for `true`, and such an edit must reach the readers."""

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other)

    def __ne__(self, other: object) -> bool:
        return not self == other
