"""Converts between Yanxi's columns, in characters, and the code units that an editor chose."""

from lsprotocol import types

from yanxi.model.positions import Span

BYTE_ORDER_MARK = "\ufeff"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Columns:
    def __init__(self, text: str, encoding: str) -> None:
        """`text` has LF line ends. A byte order mark takes room in the editor's columns, but none in ours."""
        self._lines = [] if text.isascii() else text.split("\n")
        self._has_bom = text.startswith(BYTE_ORDER_MARK)
        self._codec, self._unit = _CODECS[encoding]

    def range(self, span: Span) -> types.Range:
        return types.Range(
            self._position(span.line, span.column), self._position(span.end_line, span.end_column)
        )

    def place(self, position: types.Position) -> tuple[int, int]:
        """The line and column, from 1, of an editor's position."""
        if position.line >= len(self._lines):
            return position.line + 1, position.character + 1
        units = self._lines[position.line].encode(self._codec, "replace")[: position.character * self._unit]
        characters = len(units.decode(self._codec, "ignore"))
        if self._has_bom and position.line == 0:
            characters -= 1
        return position.line + 1, max(characters, 0) + 1

    def _position(self, line: int, column: int) -> types.Position:
        characters = column - 1
        if self._has_bom and line == 1:
            characters += 1
        before = self._lines[line - 1][:characters] if line <= len(self._lines) else ""
        wider = len(before.encode(self._codec, "replace")) // self._unit - len(before)
        return types.Position(line - 1, characters + wider)
