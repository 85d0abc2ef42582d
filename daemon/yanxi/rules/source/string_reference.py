import re
from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model.findings import Finding, Place
from yanxi.model.positions import START_OF_FILE, Span, name_span
from yanxi.rules.rule import project_rule
from yanxi.rules.source.deletion_findings import deletion_finding
from yanxi.semantics.changes import renames_in
from yanxi.semantics.deleted_files import Deletion
from yanxi.semantics.lookups import definitions
from yanxi.semantics.lost_references import RemovedName, lost_references
from yanxi.syntax.facts import StringReference


@project_rule(2, "warning")
def string_reference(db: Database) -> Iterator[Finding]:
    """A string names a file or a definition that the baseline had and the project has lost.

    In Python these are dotted names, as in `mock.patch`, settings and the entry points of `pyproject.toml`
    and `setup.cfg`. In TypeScript and JavaScript they are the paths in `vi.mock`, `jest.mock`,
    `require.resolve`, `new URL(path, import.meta.url)` and `package.json`. In Go they are those of
    `//go:embed`. It needs git, since only the baseline tells such a string from any other.

        mock.patch("shop.stock.notify")        # `notify` was renamed to `tell`

    Update the string.
    """
    for path, reference, loss in lost_references(db):
        if isinstance(loss, Deletion):
            yield deletion_finding(path, reference.span, reference.text, loss)
        else:
            yield _removal_finding(db, path, reference, loss)


def _removal_finding(db: Database, path: str, reference: StringReference, removed: RemovedName) -> Finding:
    name = removed.name.rpartition(".")[2]
    data = {"name": name, "file": removed.path}
    new_name = renames_in(db, removed.path).get(removed.name)
    definition = definitions(db, removed.path).get(new_name) if new_name else None
    if definition:
        change = f"was renamed to `{definition.name}`"
        place = Place(removed.path, definition.span, f"was `{removed.name}`")
        data["new_name"] = definition.name.rpartition(".")[2]
    else:
        change = f"was removed from {removed.path}"
        place = Place(removed.path, START_OF_FILE, f"had `{removed.name}`")
    message = f"`{reference.text}` names `{removed.name}`, which {change}"
    return Finding(path, _span_of(name, reference), message, (place,), data)


def _span_of(name: str, reference: StringReference) -> Span:
    """The lost name alone, so that a fix can replace it. A `member`'s span is only its last part."""
    span = reference.span
    occurrences = list(re.finditer(rf"\b{re.escape(name)}\b", reference.text))
    if reference.kind != "dotted" or not occurrences:
        return span
    return name_span(span.line, span.column + occurrences[-1].start(), name)
