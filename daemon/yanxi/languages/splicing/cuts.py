"""The places where a file can be cut in two, so that each part parses as it does in the whole."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yanxi.model.facts import Definition

_COMMENT_STARTS = ("#", "//", "/*", "*")


class Cut(NamedTuple):
    """Just below the last line of a top-level definition, or of a method of a top-level class."""

    line: int
    indent: str = ""
    owner: Definition | None = None


def cuts(definitions: Sequence[Definition], lines: list[str]) -> Iterator[Cut]:
    owner, member_indent, taken_until = None, "", 0
    for each in definitions:
        indent = indent_of(lines[each.span.line - 1])
        if not indent and each.span.line > taken_until:
            owner, taken_until = each if each.kind == "class" else None, each.end_line
            # A method that is indented more stands under a condition, which cutting there would lose.
            member_indent = _next_indent(lines, each.span.line) if owner else ""
            # Where a Python assignment ends is not recorded.
            if each.kind != "value" or each.end_line > each.span.line:
                yield Cut(each.end_line)
        elif owner and each.kind == "method" and indent and indent == member_indent:
            is_inside = each.end_line <= taken_until
            if is_inside and each.name.rpartition(".")[0] == owner.name:
                yield Cut(each.end_line, indent, owner)


def around(definitions: Sequence[Definition], lines: list[str], start: int, end: int) -> tuple[Cut, Cut]:
    """The nearest cuts round `lines[start:end]` that no change to those lines can undo.

    So the line of code after the upper cut and the line before the lower one lie outside them.
    """
    above, below = Cut(0), Cut(len(lines))
    last_code = next((line for line in range(start, 0, -1) if _is_code(lines[line - 1])), 0)
    # A class comes before its last method, which may end on the same line, and so wins.
    for cut in cuts(definitions, lines):
        if above.line < cut.line < last_code:
            above = cut
        elif end < cut.line < below.line:
            below = cut
    return above, below


def is_clean(cut: Cut, lines: list[str]) -> bool:
    """The parser puts up with a stray indent below a cut, which an edit above could make part of a block."""
    return len(_next_indent(lines, cut.line)) <= len(cut.indent)


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _next_indent(lines: list[str], after: int) -> str:
    return indent_of(next((lines[at] for at in range(after, len(lines)) if _is_code(lines[at])), ""))


def _is_code(line: str) -> bool:
    text = line.lstrip()
    return bool(text) and not text.startswith(_COMMENT_STARTS)
