"""Facts as bytes, for the cache and between processes.

References are most of a file's facts, and are seldom read once the file is resolved. So they stay packed in
memory too, and only those of recently read files are kept unpacked.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from yanxi.model.facts import Facts, Reference

_MOST_FILES_UNPACKED = 1000

_decode_facts = msgpack.Decoder(tuple[Facts, bytes]).decode
_decode_references = msgpack.Decoder(tuple[Reference, ...]).decode


def packed(facts: Facts) -> bytes:
    return msgpack.encode((replace(facts, references=()), msgpack.encode(tuple(facts.references))))


def unpacked(data: bytes) -> Facts:
    facts, references = _decode_facts(data)
    return replace(facts, references=_PackedReferences(references))


class _PackedReferences(Sequence[Reference]):
    __slots__ = ("_data",)

    def __init__(self, data: bytes) -> None:
        self._data = data

    def __getitem__(self, index: Any) -> Any:
        return _references_in(self._data)[index]

    def __iter__(self) -> Iterator[Reference]:
        return iter(_references_in(self._data))

    def __len__(self) -> int:
        return len(_references_in(self._data))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and _references_in(self._data) == tuple(other)


@lru_cache(maxsize=_MOST_FILES_UNPACKED)
def _references_in(data: bytes) -> tuple[Reference, ...]:
    return _decode_references(data)
