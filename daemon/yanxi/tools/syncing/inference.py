"""Connects a language's reader of types to the graph."""

from functools import cache
from pathlib import Path
from typing import Any

from yanxi.graph import names
from yanxi.graph.incremental import Database
from yanxi.graph.targets import External, Symbol
from yanxi.languages.language import Language
from yanxi.languages.skeletons import language_part
from yanxi.languages.type_schemas import Named, TypeReader
from yanxi.model.facts import FILE_SCOPE
from yanxi.workspace.reading import read_for_display


def type_reader(db: Database, root: Path, language: Language) -> TypeReader[Any] | None:
    """None for a language whose types are not read."""
    try:
        part = language_part(language, "type_schemas")
    except ModuleNotFoundError:
        return None

    @cache
    def text(path: str) -> str:
        return read_for_display(root, path)

    def resolve(path: str, dotted: str) -> Named | None:
        targets = names.resolve(db, language, path, FILE_SCOPE, dotted)
        target = targets[-1] if len(targets) > dotted.count(".") else None
        if isinstance(target, Symbol):
            return Named(target.path, target.name)
        return Named(None, target.name) if isinstance(target, External) else None

    reader: TypeReader[Any] = part.Reader(text, resolve)
    return reader
