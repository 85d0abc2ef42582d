"""What a repository already says of itself and of its folders: package docs, manifests and READMEs."""

import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from yanxi.engine.database import Database
from yanxi.model import paths
from yanxi.semantics import inputs
from yanxi.semantics.entries import main_files

ReadText = Callable[[str], str]
"""Gives the text of a project file, by its path."""

_UNDECODED = "\ufffd"
_LONGEST_DESCRIPTION = 200
_NOT_A_DESCRIPTION = re.compile(
    r"copyright|\(c\)|©|spdx-|licen[cs]ed? (?:under|to)|@license|code generated|eslint|-\*-", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"(?<!\b[ei]\.[ge]\.)(?<=[.!?])\s+(?=[A-Z`])|(?<=。)")
_UNDERLINE = re.compile(r"^.*?(?:={3,}|~{3,}|-{3,}|\*{3,})(?:\s+|$)")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")


def describe(db: Database, folder: str, read_text: ReadText | None = None) -> str:
    """One sentence on a folder, or "". READMEs are not in the graph, so they count only given `read_text`."""
    sentences = (first_sentence(text) for text in _texts(db, folder, read_text))
    return next((text for text in sentences if " " in text or not text.isascii()), "")


def project_name(db: Database, root: Path) -> str:
    module = inputs.document(db, "go.mod")
    declared = (
        re.search(r"^module\s+\"?(\S+?)(?:/v\d+)?\"?\s*$", module.text, re.MULTILINE) if module else None
    )
    name = _from_manifest(db, "", "name") or (declared[1] if declared else "")
    return paths.basename(name) or root.name or "project"


def first_sentence(text: str) -> str:
    sentence = _SENTENCE_END.split(_UNDERLINE.sub("", " ".join(text[:2000].split())), maxsplit=1)[0]
    if _NOT_A_DESCRIPTION.search(sentence):
        return ""
    if len(sentence) > _LONGEST_DESCRIPTION:
        sentence = sentence[:_LONGEST_DESCRIPTION].rsplit(" ", 1)[0] + "…"
    return sentence.encode(errors="replace").decode()


def _texts(db: Database, folder: str, read_text: ReadText | None) -> Iterator[str]:
    # A package's manifest and README sit beside its `src`.
    homes = [folder, paths.parent(folder)] if paths.basename(folder) == "src" else [folder]
    yield _from_manifest(db, folder, "description")
    for path in sorted(main_files(db, folder), key=lambda path: paths.basename(path) != "doc.go"):
        yield inputs.facts(db, path).doc
    for home in homes:
        yield _from_manifest(db, home, "description")
        yield _from_readme(db, home, read_text) if read_text else ""


def _from_manifest(db: Database, folder: str, key: str) -> str:
    package = inputs.json_document(db, paths.join(folder, "package.json"))
    project = inputs.document(db, paths.join(folder, "pyproject.toml"))
    try:
        settings = tomllib.loads(project.text) if project else {}
    except (tomllib.TOMLDecodeError, RecursionError):
        settings = {}
    values = (
        _at(settings, "project", key),
        _at(settings, "tool", "poetry", key),
        _at(package.value if package else None, key),
    )
    return next((value for value in values if value and isinstance(value, str)), "")


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _from_readme(db: Database, folder: str, read_text: ReadText) -> str:
    """The first paragraph of prose, past the title and badges."""
    for name, kind in sorted(inputs.listing(db, folder).items()):
        if kind == "file" and name.casefold() in ("readme.md", "readme.rst", "readme.txt", "readme"):
            text = read_text(paths.join(folder, name))[:10_000]
            if _UNDECODED in text:
                continue
            prose = re.sub(r"^#.*$", "", text.partition("```")[0], flags=re.MULTILINE)
            for paragraph in re.split(r"\n\s*\n", prose.strip()):
                if paragraph[:1].isalpha() and not re.search(r"\n[=~*-]{3,}", paragraph):
                    return _LINK.sub(r"\1", paragraph)
    return ""
