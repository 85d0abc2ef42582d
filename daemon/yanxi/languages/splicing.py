"""After an edit inside one function, reads that function alone and splices its facts into the old ones.

The function as it was is read alone too. Only if that gives just what the whole file gave for those lines
is its new reading trusted; in any doubt the answer is None, and the whole file is read.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, count
from operator import attrgetter, ne
from typing import Any, NamedTuple

from msgspec.structs import replace

from yanxi.languages.language import Language
from yanxi.model.facts import Definition, Facts, Import, LiteralArgument, Mark, Reference
from yanxi.model.positions import Span


class _Move(NamedTuple):
    lines: int
    imports: int
    """What is added to each reference's index into the imports."""


def spliced(
    language: Language, extension: str, old: Facts, before: list[str], after: list[str]
) -> Facts | None:
    """The facts of the lines `after`, given those of the lines `before`."""
    function = None if old.open_ended or old.problem else _edited_function(old, before, after)
    if function is None:
        return None
    first, last, grown = function.span.line, function.end_line, len(after) - len(before)
    above = before[first - 2] if first > 1 else ""
    owner = function.name.rpartition(".")[0]
    texts = [
        language.alone("\n".join(lines), owner, above)
        for lines in (before[first - 1 : last], after[first - 1 : last + grown])
    ]
    if texts[0] is None or texts[1] is None:
        return None
    was, now = (_read_alone(language, extension, text) for text in (texts[0], texts[1]))
    own = next((found for found in now.definitions if found.name == function.name), None)
    # `alone` puts one line before the function, which therefore starts on line 2.
    if not own or own.end_line != last + grown - first + 2 or _outline(was) != _outline(now) or now.problem:
        return None
    into_place = _Move(first - 2, bisect_left(old.imports, first, key=_line_of_span))
    below = _Move(grown, len(now.imports) - len(was.imports))
    if below.imports and (old.exports or list(old.imports) != sorted(old.imports, key=_line_of_span)):
        return None
    fields: dict[str, Any] = {}
    for name, line_of, moved in _POSITIONED:
        items = getattr(old, name)
        start, end = bisect_left(items, first, key=line_of), bisect_right(items, last, key=line_of)
        if list(items[start:end]) != moved(getattr(was, name), into_place):
            return None
        rest = moved(items[end:], below) if any(below) else items[end:]
        fields[name] = (*items[:start], *moved(getattr(now, name), into_place), *rest)
    # Documentation above the function is not part of its text, and stays.
    kept_its_doc = own.doc in (found.doc for found in was.definitions if found.name == own.name)
    doc = function.doc if kept_its_doc else own.doc
    edited = replace(function, end_line=last + grown, generator=own.generator, doc=doc)
    definitions = (edited if found is function else _shifted(found, last, grown) for found in old.definitions)
    return replace(old, definitions=tuple(definitions), **fields)


def _edited_function(facts: Facts, before: list[str], after: list[str]) -> Definition | None:
    shorter = min(len(before), len(after))
    same_above = next(compress(count(), map(ne, before, after)), shorter)
    same_below = min(
        next(compress(count(), map(ne, reversed(before), reversed(after))), shorter), shorter - same_above
    )
    last_changed = len(before) - same_below
    around = [
        found
        for found in facts.definitions
        if found.span.line <= same_above <= found.end_line >= last_changed
    ]
    kinds = [found.kind for found in around]
    if kinds not in (["function"], ["method"], ["class", "method"]):
        return None
    # What is indented may stand under a condition or in a namespace, which reading it alone would lose.
    return None if before[around[0].span.line - 1][:1].isspace() else around[-1]


@lru_cache(maxsize=4)
def _read_alone(language: Language, extension: str, text: str) -> Facts:
    """One edit's new text is the next one's old."""
    return language.extract(text, extension)


def _outline(facts: Facts) -> object:
    """All that an edit inside a function must leave as it was."""
    definitions = [(found.name, found.kind, found.span, found.signature) for found in facts.definitions]
    return definitions, facts.exports, facts.star_names, facts.package, facts.open_ended, facts.problem


def _shifted(found: Definition, after_line: int, lines: int) -> Definition:
    if found.end_line < after_line or not lines:
        return found
    span = _span(found.span, lines) if found.span.line > after_line else found.span
    return replace(found, span=span, end_line=found.end_line + lines)


def _span(span: Span, lines: int) -> Span:
    return Span(span.line + lines, span.column, span.end_line + lines, span.end_column)


def _references(items: Sequence[Reference], move: _Move) -> list[Reference]:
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


def _imports(items: Sequence[Import], move: _Move) -> list[Import]:
    return [
        replace(i, span=_span(i.span, move.lines), name_span=i.name_span and _span(i.name_span, move.lines))
        for i in items
    ]


def _arguments(items: Sequence[LiteralArgument], move: _Move) -> list[LiteralArgument]:
    return [
        replace(
            argument,
            line=argument.line + move.lines,
            span=_span(argument.span, move.lines),
            fields=tuple((key, _span(span, move.lines), value) for key, span, value in argument.fields),
        )
        for argument in items
    ]


def _marks(items: Sequence[Mark], move: _Move) -> list[Mark]:
    return [Mark(mark.text, _span(mark.span, move.lines)) for mark in items]


_line_of_span = attrgetter("span.line")
_POSITIONED: list[tuple[str, Callable[[Any], int], Callable[[Any, _Move], list[Any]]]] = [
    ("references", attrgetter("line"), _references),
    ("imports", _line_of_span, _imports),
    ("arguments", attrgetter("line"), _arguments),
    ("ignores", _line_of_span, _marks),
    ("error_codes", _line_of_span, _marks),
    ("global_writes", _line_of_span, _marks),
]
