"""The languages that a project can use."""

from yanxi.graph.incremental import Database, query
from yanxi.languages.language import Language
from yanxi.languages.registry import BUILT_IN
from yanxi.model import paths


@query
def languages(db: Database) -> dict[str, Language]:
    """By the name that contracts use."""
    return {language.name: language for language in BUILT_IN}


def language_of(db: Database, path: str) -> Language | None:
    return _by_extension(db).get(paths.extension(path))


@query
def _by_extension(db: Database) -> dict[str, Language]:
    known = reversed(languages(db).values())
    return {extension: language for language in known for extension in language.extensions}
