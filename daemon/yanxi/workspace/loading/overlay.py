"""An editor's unsaved text, laid over the disk for as long as that editor is being answered."""

from collections.abc import Mapping, Set

from yanxi.engine.database import Database
from yanxi.model.facts import Facts
from yanxi.model.json_document import Document
from yanxi.semantics import inputs
from yanxi.semantics.conventions import unsaved_text
from yanxi.semantics.known_languages import language_of
from yanxi.workspace.loading.editing import RecentSources
from yanxi.workspace.loading.extraction import unread
from yanxi.workspace.loading.reading import LARGEST_FILE_BYTES

Unsaved = Mapping[str, str]
"""Text with LF line ends, by project path."""


class Overlay:
    """It stays in place until another view is asked for, so a run of keystrokes costs one change each."""

    def __init__(self, db: Database, recent: RecentSources) -> None:
        self._db = db
        self._recent = recent
        self._shown: dict[str, str] = {}
        self._covered: dict[str, Facts | Document] = {}

    def show(self, unsaved: Unsaved) -> bool:
        """Returns whether the view changed."""
        if unsaved == self._shown:
            return False
        for path in self._shown.keys() - unsaved.keys():
            unsaved_text.set(self._db, path, None)
            if (on_disk := self._covered.pop(path, None)) is not None:
                self._set(path, on_disk)
        for path, text in unsaved.items():
            if self._shown.get(path) != text:
                unsaved_text.set(self._db, path, text)
                self._cover(path, text)
        self._shown = dict(unsaved)
        return True

    def cover_again(self, reloaded: Set[str]) -> None:
        """An unsaved contract or setting had these files loaded or dropped, from under their unsaved text."""
        for path in self._shown.keys() & reloaded:
            self._covered.pop(path, None)
            self._cover(path, self._shown[path])

    def _cover(self, path: str, text: str) -> None:
        current = inputs.source(self._db, path) or inputs.document(self._db, path)
        language = language_of(self._db, path)
        if current is None:
            return
        self._covered.setdefault(path, current)
        too_large = f"the file is larger than {LARGEST_FILE_BYTES >> 20} MB" * (
            len(text) > LARGEST_FILE_BYTES
        )
        if isinstance(current, Document):
            self._set(path, Document("" if too_large else text, too_large))
        elif language:
            self._set(path, unread(too_large) if too_large else self._recent.facts(path, language, text))

    def _set(self, path: str, value: Facts | Document) -> None:
        if isinstance(value, Document):
            inputs.document.set(self._db, path, value)
        else:
            inputs.source.set(self._db, path, value)
