"""Keeps `AIexplain/` up to date while the project is held."""

import contextlib
import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING

from yanxi.graph.incremental import Feed
from yanxi.knowledge.cards import pages
from yanxi.model.errors import UserError
from yanxi.model.paths import CARDS_FOLDER
from yanxi.workspace.generated import marked, write_generated
from yanxi.workspace.service import AlwaysOn, Service
from yanxi.workspace.writes import IGNORES_ITSELF, Transaction

if TYPE_CHECKING:
    from yanxi.workspace.workspace import Workspace

# Long enough for the diagnostics, and an agent's next question, to go first.
_DELAY_SECONDS = 0.1


class Cards(Service):
    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._feed: Feed[str] = pages.follow(self.db)
        self._all_on_disk = False

    def after_change(self, edited: set[str]) -> None:
        if self.workspace.holders:
            self.workspace.later(_DELAY_SECONDS, self._write_changed)

    def on_hold(self) -> None:
        self._all_on_disk = False
        self.workspace.later(_DELAY_SECONDS, self._write_changed)

    def stage_all(self, transaction: Transaction, explicit: bool) -> list[str]:
        """Add every card to a transaction, and the removal of old ones. Gives the copies put in the trash."""
        root = self.workspace.root
        present = (path.relative_to(root).as_posix() for path in root.glob(f"{CARDS_FOLDER}/modules/*/*.md"))
        return self._stage(transaction, pages.groups(self.db).union(present), explicit)

    def remove_empty_folders(self, changed: Iterable[str]) -> None:
        for path in changed:
            if path.startswith(f"{CARDS_FOLDER}/modules/") and not pages(self.db, path):
                with contextlib.suppress(OSError):
                    (self.workspace.root / path).parent.rmdir()

    def _write_changed(self) -> None:
        if not self.workspace.holders:
            return
        changed, transaction = self._feed.take(), Transaction(self.workspace.root)
        try:
            if self._all_on_disk and (self.workspace.root / CARDS_FOLDER).is_dir():
                self._stage(transaction, changed, explicit=False)
            else:
                self.stage_all(transaction, explicit=False)
            self.remove_empty_folders(transaction.commit())
            self._all_on_disk = True
        except UserError as error:
            self._all_on_disk = False
            logging.getLogger(__name__).warning(
                "The cards of %s were not written: %s", self.workspace.root, error
            )

    def _stage(self, transaction: Transaction, paths: Iterable[str], explicit: bool) -> list[str]:
        if pages.groups(self.db) and not (self.workspace.root / CARDS_FOLDER).exists():
            transaction.write(f"{CARDS_FOLDER}/.gitignore", IGNORES_ITSELF)
        copies = []
        for path in sorted(paths):
            text = next(iter(pages(self.db, path).values()), None)
            copies.append(
                write_generated(transaction, path, None if text is None else marked(text), explicit)
            )
        return [copy for copy in copies if copy]


CARDS = AlwaysOn(Cards)
