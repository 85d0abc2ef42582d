"""Finds the stretches in which two versions of a file differ.

`difflib` takes longer over a large file than parsing it does. Here a poor answer costs only time, so each
step is one scan that the interpreter makes in C.
"""

from collections.abc import Iterable
from itertools import compress, count
from operator import ne
from typing import NamedTuple

_NEAREST_HUNKS = 20
"""Changes with fewer lines between them count as one, since either alone may not parse."""
_LINES_TRIED_AS_ANCHORS = 12


class Hunk(NamedTuple):
    """`before[start:end]` became `after[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def hunks(before: list[str], after: list[str], most: int) -> list[Hunk] | None:
    """In order. None if there seem to be more than `most`."""
    found: list[Hunk] = []
    pending = [Hunk(0, len(before), 0, len(after))]
    for _ in range(8 * most):
        hunk = _trimmed(pending.pop(), before, after)
        if halves := _split(hunk, before, after):
            pending += reversed(halves)
        elif hunk.start < hunk.end or hunk.new_start < hunk.new_end:
            above = found.pop() if found and hunk.start - found[-1].end < _NEAREST_HUNKS else hunk
            found.append(Hunk(above.start, hunk.end, above.new_start, hunk.new_end))
        if not pending:
            return found if len(found) <= most else None
    return None


def _trimmed(hunk: Hunk, before: list[str], after: list[str]) -> Hunk:
    was, now = before[hunk.start : hunk.end], after[hunk.new_start : hunk.new_end]
    shorter = min(len(was), len(now))
    above = _first_difference(was, now, shorter)
    below = min(_first_difference(reversed(was), reversed(now), shorter), shorter - above)
    return Hunk(hunk.start + above, hunk.end - below, hunk.new_start + above, hunk.new_end - below)


def _first_difference(one: Iterable[str], other: Iterable[str], otherwise: int) -> int:
    return next(compress(count(), map(ne, one, other)), otherwise)


def _split(hunk: Hunk, before: list[str], after: list[str]) -> tuple[Hunk, Hunk] | None:
    """The parts above and below a line near the middle that stands once in each version."""
    was, now = before[hunk.start : hunk.end], after[hunk.new_start : hunk.new_end]
    middle = len(was) // 2
    for index in range(middle, len(was))[:_LINES_TRIED_AS_ANCHORS] if len(was) > _NEAREST_HUNKS else ():
        if was.count(was[index]) == 1 == now.count(was[index]):
            at, new_at = hunk.start + index, hunk.new_start + now.index(was[index])
            return Hunk(hunk.start, at, hunk.new_start, new_at), Hunk(at, hunk.end, new_at, hunk.new_end)
    return None
