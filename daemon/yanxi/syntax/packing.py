"""Values that stay compressed until they are read.

Summaries, bodies and results are most of what Yanxi knows, and few of them are needed once a project has
been checked. Only those read lately stay unpacked.
"""

import threading
import zlib
from collections import OrderedDict
from functools import cache
from hashlib import blake2b
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import msgpack

_Value = TypeVar("_Value")

DIGEST_LENGTH = 8
_MOST_BYTES_UNPACKED = 3_000_000
"""Counted as MessagePack. The objects take about ten times as much."""


def digest_of(data: bytes) -> bytes:
    return blake2b(data, digest_size=DIGEST_LENGTH).digest()


def digest_of_value(value: object) -> bytes:
    try:
        return digest_of(msgpack.encode(value))
    except UnicodeEncodeError:
        # A file's name need not be valid UTF-8.
        return digest_of(ascii(value).encode())


class Packed(Generic[_Value]):
    """A subclass names the type of its value in `value_type`. Never change the value."""

    value_type: ClassVar[Any]
    __slots__ = ("_data", "_value")

    def __init__(self, value: _Value | None, data: bytes = b"") -> None:
        """Give it either the value, or what an earlier one's `pack` gave."""
        self._value = value
        self._data = data

    @property
    def value(self) -> _Value:
        value = self._value
        if value is None:
            encoded = zlib.decompress(self._data)
            value = self._value = _decoder(self.value_type).decode(encoded)
            _unpacked.add(self, len(encoded))
        return value

    def pack(self) -> bytes:
        """Gives the compressed value. From then on, the value itself may be released.

        Raises `UnicodeEncodeError` for a value that names a file whose name is not valid UTF-8.
        """
        if not self._data:
            encoded = msgpack.encode(self._value)
            self._data = zlib.compress(encoded, 1)
            _unpacked.add(self, len(encoded))
        return self._data

    def release(self) -> None:
        self._value = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (None, self.pack())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Packed):
            return False
        return bool(self._data and self._data == other._data) or bool(self.value == other.value)


def encode(value: object) -> bytes:
    """MessagePack for a struct that holds packed values."""
    return _encoder.encode(value)


def decoder_for(kind: type[_Value]) -> msgpack.Decoder[_Value]:
    return msgpack.Decoder(kind, dec_hook=lambda packed_type, data: packed_type(None, data))


class _UnpackedValues:
    """Releases the values that were unpacked longest ago."""

    def __init__(self) -> None:
        self._sizes: OrderedDict[int, tuple[Packed[Any], int]] = OrderedDict()
        self._total = 0
        self._lock = threading.Lock()

    def add(self, packed: Packed[Any], size: int) -> None:
        with self._lock:
            if id(packed) in self._sizes:
                return
            self._sizes[id(packed)] = packed, size
            self._total += size
            while self._total > _MOST_BYTES_UNPACKED and len(self._sizes) > 1:
                _, (oldest, oldest_size) = self._sizes.popitem(last=False)
                self._total -= oldest_size
                oldest.release()


@cache
def _decoder(value_type: Any) -> msgpack.Decoder[Any]:
    return msgpack.Decoder(value_type)


_encoder = msgpack.Encoder(enc_hook=lambda packed: packed.pack())
_unpacked = _UnpackedValues()
