"""Puts a new file in place of an old one, unless someone else got there first."""

import errno
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

_FROM_THE_WORKING_FOLDER = -100
_NO_REPLACE, _EXCHANGE = 1, 2


def put_in_place(draft: Path, location: Path, expected: bytes | None) -> bool:
    """False if the file turns out not to hold `expected`, and then it stays. Delete the draft afterwards.

    Looking and then renaming would lose a save that fell between the two. Linux can exchange two files
    at once, so there the old one is looked at once more, when no path leads to it.
    """
    try:
        if not _rename(draft, location, _NO_REPLACE if expected is None else _EXCHANGE):
            os.replace(draft, location)
            return True
    except (FileExistsError, FileNotFoundError):
        return False
    is_expected = False
    try:
        is_expected = expected is None or (draft.is_file() and draft.read_bytes() == expected)
    finally:
        if not is_expected:
            _rename(draft, location, _EXCHANGE)
    return is_expected


def _rename(source: Path, destination: Path, flag: int) -> bool:
    """False where the system or the file system does not know the flag."""
    rename = _renameat2()
    failure = rename(os.fsencode(source), os.fsencode(destination), flag) if rename else errno.ENOSYS
    if failure not in (0, errno.ENOSYS, errno.EINVAL, errno.EOPNOTSUPP, errno.EPERM):
        raise OSError(failure, os.strerror(failure))
    return not failure


@cache
def _renameat2() -> Callable[[bytes, bytes, int], int] | None:
    """The call gives 0 or an error number."""
    import ctypes

    call = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None) if sys.platform == "linux" else None
    if call is None:
        return None
    here = _FROM_THE_WORKING_FOLDER
    return lambda source, target, flag: ctypes.get_errno() if call(here, source, here, target, flag) else 0
