"""The languages that a project can use: the built-in ones, and those that its templates add."""

from yanxi.engine.database import Database, query
from yanxi.languages.built_in import BUILT_IN
from yanxi.languages.language import Language
from yanxi.languages.templated.template_reading import TemplateReading, read_template
from yanxi.model import paths
from yanxi.semantics import inputs


@query
def languages(db: Database) -> dict[str, Language]:
    """By the name that contracts use."""
    added = filter(None, (reading.language for reading in templates(db).values()))
    return {language.name: language for language in (*BUILT_IN, *added)}


@query
def templates(db: Database) -> dict[str, TemplateReading]:
    """By path. Of two that claim one extension, the first by name has it."""
    readings = {}
    known = list(BUILT_IN)
    for filename in sorted(inputs.listing(db, paths.TEMPLATES_FOLDER)):
        path = paths.join(paths.TEMPLATES_FOLDER, filename)
        name = filename.removesuffix(".json")
        # Older projects keep templates of the built-in languages here too, which are not needed.
        is_added = name != filename and all(language.name != name for language in BUILT_IN)
        if is_added and (document := inputs.json_document(db, path)):
            readings[path] = reading = read_template(name, document, known)
            if reading.language:
                known.append(reading.language)
    return readings


def language_of(db: Database, path: str) -> Language | None:
    return _by_extension(db).get(paths.extension(path))


@query
def _by_extension(db: Database) -> dict[str, Language]:
    known = reversed(languages(db).values())
    return {extension: language for language in known for extension in language.extensions}
