"""The facts of the files that are being edited, which change a little at a time."""

from yanxi.languages.language import Language
from yanxi.model import paths
from yanxi.model.facts import Facts
from yanxi.workspace.extraction import extract_text

_MOST_FILES_REMEMBERED = 16


class RecentSources:
    def __init__(self) -> None:
        self._recent: dict[tuple[str, Language], tuple[str, Facts]] = {}

    def facts(self, path: str, language: Language, text: str) -> Facts:
        known = self._recent.pop((path, language), None)
        facts = (
            known[1] if known and known[0] == text else extract_text(language, paths.extension(path), text)
        )
        self._recent[path, language] = text, facts
        if len(self._recent) > _MOST_FILES_REMEMBERED:
            del self._recent[next(iter(self._recent))]
        return facts
