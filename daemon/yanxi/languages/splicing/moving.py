"""Moves facts up or down their file."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from yanxi.model.facts import Definition, Import, LiteralArgument, Mark, Reference
from yanxi.model.positions import Span


class Move(NamedTuple):
    lines: int
    imports: int
    """What is added to each index into the imports."""


def moved_definitions(items: Sequence[Definition], lines: int) -> Sequence[Definition]:
    if not lines:
        return items
    return [replace(each, span=_span(each.span, lines), end_line=each.end_line + lines) for each in items]


def _span(span: Span, lines: int) -> Span:
    return Span(span.line + lines, span.column, span.end_line + lines, span.end_column)


def _references(items: Sequence[Reference], move: Move) -> list[Reference]:
    lines, imports = move
    return [
        Reference(
            use.name,
            use.line + lines,
            use.column,
            use.role,
            use.origin + imports if use.origin >= 0 else use.origin,
            use.optional,
            use.parts and tuple([_span(part, lines) for part in use.parts]),
        )
        for use in items
    ]


def _imports(items: Sequence[Import], move: Move) -> list[Import]:
    return [
        replace(i, span=_span(i.span, move.lines), name_span=i.name_span and _span(i.name_span, move.lines))
        for i in items
    ]


def _arguments(items: Sequence[LiteralArgument], move: Move) -> list[LiteralArgument]:
    return [
        replace(
            argument,
            line=argument.line + move.lines,
            span=_span(argument.span, move.lines),
            fields=tuple((key, _span(span, move.lines), value) for key, span, value in argument.fields),
        )
        for argument in items
    ]


def _marks(items: Sequence[Mark], move: Move) -> list[Mark]:
    return [Mark(mark.text, _span(mark.span, move.lines)) for mark in items]


line_of_span = attrgetter("span.line")

MOVERS: dict[str, tuple[Callable[[Any], int], Callable[[Any, Move], list[Any]]]] = {
    "references": (attrgetter("line"), _references),
    "imports": (line_of_span, _imports),
    "arguments": (attrgetter("line"), _arguments),
    "ignores": (line_of_span, _marks),
    "error_codes": (line_of_span, _marks),
    "global_writes": (line_of_span, _marks),
}
"""For each field of `Facts` with positions, the definitions aside: an item's line, and how to move items."""
