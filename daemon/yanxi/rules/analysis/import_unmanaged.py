from collections.abc import Iterator

from yanxi.engine.database import Database, query
from yanxi.languages.language import Language
from yanxi.model.findings import Finding, Place
from yanxi.model.positions import START_OF_FILE
from yanxi.rules.rule import file_rule
from yanxi.semantics import inputs
from yanxi.semantics.dependencies import counted_imports, imported_module
from yanxi.semantics.imports import loaded_units, unit_files
from yanxi.semantics.modules import SourceFile


@file_rule(4, "info")
def import_unmanaged(db: Database, file: SourceFile) -> Iterator[Finding]:
    """A module imports project code that is in no module.

    No contract covers that code, so whatever it imports is a dependency that no rule sees.

        from scripts.legacy import convert        # `scripts` matches nothing in `modules`

    Move the code into a module, or make one of its folder: `yanxi init --modules scripts`.
    """
    if file.member_of is None:
        return
    unmanaged = _unmanaged(db, file.language, file.path)
    if not unmanaged:
        return
    for item, location in counted_imports(db, file.path):
        if first_file := unmanaged.get(location.unit):
            where = location.unit or "."
            message = f"`{where}` is in no module; move it into one, or add its folder to `modules`"
            related = (Place(first_file, START_OF_FILE, "in no module"),)
            yield Finding(file.path, item.span, message, related, {"file": first_file})


@query
def _unmanaged(db: Database, language: Language, path: str) -> dict[str, str]:
    """Each imported unit that holds code and has no module, with its first file."""
    loose = (
        location.unit
        for location in loaded_units(db, path)
        if location.kind == "project" and not imported_module(db, location)
    )
    return {unit: first for unit in loose if (first := _first_with_code(db, language, unit))}


@query
def _first_with_code(db: Database, language: Language, unit: str) -> str | None:
    files = ((path, inputs.facts(db, path)) for path in unit_files(db, language, unit))
    return next((path for path, facts in files if facts.definitions or facts.imports or facts.bodies), None)
