"""One project as one editor sees it: the disk, under that editor's unsaved text."""

import os
from collections.abc import Callable
from functools import cache

from lsprotocol import types
from pygls.uris import from_fs_path

from yanxi.graph.incremental import Database, Feed
from yanxi.model.diagnostics import SEVERITIES, Diagnostic
from yanxi.model.positions import Span, with_plain_line_ends
from yanxi.rules.findings import by_path, diagnostics_in
from yanxi.workspace.overlay import Unsaved
from yanxi.workspace.reading import read_file
from yanxi.workspace.workspace import Workspace
from yanxi_lsp.columns import Columns

Publish = Callable[[dict[str, list[types.Diagnostic]]], None]


class ProjectView:
    def __init__(self, workspace: Workspace, spelt_root: str, encoding: str, publish: Publish) -> None:
        self.workspace = workspace
        self.uris: dict[str, str] = {}
        """The editor's own spelling of the files that it has open."""
        self._spelt_root = spelt_root
        self._encoding = encoding
        self._publish = publish
        self._unsaved: dict[str, str] = {}
        self._feed: Feed[str] | None = None
        self._published: dict[str, tuple[str, tuple[Diagnostic, ...]]] = {}
        self._respelt: set[str] = set()

    def unsaved(self) -> Unsaved:
        return self._unsaved

    def edit(self, path: str, text: str | None) -> None:
        """None, or the same text as on disk, gives the file back to the disk."""
        others = {other: kept for other, kept in self._unsaved.items() if other != path}
        # It is replaced and never changed, since the workspace's thread may be reading it.
        unsaved = others if text is None or text == self._on_disk(path) else {**others, path: text}
        if unsaved != self._unsaved or self._respelt:
            self._unsaved = unsaved
            self.workspace.notify()

    def spell(self, path: str, uri: str) -> None:
        if uri != self.uri(path):
            self.uris[path] = uri
            self._respelt.add(path)

    def uri(self, path: str) -> str:
        return self.uris.get(path) or from_fs_path(os.path.join(self._spelt_root, path)) or ""

    def text(self, path: str) -> str:
        return self._unsaved[path] if path in self._unsaved else self._on_disk(path)

    def columns(self, path: str) -> Columns:
        return Columns(self.text(path), self._encoding)

    def on_change(self, db: Database) -> None:
        self._feed = self._feed or by_path.follow(db)
        respelt, self._respelt = self._respelt, set()
        columns = cache(self.columns)
        batch: dict[str, list[types.Diagnostic]] = {}
        for path in sorted(self._feed.take() | respelt):
            uri, found = self.uri(path), diagnostics_in(db, path)
            old_uri, before = self._published.pop(path, (uri, ()))
            if (old_uri, before) != (uri, found):
                batch |= {old_uri: []} if before else {}
                batch |= {uri: [self._converted(each, columns) for each in found]} if found else {}
            if found:
                self._published[path] = uri, found
        if batch:
            self._publish(batch)

    def close(self) -> None:
        """Stop listening, and take back what was published."""
        self.workspace.unlisten(self)
        self._publish({uri: [] for uri, _ in list(self._published.values())})
        self.workspace.later(0, lambda: self._feed.close() if self._feed else None)

    def _on_disk(self, path: str) -> str:
        content = read_file(str(self.workspace.root / path))
        return with_plain_line_ends(content.data.decode("utf-8-sig", errors="replace"))

    def _converted(self, found: Diagnostic, columns: Callable[[str], Columns]) -> types.Diagnostic:
        def location(path: str, span: Span) -> types.Location:
            return types.Location(self.uri(path), columns(path).range(span))

        return types.Diagnostic(
            range=columns(found.path).range(found.span),
            message=found.message,
            severity=types.DiagnosticSeverity(SEVERITIES.index(found.severity) + 1),
            code=found.code,
            source="yanxi",
            related_information=[
                types.DiagnosticRelatedInformation(location(place.path, place.span), place.note)
                for place in found.related
            ]
            or None,
        )
