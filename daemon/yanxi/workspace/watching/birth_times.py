"""When a file or folder was created. File systems reuse inode numbers at once, so those prove no identity."""

import os
import struct
import sys
from collections.abc import Callable
from functools import cache

# From Linux's `statx(2)`, which Python does not wrap.
_AT_FDCWD = -100
_STATX_BTIME = 0x800
_STATX_BYTES = 256
_STATX_BTIME_OFFSET = 80


def birth_time(location: str | os.PathLike[str]) -> int | None:
    """In nanoseconds. None where there is no such file, or its file system does not record the time."""
    if sys.platform == "linux":
        return _linux_birth_time(os.fsencode(location))
    try:
        status = os.stat(location)
    except OSError:
        return None
    if os.name == "nt":
        return status.st_ctime_ns
    seconds: float = getattr(status, "st_birthtime", 0)
    return int(seconds * 1e9) if seconds > 0 else None


def _linux_birth_time(location: bytes) -> int | None:
    import ctypes

    statx = _statx()
    result = ctypes.create_string_buffer(_STATX_BYTES)
    if statx is None or statx(_AT_FDCWD, location, 0, _STATX_BTIME, result) != 0:
        return None
    (filled_fields,) = struct.unpack_from("I", result)
    seconds, nanoseconds = struct.unpack_from("qI", result, _STATX_BTIME_OFFSET)
    if not filled_fields & _STATX_BTIME or seconds <= 0:
        return None
    return int(seconds * 1_000_000_000 + nanoseconds)


@cache
def _statx() -> Callable[..., int] | None:
    import ctypes

    return getattr(ctypes.CDLL(None), "statx", None)
