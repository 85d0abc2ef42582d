"""Fixes that take the name which a finding suggests."""

import json
from collections.abc import Iterator

from yanxi.model.errors import counted
from yanxi.model.json_document import Document, read_json
from yanxi.model.positions import offset_of
from yanxi.model.source_changes import TextEdit
from yanxi.refactor.fixes.fix import Fix, Problem, text_at
from yanxi.rules.verdict import all_diagnostics


def take_suggestion(problem: Problem) -> Iterator[Fix]:
    finding = problem.finding
    data = problem.data
    old = data.get("name") or data.get("code")
    new = data.get("suggestion")
    # An entry is renamed together with its route, as an edit of the contract.
    if not old or not new or finding.code == "entry-missing":
        return
    title = f"Change `{old}` to `{new}`"
    text = problem.text(finding.path)
    written = text_at(text, finding.span)
    if finding.code == "symbol-missing":
        yield from _everywhere(problem, title, old, new)
    elif finding.path.endswith(".json"):
        if respelt := _in_json(problem, written, old, new):
            yield problem.editing(title, {finding.path: [TextEdit(finding.span, respelt)]}, is_preferred=True)
    elif old in written and not set(new) & set("\"'`\\\n$"):
        yield problem.editing(
            title, {finding.path: [TextEdit(finding.span, written.replace(old, new, 1))]}, is_preferred=True
        )


def _everywhere(problem: Problem, title: str, old: str, new: str) -> Iterator[Fix]:
    """An import and its uses must change together. Uses through an alias stay as they are."""
    changes: dict[str, list[TextEdit]] = {}
    for other in all_diagnostics(problem.db):
        is_same = other.code == problem.finding.code and other.data == problem.finding.data
        if is_same and text_at(problem.text(other.path), other.span) == old:
            changes.setdefault(other.path, []).append(TextEdit(other.span, new))
    if here := changes.get(problem.finding.path):
        yield problem.editing(title, {problem.finding.path: here}, is_preferred=True)
        if len(changes) > 1:
            yield problem.editing(f"{title} in {counted(len(changes), 'file')}", changes)


def _in_json(problem: Problem, written: str, old: str, new: str) -> str | None:
    """The marked string with the name replaced, alone or as a half of `module.entry`."""
    value = read_json(Document(written)).value
    if not isinstance(value, str):
        return None
    module, _, entry = value.partition(".")
    if value == old:
        value = new
    elif module == old and "dependency" not in problem.data:
        value = f"{new}.{entry}"
    elif entry == old:
        value = f"{module}.{new}"
    else:
        return None
    span = problem.finding.span
    text = problem.text(problem.finding.path)
    start = offset_of(text, span.line, span.column)
    respelt = json.dumps(value, ensure_ascii=False)
    # The object may have the suggested key already.
    return (
        None
        if read_json(Document(text[:start] + respelt + text[start + len(written) :])).problem
        else respelt
    )
