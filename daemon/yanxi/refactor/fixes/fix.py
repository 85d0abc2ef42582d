"""The types that every quick fix uses: `Problem` is what a fixer is given, and `Fix` what it returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from yanxi.engine.database import Database
from yanxi.model import paths
from yanxi.model.findings import Diagnostic
from yanxi.model.positions import Span, offset_of
from yanxi.model.source_changes import FileEdits, SourceChange, TextEdit, edits_between
from yanxi.semantics import inputs
from yanxi.semantics.declared import Declared, declared
from yanxi.semantics.modules import home_of


class Fix(NamedTuple):
    title: str
    change: SourceChange
    is_preferred: bool = False
    """Whether it is what nearly everybody wants."""


class Problem(NamedTuple):
    """A finding, with what a fixer needs to know about the project."""

    db: Database
    finding: Diagnostic
    text: Callable[[str], str]
    """Each file's text as the finding saw it; "" if there is no such file."""

    @property
    def data(self) -> dict[str, Any]:
        return dict(self.finding.data or {})

    @property
    def own(self) -> Declared | None:
        """The valid contract of the module in which the finding stands."""
        home = home_of(self.db, paths.parent(self.finding.path))
        return declared(self.db, home.folder) if home else None

    def editing(self, title: str, edits: Mapping[str, Sequence[TextEdit]], is_preferred: bool = False) -> Fix:
        """A fix that makes these edits, which are given by path."""
        edited = {path: FileEdits(self.text(path), tuple(edits[path])) for path in edits}
        return Fix(title, SourceChange(edited), is_preferred)

    def rewriting(self, title: str, path: str, text: str, is_preferred: bool = False) -> Fix:
        """A fix that gives a file this text, and creates the file if need be."""
        if inputs.kind(self.db, path) is None and not self.text(path):
            return Fix(title, SourceChange(created={path: text}), is_preferred)
        return Fix(title, SourceChange({path: edits_between(self.text(path), text)}), is_preferred)


Fixer = Callable[[Problem], Iterable[Fix]]


def text_at(text: str, span: Span) -> str:
    return text[offset_of(text, span.line, span.column) : offset_of(text, span.end_line, span.end_column)]
