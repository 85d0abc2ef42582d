"""Guesses which function a missing entry was renamed to, so that sync keeps its schemas and test cases."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import islice


class RenameCandidates:
    """The functions that no entry names. Each can be taken once."""

    def __init__(self, descriptions: Mapping[str, str | None]) -> None:
        self._descriptions = descriptions
        self._by_description: dict[str | None, set[str]] = {}
        for name, description in descriptions.items():
            self._by_description.setdefault(description, set()).add(name)
        self._by_stem = sorted((_stem(name), name) for name in descriptions)

    def take(self, old: str, description: str) -> str | None:
        """The only one with this description, or else the only one that extends or shortens the name."""
        alike = list(islice(self._by_description.get(description, ()), 2))
        if len(alike) != 1:
            alike = list(islice(self._extending_or_shortening(_stem(old)), 2))
        if len(alike) != 1:
            return None
        new = alike[0]
        self._by_description[self._descriptions[new]].remove(new)
        del self._by_stem[bisect_left(self._by_stem, (_stem(new), new))]
        return new

    def _extending_or_shortening(self, stem: str) -> Iterator[str]:
        """Mere likeness would hand the schemas, route and cases of `create_user` to `delete_user`."""
        for length in range(len(stem) + 1):
            at = bisect_left(self._by_stem, (stem[:length],))
            for other, name in self._by_stem[at : at + 2]:
                if other == stem[:length] or (length == len(stem) and other.startswith(stem)):
                    yield name


def _stem(name: str) -> str:
    return name.rpartition(".")[2].replace("_", "").casefold()
