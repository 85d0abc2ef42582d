"""The fix for a possible typo: it takes the near spelling that a finding suggests."""

import json
from collections.abc import Iterator

from yanxi.model.json_document import Document, read_json
from yanxi.model.positions import offset_of
from yanxi.model.source_changes import SourceChange, TextEdit
from yanxi.refactor.contract_renaming import renamed_entries
from yanxi.refactor.fixes.fix import Fix, Problem, text_at
from yanxi.refactor.source_renaming import renaming_edits
from yanxi.rules.verdict import diagnostics_in


def take_suggestion(problem: Problem) -> Iterator[Fix]:
    """A near spelling is only a guess, so its fix is never preferred and stays in one file."""
    finding, data = problem.finding, problem.data
    old, new = data.get("name") or data.get("code"), data.get("suggestion")
    if not old or not new or "new_name" in data:
        return
    text = problem.text(finding.path)
    written = text_at(text, finding.span)
    edits = []
    if finding.code == "entry-missing" and problem.own:
        changes = renamed_entries(problem.db, problem.own, {old: new})
        yield Fix(f"Rename the entry to `{new}`", SourceChange(changes))
    elif finding.path.endswith(".json"):
        if respelt := _in_json(problem, written, old, new):
            edits = [TextEdit(finding.span, respelt)]
    elif "file" in data:
        # An import and its uses must change together.
        in_file = diagnostics_in(problem.db, finding.path)
        spans = [other.span for other in in_file if other.data == finding.data]
        definer = finding.related[0].path if finding.related else data["file"]
        edits = renaming_edits(problem.db, finding.path, text, spans, old, new, definer)
    elif old in written and not set(new) & set("\"'`\\\n$"):
        edits = [TextEdit(finding.span, written.replace(old, new, 1))]
    if edits:
        yield problem.editing(f"Change `{old}` to `{new}`", {finding.path: edits})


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
