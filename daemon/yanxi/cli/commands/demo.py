"""`yanxi demo`: copies the sample project and watches it, so that a new user can try Yanxi."""

import argparse
import shutil
from pathlib import Path

from yanxi.cli.command import command, option
from yanxi.cli.commands.watch import watch_project
from yanxi.model.errors import UserError
from yanxi.server.session import Session
from yanxi.workspace.writing import permissions

_SAMPLE = Path(__file__).parent.parent / "sample"
_ADVICE = """\
This is a small shop in {folder}. In an editor or another terminal, try:
  1. Rename `reserve` in source/modules/stock/stock.py and save. Every use is marked here.
  2. Add `from source.modules.mailer.mailer import send` to stock.py: a dependency nobody declared.
  3. Run `yanxi discover`, `yanxi read orders` and `yanxi validate` there, and look into AIexplain/."""


@command(
    option("destination", nargs="?", metavar="DIR", help="a new or empty folder (default: yanxi-demo)"),
    formats=(),
)
def demo(session: Session, options: argparse.Namespace) -> int:
    """Copy a sample project to a new folder, and watch it."""
    here = Path(session.client.folder)
    folder = here / options.destination if options.destination else _unused_folder(here)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists and is not an empty folder; name a new one")
    try:
        for source in sorted(_SAMPLE.rglob("*")):
            if source.is_file() and "__pycache__" not in source.parts:
                copy = folder / source.relative_to(_SAMPLE)
                _copy(source, copy)
    except OSError as error:
        raise UserError(f"cannot write {error.filename}: {error.strerror}") from error
    session.client.folder = str(folder)
    return watch_project(session, "text", _ADVICE.format(folder=folder))


def _unused_folder(parent: Path) -> Path:
    folder = parent / "yanxi-demo"
    number = 1
    while folder.exists():
        number += 1
        folder = parent / f"yanxi-demo-{number}"
    return folder


def _copy(source: Path, copy: Path) -> None:
    for folder in reversed(copy.parents):
        if not folder.exists():
            permissions.make_folder(folder)
    mode, owner = permissions.mode_and_owner(copy)
    shutil.copyfile(source, copy)
    permissions.set_owner(copy, owner)
    if mode is not None:
        copy.chmod(mode)
