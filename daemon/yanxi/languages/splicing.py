"""After a small edit, reads the lines around it alone, and splices their facts into the old ones.

Those lines as they were are read alone too. Only if that gives just what the whole file gave for them is
their new reading trusted; in any doubt the answer is None, and the whole file is read.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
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


class _Edit(NamedTuple):
    language: Language
    extension: str
    old: Facts
    before: list[str]
    after: list[str]

    @property
    def grown(self) -> int:
        return len(self.after) - len(self.before)

    def read(self, first: int, last: int, alone: Callable[[str], str | None]) -> tuple[Facts, Facts] | None:
        """Some lines as they were and as they are. `alone` puts one line before them."""
        was = alone("\n".join(self.before[first - 1 : last]))
        now = alone("\n".join(self.after[first - 1 : last + self.grown]))
        if was is None or now is None:
            return None
        pair = (
            _read_alone(self.language, self.extension, was),
            _read_alone(self.language, self.extension, now),
        )
        return pair if _file_wide(pair[0]) == _file_wide(pair[1]) and not pair[1].open_ended else None

    def splice(self, first: int, last: int, was: Facts, now: Facts, names: Iterable[str]) -> Facts | None:
        old = self.old
        into_place = _Move(first - 2, bisect_left(old.imports, first, key=_line_of_span))
        below = _Move(self.grown, len(now.imports) - len(was.imports))
        if below.imports and (old.exports or list(old.imports) != sorted(old.imports, key=_line_of_span)):
            return None
        fields: dict[str, Any] = {}
        for name in names:
            (line_of, moved), items = _POSITIONED[name], getattr(old, name)
            start, end = bisect_left(items, first, key=line_of), bisect_right(items, last, key=line_of)
            if list(items[start:end]) != moved(getattr(was, name), into_place):
                return None
            rest = moved(items[end:], below) if any(below) else items[end:]
            fields[name] = (*items[:start], *moved(getattr(now, name), into_place), *rest)
        return replace(old, **fields)


def spliced(
    language: Language, extension: str, old: Facts, before: list[str], after: list[str]
) -> Facts | None:
    """The facts of the lines `after`, given those of the lines `before`."""
    if old.open_ended or old.problem:
        return None
    shorter = min(len(before), len(after))
    same_above = next(compress(count(), map(ne, before, after)), shorter)
    same_below = next(compress(count(), map(ne, reversed(before), reversed(after))), shorter)
    last_changed = len(before) - min(same_below, shorter - same_above)
    edit = _Edit(language, extension, old, before, after)
    return _in_a_function(edit, same_above, last_changed) or _at_the_top_level(edit, same_above, last_changed)


def _in_a_function(edit: _Edit, same_above: int, last_changed: int) -> Facts | None:
    old, before = edit.old, edit.before
    around = [
        each for each in old.definitions if each.span.line <= same_above <= each.end_line >= last_changed
    ]
    if [each.kind for each in around] not in (["function"], ["method"], ["class", "method"]):
        return None
    function, first, last = around[-1], around[-1].span.line, around[-1].end_line
    owner, above = function.name.rpartition(".")[0], before[first - 2] if first > 1 else ""
    pair = _stands_free(around[0], before) and edit.read(
        first, last, lambda text: edit.language.alone(text, owner, above)
    )
    if not pair or _headings(pair[0]) != _headings(pair[1]):
        return None
    was, now = (
        next((each for each in part.definitions if each.name == function.name), None) for part in pair
    )
    if not was or not now or now.end_line != last + edit.grown - first + 2:
        return None
    # Documentation above the function is not part of its text, and stays.
    doc = function.doc if now.doc == was.doc else now.doc
    edited = replace(function, end_line=last + edit.grown, generator=now.generator, doc=doc)
    definitions = (
        edited if each is function else _shifted(each, last, edit.grown) for each in old.definitions
    )
    facts = edit.splice(first, last, *pair, _POSITIONED.keys() - {"definitions"})
    return facts and replace(facts, definitions=tuple(definitions))


def _at_the_top_level(edit: _Edit, same_above: int, last_changed: int) -> Facts | None:
    """Reads again what lies between the nearest functions or classes that the edit left alone."""
    before, first, last = edit.before, 1, len(edit.before)
    for each in edit.old.definitions:
        if each.kind in ("function", "class") and _stands_free(each, before):
            if each.end_line <= same_above:
                first = each.end_line + 1
            elif (gap := _gap_above(each, before)) > last_changed:
                last = gap
                break
    pair = last - first < len(before) // 3 and edit.read(first, last, edit.language.top_level_alone)
    facts = edit.splice(first, last, *pair, _POSITIONED) if pair else None
    return replace(facts, doc=pair[1].doc) if facts and pair and first == 1 else facts


def _gap_above(definition: Definition, lines: list[str]) -> int:
    """The blank line above a definition and its decorators; 0 if there is none."""
    line = definition.span.line - 1
    while line > 0 and lines[line - 1].startswith("@"):
        line -= 1
    return line if line > 0 and not lines[line - 1] else 0


def _stands_free(definition: Definition, lines: list[str]) -> bool:
    """What is indented may stand under a condition or in a namespace, which reading it alone would lose."""
    return not lines[definition.span.line - 1][:1].isspace()


@lru_cache(maxsize=4)
def _read_alone(language: Language, extension: str, text: str) -> Facts:
    """One edit's new text is the next one's old."""
    return language.extract(text, extension)


def _file_wide(facts: Facts) -> object:
    return facts.exports, facts.star_names, facts.package, facts.open_ended, facts.problem


def _headings(facts: Facts) -> object:
    return [(each.name, each.kind, each.span, each.signature) for each in facts.definitions]


def _definitions(items: Sequence[Definition], move: _Move) -> list[Definition]:
    return [_shifted(each, 0, move.lines) for each in items]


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
_POSITIONED: dict[str, tuple[Callable[[Any], int], Callable[[Any, _Move], list[Any]]]] = {
    "definitions": (_line_of_span, _definitions),
    "references": (attrgetter("line"), _references),
    "imports": (_line_of_span, _imports),
    "arguments": (attrgetter("line"), _arguments),
    "ignores": (_line_of_span, _marks),
    "error_codes": (_line_of_span, _marks),
    "global_writes": (_line_of_span, _marks),
}
