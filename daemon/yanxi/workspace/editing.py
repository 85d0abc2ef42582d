"""The facts of the files that are being edited, which change a little at a time."""

import contextlib

from yanxi.languages.language import Language
from yanxi.languages.splicing.splice import spliced
from yanxi.model import paths
from yanxi.model.facts import Facts
from yanxi.workspace.extraction import extract_text

_MOST_FILES_REMEMBERED = 16


class RecentSources:
    def __init__(self) -> None:
        self._recent: dict[tuple[str, Language], tuple[list[str], Facts]] = {}

    def facts(self, path: str, language: Language, text: str) -> Facts:
        lines, extension, facts = text.split("\n"), paths.extension(path), None
        if known := self._recent.pop((path, language), None):
            before, old = known
            # Reading the whole file reports whatever made reading a part of it fail.
            with contextlib.suppress(Exception):
                facts = old if before == lines else spliced(language, extension, old, before, lines)
        facts = facts or extract_text(language, extension, text)
        self._recent[path, language] = lines, facts
        if len(self._recent) > _MOST_FILES_REMEMBERED:
            del self._recent[next(iter(self._recent))]
        return facts
