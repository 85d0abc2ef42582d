"""Makes each write of an operation fail in turn, and requires the project to be left as it was.

answer = fail_each_write(project, lambda: project.call("module_create", name="auth"))
"""

import errno
import itertools
import os
import threading
from pathlib import Path

import pytest

from yanxi.model.errors import UserError
from yanxi.workspace import writes


def fail_each_write(project, operation):
    """Gives the result of the last run, which meets no failure. The operation must run in this process."""
    before, chosen = state(project), -1
    while True:
        chosen += 1
        with pytest.MonkeyPatch.context() as patch:
            failed = _fail_one_write(patch, project.root, chosen)
            try:
                result = operation()
            except UserError as error:
                assert failed, error
                assert "No space left" in str(error)
                assert state(project) == before, f"after a failure in {failed[0]}"
                continue
        assert not failed, f"a failure in {failed[0]} went unreported"
        assert chosen, "the operation wrote nothing"
        return result


def state(project):
    """Every file's bytes, and every folder's and file's permissions, outside `.git`."""
    found = (path for path in project.root.rglob("*") if ".git" not in path.relative_to(project.root).parts)
    return project.snapshot(), {path: path.lstat().st_mode for path in found}


def _fail_one_write(patch, root, chosen):
    """Gives a list that will hold the name of the call that was made to fail."""
    counter, failed, thread = itertools.count(), [], threading.current_thread()

    def guard(owner, name, real, is_write):
        def guarded(target, *arguments, **options):
            if threading.current_thread() is thread and is_write(target) and next(counter) == chosen:
                failed.append(f"{name}({target})")
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return real(target, *arguments, **options)

        patch.setattr(owner, name, guarded, raising=False)

    def in_project(target):
        return Path(target).is_relative_to(root)

    guard(writes, "open", open, in_project)
    guard(writes, "put_in_place", writes.put_in_place, in_project)
    guard(os, "fsync", os.fsync, lambda descriptor: True)
    guard(os, "rename", os.rename, in_project)
    guard(Path, "mkdir", Path.mkdir, in_project)
    guard(Path, "unlink", Path.unlink, lambda path: in_project(path) and path.suffix != ".yanxi-tmp")
    return failed
