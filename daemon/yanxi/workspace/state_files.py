"""Small records in the Yanxi home, which a crash or a full disk must not leave half written."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from yanxi.model.errors import UserError
from yanxi.workspace.home import home
from yanxi.workspace.swapping import patiently


def replace_file(file: Path, content: bytes) -> None:
    draft = file.with_name(f"{file.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(content)
        patiently(lambda: os.replace(draft, file))
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def writing_in_the_home() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot write in the Yanxi home, {home()}: {error.strerror}") from error
