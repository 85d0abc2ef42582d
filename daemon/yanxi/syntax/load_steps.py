"""Load steps: what a file's top level does, in order, while the file is being imported.

`semantics/load_order.py` replays them to tell whether a cycle of imports can load. Only what always happens
is listed, so nothing under a condition or inside a function. They hold no positions, so most edits leave them
equal.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, msgpack


class LoadStep(Struct, frozen=True, array_like=True, gc=False, omit_defaults=True):
    action: Literal["load", "read", "define", "forward"]
    """`load` runs `source`. `read` also needs its `name`, or the `member` of a subunit of that name. `define`
    makes `name` usable. `forward` offers the `member` of `source` as `name`."""
    name: str = ""
    source: str = ""
    member: str = ""


def encode_steps(steps: Iterable[LoadStep]) -> bytes:
    return msgpack.encode(list(dict.fromkeys(steps)))


def decode_steps(encoded: bytes) -> list[LoadStep]:
    return _decoder.decode(encoded) if encoded else []


_decoder = msgpack.Decoder(list[LoadStep])
