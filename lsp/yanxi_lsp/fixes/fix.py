"""What a fix is, and what it is made from."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from yanxi.engine.database import Database
from yanxi.model import paths
from yanxi.model.findings import Diagnostic
from yanxi.model.positions import Span
from yanxi.semantics.declared import Declared, declared
from yanxi.semantics.modules import home_of
from yanxi_lsp.columns import offset_of, span_between

Change = tuple[Span, str]
"""A span, and the text that takes its place."""


class Fix(NamedTuple):
    title: str
    changes: dict[str, list[Change]]
    """By path. A file that does not exist is made."""
    is_preferred: bool = False
    """Whether it is what nearly everybody wants."""


class Problem(NamedTuple):
    db: Database
    found: Diagnostic
    text: Callable[[str], str]
    """Each file's text as the finding saw it."""
    root: Path

    @property
    def data(self) -> dict[str, Any]:
        return dict(self.found.data or {})

    @property
    def own(self) -> Declared | None:
        """The sound contract of the module in which the finding stands."""
        home = home_of(self.db, paths.parent(self.found.path))
        return declared(self.db, home.folder) if home else None

    def rewriting(self, title: str, path: str, text: str, is_preferred: bool = False) -> Fix:
        return Fix(title, {path: differences(self.text(path), text)}, is_preferred)


Fixer = Callable[[Problem], Iterable[Fix]]


def marked(text: str, span: Span) -> str:
    return text[offset_of(text, span.line, span.column) : offset_of(text, span.end_line, span.end_column)]


def differences(old: str, new: str) -> list[Change]:
    """One change that leaves the common start and end alone, and with them the cursor and the folds."""
    start = _common_length(old, new)
    kept = _common_length(old[start:][::-1], new[start:][::-1])
    change = span_between(old, start, len(old) - kept), new[start : len(new) - kept]
    return [change] if old != new else []


def _common_length(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
