"""Reads `go.mod` and `go.work`, which share one syntax."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from yanxi.languages.language import Files
from yanxi.model import paths

GO_MOD = "go.mod"
GO_WORK = "go.work"

_WORD = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|(=>|[()]|(?:(?!//|=>)[^\s()"`])+)')


class ModuleFile(NamedTuple):
    """Folders are project paths, and None stands for a place outside the project."""

    path: str
    """The module's own import path; "" where the file names none."""
    required: frozenset[str]
    replaced: dict[str, str | None]
    used: tuple[str, ...]
    """The folders of a workspace's modules."""


def read_module_file(files: Files, path: str) -> ModuleFile:
    """What cannot be understood is passed over, since newer versions of Go add directives."""
    folder, text = paths.parent(path), files.text(path) or ""
    required, replaced, used = set(), {}, []
    for verb, first, *rest in _directives(text):
        if verb == "require":
            required.add(first)
        elif verb == "use" and (member := folder_at(folder, first)) is not None:
            used.append(member)
        elif verb == "replace" and "=>" in rest[:-1]:
            target = rest[rest.index("=>") + 1]
            replaced[first] = folder_at(folder, target) if target.startswith(".") else None
    return ModuleFile(module_path(text), frozenset(required), replaced, tuple(used))


def module_path(text: str) -> str:
    """The import path that a `go.mod` gives its module; "" where it names none."""
    return next((words[1] for words in _directives(text) if words[0] == "module"), "")


def folder_at(folder: str, relative: str) -> str | None:
    path = posixpath.normpath(posixpath.join(folder, re.sub(r"\\+", "/", relative)))
    if path.partition("/")[0] in ("", "..") or ":" in path:
        return None
    return "" if path == "." else path


def _directives(text: str) -> Iterator[list[str]]:
    block: list[str] = []
    for line in text.split("\n"):
        words = [word for groups in _WORD.findall(line) if (word := "".join(groups))]
        if words[1:] == ["("]:
            block = words[:1]
        elif words == [")"]:
            block = []
        elif len(directive := block + [word for word in words if word not in ("(", ")")]) > 1:
            yield directive
