"""The facts of the files that are being edited, which change a little at a time."""

import contextlib
from typing import NamedTuple

from yanxi.engine.database import Database
from yanxi.languages.language import Language
from yanxi.languages.splicing.splice import spliced
from yanxi.model import paths
from yanxi.model.facts import Facts
from yanxi.semantics import inputs
from yanxi.workspace.loading import fact_cache
from yanxi.workspace.loading.extraction import Job, extract_text, text_of
from yanxi.workspace.loading.packing import unpacked

_MOST_FILES_REMEMBERED = 16
_BYTES_WORTH_RECALLING = 8000
"""A smaller file is parsed whole about as quickly as its last version is fetched."""


class _Version(NamedTuple):
    lines: list[str]
    facts: Facts


class RecentSources:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._recent: dict[tuple[str, Language], tuple[_Version, _Version]] = {}
        """The latest version, and the latest that parsed."""

    def facts(self, path: str, language: Language, text: str) -> Facts:
        lines, extension, facts = text.split("\n"), paths.extension(path), None
        known = self._recent.pop((path, language), None) or self._recall(path, language, len(text))
        latest, sound = known or (None, None)
        if latest and latest.lines == lines:
            facts = latest.facts
        elif sound:
            # Reading the whole file reports whatever made reading a part of it fail.
            with contextlib.suppress(Exception):
                facts = spliced(language, extension, sound.facts, sound.lines, lines)
        latest = _Version(lines, facts or extract_text(language, extension, text))
        self._recent[path, language] = latest, sound if sound and latest.facts.open_ended else latest
        if len(self._recent) > _MOST_FILES_REMEMBERED:
            del self._recent[next(iter(self._recent))]
        return latest.facts

    def _recall(self, path: str, language: Language, size: int) -> tuple[_Version, _Version] | None:
        """The version on disk before this edit, so that a file's first edit is as quick as the next."""
        key = inputs.digest(self._db, path)
        cached = fact_cache.load([key, _source_key(key)]) if key and size >= _BYTES_WORTH_RECALLING else {}
        if len(cached) < 2:
            return None
        job = Job(language, paths.extension(path), cached[_source_key(key)])
        text = text_of(job)
        if job.key() != key or not isinstance(text, str):
            return None
        version = _Version(text.split("\n"), unpacked(cached[key]))
        return version, version


def sources_to_cache(jobs: dict[str, Job]) -> dict[str, bytes]:
    """What the cache must hold beside these jobs' facts for their files' first edits."""
    return {
        _source_key(key): job.content
        for key, job in jobs.items()
        if job.language.framing and len(job.content) >= _BYTES_WORTH_RECALLING
    }


def _source_key(key: str) -> str:
    return f"source {key}"
