"""The project's conventions, and the source text that their patterns are matched against."""

from yanxi.engine.database import Database, Input, query
from yanxi.model.conventions_file import CONVENTIONS_PATH, Convention, read_conventions
from yanxi.model.user_models import Reading
from yanxi.semantics import inputs

saved_text: Input[str, str | None] = Input(None)
"""Each source file's text, held only while `needs_text`."""

unsaved_text: Input[str, str | None] = Input(None)
"""An editor's buffer, while it is in view."""


def text_of(db: Database, path: str) -> str | None:
    unsaved = unsaved_text(db, path)
    return saved_text(db, path) if unsaved is None else unsaved


@query
def convention_readings(db: Database) -> list[Reading[Convention]]:
    document = inputs.json_document(db, CONVENTIONS_PATH)
    return read_conventions(document) if document else []


@query
def needs_text(db: Database) -> bool:
    valid = (reading.value for reading in convention_readings(db) if reading.value)
    return any(convention.check in ("regex", "forbidden_regex") for convention in valid)
