"""Follows what the search indexes must hold. A save only leaves a note here; the next query does the work."""

import os
from typing import TYPE_CHECKING

from yanxi.graph import inputs
from yanxi.graph.incremental import Database, Index
from yanxi.graph.modules import modules, read_files, source_file
from yanxi.knowledge.search.passages import of_card
from yanxi.model import paths
from yanxi.workspace.reading import Stamp, is_unchanged, read_file
from yanxi.workspace.searching.sources import Source
from yanxi.workspace.service import Service

if TYPE_CHECKING:
    from yanxi.workspace.workspace import Workspace


def _code_at(db: Database, path: str) -> dict[str, Source]:
    file = source_file(db, path)
    if file is None:
        return {}
    definitions = inputs.facts(db, path).definitions
    return {path: Source(path, False, file.language, definitions, inputs.digest(db, path))}


def _knowledge_of(db: Database, folder: str | None) -> dict[str, Source]:
    if folder is None:
        files = (paths.join(paths.MEMORY_FOLDER, name) for name in inputs.listing(db, paths.MEMORY_FOLDER))
        return {
            path: Source(path, True) for path in files if path.endswith(".md") and inputs.document(db, path)
        }
    # A card is cited by its contract, because `AIexplain/` is written only while the project is held.
    path, passages = paths.join(folder, paths.CONTRACT_FILE), of_card(db, folder)
    return {path: Source(path, True, given=passages)} if passages else {}


_code = Index(read_files.groups, _code_at)
_knowledge: Index[str | None, str, Source] = Index(lambda db: [*modules(db), None], _knowledge_of)


class Search(Service):
    """A project's source, cards and memory."""

    _name = "search"
    _follows: tuple[Index[str, str, Source] | Index[str | None, str, Source], ...] = (_code, _knowledge)

    def __init__(self, workspace: "Workspace") -> None:
        # Most daemons are never asked to search, and need not load SQLite's wrapper or the file locks.
        from yanxi.workspace.searching.index import SearchIndex

        super().__init__(workspace)
        self.index = SearchIndex(str(workspace.root), self._name)
        self._feeds = [followed.follow(self.db) for followed in self._follows]
        self._edited: set[str] = set()

    def after_change(self, edited: set[str]) -> None:
        self._edited |= edited

    def take_changes(self) -> None:
        """Call it with the workspace fresh, and then ask `index` with the workspace unlocked."""
        changed = self._edited.union(*(feed.take() for feed in self._feeds))
        self.index.tell({path: self._source(path) for path in changed})
        self._edited = set()

    def close(self) -> None:
        self.index.close()

    def _source(self, path: str) -> Source | None:
        return next((source for each in self._follows for source in each(self.db, path).values()), None)


def _visible_files(db: Database, folder: str) -> dict[str, None]:
    files = (paths.join(folder, name) for name, kind in inputs.listing(db, folder).items() if kind == "file")
    # Hidden files, such as `.env`, are where secrets are kept.
    return {path: None for path in files if "/." not in f"/{path}"}


_visible = Index(inputs.all_folders, _visible_files)


class LooseSearch(Search):
    """Every text file of a folder that need not be a project."""

    _name = "loose"
    _follows = (_code,)

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._others: frozenset[str] = frozenset()
        self._stamps: dict[str, Stamp | None] = {}

    def take_changes(self) -> None:
        others = _visible.groups(self.db) - _code.groups(self.db)
        self._edited |= self._others - others
        self._others = others
        super().take_changes()

    def look_at_other_files(self) -> None:
        """The graph reads only source, so the rest is judged by its times. It needs no lock."""
        stamps, changed = {}, {}
        for path in self._others:
            location, stamps[path] = os.path.join(self.workspace.root, path), self._stamps.get(path)
            if not is_unchanged(location, stamps[path]):
                stamps[path], changed[path] = read_file(location).stamp, Source(path)
        self.index.tell(changed)
        self._stamps = stamps

    def _source(self, path: str) -> Source | None:
        return Source(path) if path in self._others else super()._source(path)
