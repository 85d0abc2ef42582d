"""Compares two texts by line, for dry-run diffs and for small editor edits.

`difflib` alone takes time that grows with the square of the changes, so it is given only short stretches.
"""

from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

_MOST_PAIRS_COMPARED = 250_000


def unified_diff(path: str, old: list[str], new: list[str]) -> str:
    lines = []
    for hunk in _LineMatcher(old, new).get_grouped_opcodes(1):
        lines.append(f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@")
        for kind, start, end, new_start, new_end in hunk:
            lines += [(" " if kind == "equal" else "-") + line for line in old[start:end]]
            lines += [f"+{line}" for line in new[new_start:new_end] if kind != "equal"]
    return "".join(f"{line}\n" for line in (f"--- a/{path}", f"+++ b/{path}", *lines)) if lines else ""


def changed_ranges(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """The start and end of each run of old lines that changed, then those of the lines that replace it."""
    for kind, start, end, new_start, new_end in _LineMatcher(old, new).get_opcodes():
        if kind != "equal":
            yield start, end, new_start, new_end


class _LineMatcher(SequenceMatcher[str]):
    """Pairs the lines that occur once on each side, and compares only what lies between those."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self._old = old
        self._new = new

    def get_matching_blocks(self) -> list[Match]:
        blocks = [Match(0, 0, 0)]
        for block in self._matches():
            last = blocks[-1]
            if (last.a + last.size, last.b + last.size) == (block.a, block.b):
                blocks[-1] = last._replace(size=last.size + block.size)
            elif block.size:
                blocks.append(block)
        return [*blocks, Match(len(self._old), len(self._new), 0)]

    def _matches(self) -> Iterator[Match]:
        in_old = Counter(self._old)
        in_new = Counter(self._new)
        unique = {line: index for index, line in enumerate(self._new) if in_old[line] == in_new[line] == 1}
        start = new_start = 0
        for index, line in enumerate(self._old):
            if (new_index := unique.get(line, -1)) >= new_start:
                yield from self._between(start, index, new_start, new_index)
                yield Match(index, new_index, 1)
                start = index + 1
                new_start = new_index + 1
        yield from self._between(start, len(self._old), new_start, len(self._new))

    def _between(self, start: int, end: int, new_start: int, new_end: int) -> Iterator[Match]:
        """A long stretch that differs is shown as replaced whole."""
        old = self._old[start:end]
        new = self._new[new_start:new_end]
        if old == new:
            yield Match(start, new_start, len(old))
        elif len(old) * len(new) <= _MOST_PAIRS_COMPARED:
            for index, new_index, size in SequenceMatcher(None, old, new).get_matching_blocks():
                yield Match(start + index, new_start + new_index, size)


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{min(start + 1, end)},{end - start}"
