"""Places in text. Lines and columns count from 1, in characters, and an end is exclusive."""

from msgspec import Struct


class Span(Struct, frozen=True, order=True, array_like=True, gc=False):
    line: int
    column: int
    end_line: int
    end_column: int

    def contains(self, line: int, column: int) -> bool:
        """Whether a cursor there touches the span, its end included."""
        return (self.line, self.column) <= (line, column) <= (self.end_line, self.end_column)


START_OF_FILE = Span(1, 1, 1, 1)


def name_span(line: int, column: int, name: str) -> Span:
    return Span(line, column, line, column + len(name))


def with_plain_line_ends(text: str) -> str:
    """The text with LF for every line end, which moves no position.

    Form feeds and U+2028 end no line in an editor, so split the result on LF, never with `splitlines`.
    """
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
