"""Splices the facts of edited lines into those of their file.

The lines as they were are read alone too. Only if that gives just what the whole file gave for them is
their new reading trusted; in any doubt the answer is None, and the whole file is read.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from yanxi.languages.language import Language
from yanxi.languages.splicing import cuts
from yanxi.languages.splicing.cuts import Cut
from yanxi.languages.splicing.framing import Excerpt, Framing, Passage
from yanxi.languages.splicing.hunks import Hunk, hunks
from yanxi.languages.splicing.moving import MOVERS, Move, line_of_span, moved_definitions
from yanxi.model.facts import Definition, Export, Facts, in_export_order

# Beyond these, reading the whole file is quicker.
_MOST_HUNKS = 12
_LINES_WORTH_A_HUNK = 150
_LINES_ALWAYS_WORTH_IT = 60


def spliced(
    language: Language, extension: str, old: Facts, before: list[str], after: list[str]
) -> Facts | None:
    """The facts of the lines `after`, given those of the lines `before`."""
    framing = language.framing
    if not framing or old.open_ended or old.problem or not (framing.suits(before) and framing.suits(after)):
        return None
    found = hunks(before, after, min(2 + len(before) // _LINES_WORTH_A_HUNK, _MOST_HUNKS))
    if found is None:
        return None
    longest = _LINES_ALWAYS_WORTH_IT + len(before) // (2 * len(found) or 1)
    # From the top down, so that the lines above each hunk already stand where they will stay.
    for hunk in found:
        start, end = hunk.new_start, hunk.new_start + hunk.end - hunk.start
        edited = after[: hunk.new_end] + before[end:]
        hunk = Hunk(start, end, start, hunk.new_end)
        edit = _Edit(language, framing, extension, old, before, edited, hunk, longest)
        if not (facts := _in_a_body(edit) or _between_cuts(edit)):
            return None
        old, before = facts, edited
    return old


class _Edit(NamedTuple):
    language: Language
    framing: Framing
    extension: str
    old: Facts
    before: list[str]
    after: list[str]
    hunk: Hunk
    longest: int

    @property
    def grown(self) -> int:
        return len(self.after) - len(self.before)

    def read(self, above: Cut, below: Cut) -> Passage | None:
        """The lines between two cuts, as they were and as they are."""
        if below.line - above.line + max(self.grown, 0) > self.longest:
            return None
        if not (cuts.is_clean(above, self.before) and cuts.is_clean(below, self.before)):
            return None
        opening = self.framing.class_opening(above.owner) if above.owner else self.framing.preamble
        head, foot = [opening] * bool(above.line), [self.framing.class_closing] * bool(below.owner)
        was, now = (
            _read_alone(
                self.language, self.extension, "\n".join([*head, *lines[above.line : last], *foot, ""])
            )
            for lines, last in ((self.before, below.line), (self.after, below.line + self.grown))
        )
        if was.facts.open_ended or now.facts.open_ended or was.facts.package != now.facts.package:
            return None
        if not (_are_imports_in_order(self.old) and _are_imports_in_order(now.facts)):
            return None
        offset = _offset(above.line + 1)
        edited = range(self.hunk.new_start + 1 - offset, self.hunk.new_end + 1 - offset)
        classes = list(dict.fromkeys(cut.owner for cut in (above, below) if cut.owner))
        return Passage(was, now, edited, self.before, self.old, above.line + 1, below.line, classes)


def _in_a_body(edit: _Edit) -> Facts | None:
    """Reads one function alone. All that the rest of the file decides about its definition stays."""
    definitions, (start, end, _, _) = edit.old.definitions, edit.hunk
    around = [each for each in definitions if each.span.line <= start <= each.end_line >= end]
    if [each.kind for each in around] not in (["function"], ["method"], ["class", "method"]):
        return None
    function, owner = around[-1], around[0] if len(around) > 1 else None
    if function.span.line == 1 or cuts.indent_of(edit.before[around[0].span.line - 1]):
        return None
    indent = cuts.indent_of(edit.before[function.span.line - 1])
    passage = edit.read(Cut(function.span.line - 1, indent, owner), Cut(function.end_line, indent, owner))
    if not passage or _outside_bodies(passage.was.facts) != _outside_bodies(passage.now.facts):
        return None
    was, now = (
        next((each for each in part.facts.definitions if each.name == function.name), None)
        for part in (passage.was, passage.now)
    )
    last = function.end_line + edit.grown
    if not was or not now or now.end_line + _offset(passage.first) != last:
        return None
    # Documentation above the function is not part of its text, and stays.
    doc = function.doc if now.doc == was.doc else now.doc
    index = bisect_right(definitions, function.end_line, key=line_of_span)
    changed = {function: replace(function, end_line=last, generator=now.generator, doc=doc)}
    if owner:
        changed[owner] = replace(owner, end_line=owner.end_line + edit.grown)
    if definitions[index - 1] is not function or not edit.framing.is_body_apart(passage):
        return None
    above = [changed[each] if each is function or each is owner else each for each in definitions[:index]]
    return _joined(passage, edit.grown, (*above, *moved_definitions(definitions[index:], edit.grown)))


def _between_cuts(edit: _Edit) -> Facts | None:
    """Reads all that lies between the nearest definitions that the edit left alone."""
    definitions, grown = edit.old.definitions, edit.grown
    above, below = cuts.around(definitions, edit.before, edit.hunk.start, edit.hunk.end)
    passage = edit.read(above, below)
    if not passage or not _still_ends_at(below, passage, grown) or _joins_or_splits_a_class(passage):
        return None
    start = bisect_left(definitions, passage.first, key=line_of_span)
    end = bisect_right(definitions, passage.last, key=line_of_span)
    was, now = _in_place(passage.was, above, below, 0), _in_place(passage.now, above, below, grown)
    if was != [*filter(None, [above.owner]), *definitions[start:end]]:
        return None
    owner = now.pop(0) if above.owner else None
    if not edit.framing.is_stretch_apart(passage):
        return None
    rest = (owner if owner and each is above.owner else each for each in definitions[:start])
    facts = _joined(passage, grown, (*rest, *now, *moved_definitions(definitions[end:], grown)))
    if facts and passage.first == 1:
        facts = replace(facts, doc=passage.now.facts.doc)
    if facts and passage.was.facts.star_names != passage.now.facts.star_names:
        facts = replace(facts, star_names=passage.now.facts.star_names)
    return facts


def _still_ends_at(cut: Cut, passage: Passage, grown: int) -> bool:
    """Whether the methods below the passage still belong to their class."""
    line = passage.last + grown - _offset(passage.first)
    return not cut.owner or any(
        found.owner and (found.line, found.indent, found.owner.name) == (line, cut.indent, cut.owner.name)
        for found in cuts.cuts(passage.now.facts.definitions, passage.now.text.split("\n"))
    )


def _joins_or_splits_a_class(passage: Passage) -> bool:
    """Two classes may have one name."""
    names = {each.name for each in passage.classes}
    was, now = (
        sum(each.name in names for each in part.facts.definitions) for part in (passage.was, passage.now)
    )
    return was != now


def _in_place(excerpt: Excerpt, above: Cut, below: Cut, grown: int) -> list[Definition]:
    """An excerpt's definitions as they stand in the file, after that of the class in which it begins."""
    found = list(moved_definitions(excerpt.facts.definitions, _offset(above.line + 1)))
    for index, each in enumerate(found):
        if below.owner and each.name == below.owner.name and each.end_line >= below.line + grown:
            found[index] = replace(each, end_line=below.owner.end_line + grown)
    if above.owner and found:
        found[0] = replace(above.owner, end_line=found[0].end_line)
    return found


def _joined(passage: Passage, grown: int, definitions: tuple[Definition, ...]) -> Facts | None:
    old, was, now = passage.whole, passage.was.facts, passage.now.facts
    into_place = Move(_offset(passage.first), bisect_left(old.imports, passage.first, key=line_of_span))
    below = Move(grown, len(now.imports) - len(was.imports))
    fields: dict[str, Any] = {"definitions": definitions}
    for name, (line_of, moved) in MOVERS.items():
        items = tuple(getattr(old, name))
        start, end = (
            bisect_left(items, passage.first, key=line_of),
            bisect_right(items, passage.last, key=line_of),
        )
        if list(items[start:end]) != moved(getattr(was, name), into_place):
            return None
        rest = moved(items[end:], below) if any(below) else items[end:]
        fields[name] = (*items[:start], *moved(getattr(now, name), into_place), *rest)
    if old.exports is not None and (below.imports or was.exports != now.exports):
        gone, new = (_moved_exports(part.exports or (), 0, into_place.imports) for part in (was, now))
        kept = _moved_exports([e for e in old.exports if e not in gone], into_place.imports, below.imports)
        # What both readings have and the file has not comes from the frame.
        fields["exports"] = in_export_order(kept | new - (gone - set(old.exports)))
    return replace(old, **fields)


def _moved_exports(exports: Sequence[Export], first_import: int, by: int) -> set[Export]:
    return {
        replace(each, origin=each.origin + by) if each.origin >= first_import else each for each in exports
    }


def _offset(first: int) -> int:
    """What turns a line of an excerpt into a line of its file. A frame adds one line, except at the top."""
    return max(first - 2, 0)


def _are_imports_in_order(facts: Facts) -> bool:
    """A language may list those that it finds late at the end."""
    lines = list(map(line_of_span, facts.imports))
    return lines == sorted(lines)


def _outside_bodies(facts: Facts) -> object:
    headings = [(each.name, each.kind, each.span, each.signature) for each in facts.definitions]
    return headings, facts.exports, facts.star_names


@lru_cache(maxsize=2 * _MOST_HUNKS)
def _read_alone(language: Language, extension: str, text: str) -> Excerpt:
    """One edit's new text is the next one's old."""
    return Excerpt(text, language.extract(text, extension))
