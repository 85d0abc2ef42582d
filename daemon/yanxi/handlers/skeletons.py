"""`Skeleton`: the base class with which a language writes new modules and function stubs.

`yanxi create` and the quick fix for a missing entry use it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from yanxi.languages.language import Files, Language
from yanxi.model.contract import DEFAULT_ENTRY


class SourceSite(NamedTuple):
    """Where new source is going."""

    files: Files
    folder: str
    project_name: str
    imports: Sequence[str] | None
    """What the project's source in this family of languages imports; None where it has no such source."""


class Skeleton(ABC):
    """Writes new source in one language."""

    entry = DEFAULT_ENTRY
    """The handler of a new module, as its contract names it."""
    name_pattern = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
    name_rule = "ASCII letters, digits and `_`, starting with a letter"
    reserved: frozenset[str] = frozenset()
    """Words that cannot name a module."""
    blank_lines_between_functions = 1

    def __init__(self, language: Language) -> None:
        self.language = language

    @abstractmethod
    def main_source(self, site: SourceSite, name: str, description: str) -> str:
        """A main file with one handler. The description is one line of printable text."""

    @abstractmethod
    def function(self, name: str, is_handler: bool) -> str:
        """A top-level function that does nothing yet, ending with a line break."""

    def stub(self, entry: str, is_handler: bool) -> str:
        """The source of a function that a contract calls `entry`, to append to the file that lacks it."""
        return self.function(entry.rpartition(".")[2], is_handler)

    def can_append_to(self, source: str) -> bool:
        """Whether a stub would work at the end of this file."""
        return True

    def main_filename(self, name: str) -> str:
        return name + self.language.extensions[0]

    def project_files(self, site: SourceSite) -> dict[str, str]:
        """The files, by path, that the project lacks and without which no source of the language runs."""
        return {}

    def name_fault(self, name: str) -> str | None:
        """Why the language could not import a module of this name."""
        if not self.name_pattern.fullmatch(name):
            return f"use {self.name_rule}"
        if name in self.reserved:
            return f"it is a reserved word in {self.language.name}"
        if self.language.is_test(self.main_filename(name)):
            return f"{self.main_filename(name)} would be a test file"
        return None
