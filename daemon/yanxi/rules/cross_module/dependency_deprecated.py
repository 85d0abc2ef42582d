from collections.abc import Iterator

from yanxi.graph.dependencies import crossings
from yanxi.graph.incremental import Database, query
from yanxi.graph.modules import SourceFile, contract
from yanxi.model.diagnostics import Place, Severity
from yanxi.rules.declared import declared
from yanxi.rules.rule import Finding, file_rule


@file_rule(3, "warning")
def dependency_deprecated(db: Database, file: SourceFile) -> Iterator[Finding]:
    """A module imports one whose status is `deprecated`; an error if it is `archived`.

    Move to the replacement, which the decision record in `project-memory/` should name. A module that is
    itself deprecated or archived is not told.
    """
    home = file.member_of
    if home is None or not contract(db, home) or _retired_as(db, home):
        return
    for item, module in crossings(db, file.path, home):
        status = _retired_as(db, module.folder)
        if status and (other := declared(db, module.folder)):
            severity: Severity = "error" if status == "archived" else "warning"
            place = Place(*other.value("status"), f"{status} here")
            message = f"`{module.name}` is {status}; stop using it"
            yield Finding(file.path, item.span, message, (place,), {"dependency": module.name}, severity)


@query
def _retired_as(db: Database, folder: str) -> str | None:
    own = contract(db, folder)
    return own.status if own and own.status in ("deprecated", "archived") else None
