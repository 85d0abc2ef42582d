"""Tells which files may declare a name, without unpacking their summaries.

A Go package can have hundreds of files, and each name is declared in few of them.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from zlib import crc32

_HASH_BITS = 32


def hash_names(names: Iterable[str]) -> bytes:
    return array("I", sorted({_hash(name) for name in names})).tobytes()


class FilesByName:
    def __init__(self, hashes_by_path: Mapping[str, bytes]) -> None:
        self._paths = list(hashes_by_path)
        # Each number has a name's hash in its upper half, and a file's position in its lower half.
        pairs = [
            name_hash << _HASH_BITS | position
            for position, hashes in enumerate(hashes_by_path.values())
            for name_hash in array("I", hashes)
        ]
        self._pairs = array("Q", sorted(pairs))

    def candidates(self, name: str) -> list[str]:
        """In the order that the files were given. Rarely, one of them does not declare the name."""
        first = _hash(name) << _HASH_BITS
        start = bisect_left(self._pairs, first)
        end = bisect_left(self._pairs, first + len(self._paths), start)
        return [self._paths[pair - first] for pair in self._pairs[start:end]]


def _hash(name: str) -> int:
    """A member counts as its type."""
    return crc32(name.partition(".")[0].encode(errors="replace"))
