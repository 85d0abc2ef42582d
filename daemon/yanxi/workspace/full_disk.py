"""A full or read-only disk is for the user to mend, wherever a write meets it, and is no internal error."""

import contextlib
import errno
from collections.abc import Iterator

from yanxi.model.errors import UserError
from yanxi.workspace.home import home


@contextlib.contextmanager
def reporting_a_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
            raise
        # A write to an open file names none. Those to a project have a message of their own.
        place = error.filename or f"in the Yanxi home, {home()}"
        raise UserError(f"cannot write {place}: {error.strerror}") from error
