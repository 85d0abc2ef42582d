"""A change to a project's files, as plain data.

Fixes and contract syncing give one. The language server sends it to the editor as a workspace edit, and a
tool commits it with `Transaction.stage`.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from yanxi.model.line_diffs import changed_ranges
from yanxi.model.positions import Span

_LINE_END = re.compile(r"\r\n?|\n")


class TextEdit(NamedTuple):
    span: Span
    text: str
    """What takes the span's place, with LF line ends."""


class FileEdits(NamedTuple):
    original: str
    """The text that the spans refer to, with LF line ends and no BOM. Any other text refuses the edits."""
    edits: tuple[TextEdit, ...]
    """They do not overlap."""


class SourceChange(NamedTuple):
    """Its parts take effect in this order, so a file that is edited and moved is edited at its old path."""

    edited: Mapping[str, FileEdits] = {}
    created: Mapping[str, str] = {}
    """The text of each new file, by path."""
    deleted: tuple[str, ...] = ()
    """The paths of files."""
    moved: Mapping[str, str] = {}
    """The new path of each file or folder, by its old path."""


def edits_between(old: str, new: str) -> FileEdits:
    """Edits that touch only what differs, so an editor keeps its cursor and folds."""
    old_lines = _lines(old)
    new_lines = _lines(new)
    edits = []
    for start, end, new_start, new_end in changed_ranges(old_lines, new_lines):
        before = "".join(old_lines[start:end])
        after = "".join(new_lines[new_start:new_end])
        head = _common_length(before, after)
        tail = _common_length(before[head:][::-1], after[head:][::-1])
        first = _place(before, head, start + 1)
        last = _place(before, len(before) - tail, start + 1)
        edits.append(TextEdit(Span(*first, *last), after[head : len(after) - tail]))
    return FileEdits(old, tuple(edits))


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """`text` may have any line ends, and keeps them. New lines end as the line on which they start does."""
    line_ends = _LINE_END.findall(text) or ["\n"]
    line_starts = [0, *(line_end.end() for line_end in _LINE_END.finditer(text))]
    pieces = []
    copied = 0
    for span, replacement in sorted(edits, key=lambda edit: edit.span):
        line_end = line_ends[min(span.line, len(line_ends)) - 1]
        pieces.append(text[copied : line_starts[span.line - 1] + span.column - 1])
        pieces.append(replacement.replace("\n", line_end))
        copied = line_starts[span.end_line - 1] + span.end_column - 1
    return "".join([*pieces, text[copied:]])


def _lines(text: str) -> list[str]:
    """With their line ends. `splitlines` would also split at characters that end no line in an editor."""
    *ended, last = text.split("\n")
    return [*(line + "\n" for line in ended), last]


def _common_length(one: str, other: str) -> int:
    """The length of the start that two texts share."""
    for index, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs:
            return index
    return min(len(one), len(other))


def _place(text: str, offset: int, first_line: int) -> tuple[int, int]:
    return first_line + text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset)
