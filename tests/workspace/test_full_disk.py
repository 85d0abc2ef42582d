import errno

import pytest

from yanxi.model.errors import UserError
from yanxi.workspace.home.full_disk import reporting_a_full_disk


def test_only_a_full_or_read_only_disk_becomes_the_users_error(private_home):
    with pytest.raises(UserError, match="cannot write notes: Read-only"), reporting_a_full_disk():
        raise OSError(errno.EROFS, "Read-only", "notes")
    with pytest.raises(UserError) as raised, reporting_a_full_disk():
        raise OSError(errno.ENOSPC, "No space")
    assert str(raised.value) == f"cannot write in the Yanxi home, {private_home}: No space"
    with pytest.raises(FileNotFoundError), reporting_a_full_disk():
        raise OSError(errno.ENOENT, "Absent")
