"""Positions in text, as summaries, findings and edits hold them.

Lines and columns count from 1, in characters, and an end is exclusive.
"""

from msgspec import Struct


class Span(Struct, frozen=True, order=True, array_like=True, gc=False):
    line: int
    column: int
    end_line: int
    end_column: int

    def contains(self, line: int, column: int) -> bool:
        """Whether a cursor there touches the span, its end included."""
        return (self.line, self.column) <= (line, column) <= (self.end_line, self.end_column)

    def moved(self, lines: int) -> "Span":
        return Span(self.line + lines, self.column, self.end_line + lines, self.end_column)


class Mark(Struct, frozen=True, array_like=True, gc=False):
    """A word or sentence about a place."""

    text: str
    span: Span


START_OF_FILE = Span(1, 1, 1, 1)


def name_span(line: int, column: int, name: str) -> Span:
    return Span(line, column, line, column + len(name))


def with_plain_line_ends(text: str) -> str:
    """The text with LF for every line end, which moves no position.

    Form feeds and U+2028 end no line in an editor, so split the result on LF, never with `splitlines`.
    """
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def span_between(text: str, start: int, end: int) -> Span:
    """The span between two offsets of a text."""

    def place(offset: int) -> tuple[int, int]:
        return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)

    return Span(*place(start), *place(end))


def offset_of(text: str, line: int, column: int) -> int:
    """A place past the end of its line, or of the text, is at that end."""
    lines = text.split("\n", line)
    if line > len(lines):
        return len(text)
    return sum(map(len, lines[: line - 1])) + line - 1 + min(column - 1, len(lines[line - 1]))
