"""One editor's language server: its projects, its buffers, and the diagnostics on their way to it."""

import asyncio
import os
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from yanxi import __version__
from yanxi.model.positions import with_plain_line_ends
from yanxi.tools.tool import Client
from yanxi.workspace.home import find_root
from yanxi_lsp.project_view import ProjectView
from yanxi_lsp.protocol import SharedProcessProtocol, shared_converter


class EditorServer(LanguageServer):
    protocol: SharedProcessProtocol

    def __init__(self, client: Client) -> None:
        # Incremental sync would split lines at form feeds and U+2028, which editors do not.
        super().__init__(
            "yanxi",
            __version__,
            text_document_sync_kind=types.TextDocumentSyncKind.Full,
            protocol_cls=SharedProcessProtocol,
            converter_factory=shared_converter,
        )
        self.client = client
        self.views: dict[str, ProjectView] = {}
        """By real root."""
        self._loop = asyncio.get_running_loop()
        self._outbox: dict[str, list[types.Diagnostic]] = {}
        self._has_mail = asyncio.Event()

    def follow_folders(self) -> bool:
        """Match the projects to the editor's folders and open files. Says whether each folder has one."""
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        folders = [path for uri in uris if uri and (path := to_fs_path(uri))] or [self.client.folder]
        in_folders = [self._view_for(folder) for folder in folders]
        opened = [self.locate(uri) for uri in self.workspace.text_documents]
        wanted = [*in_folders, *(found[0] for found in opened if found)]
        for root in [root for root, view in self.views.items() if view not in wanted]:
            self._leave(root)
        return all(in_folders)

    def locate(self, uri: str) -> tuple[ProjectView, str] | None:
        """The project that holds a file, and the file's path in it."""
        location = to_fs_path(uri) if uri.startswith("file:") else None
        view = self._view_for(os.path.dirname(location)) if location else None
        if not location or not view:
            return None
        real = Path(os.path.realpath(os.path.dirname(location)), os.path.basename(location))
        return view, real.relative_to(view.workspace.root).as_posix()

    def set_text(self, uri: str, text: str | None) -> None:
        if found := self.locate(uri):
            view, path = found
            view.spell(path, uri)
            view.edit(path, None if text is None else with_plain_line_ends(text.removeprefix("\ufeff")))

    async def deliver(self, writer: asyncio.StreamWriter) -> None:
        """Send diagnostics as fast as the editor reads them. Only the newest for each file waits."""
        while await self._has_mail.wait():
            self._has_mail.clear()
            while self._outbox:
                uri = next(iter(self._outbox))
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri, self._outbox.pop(uri))
                )
                await writer.drain()

    def leave_all(self) -> None:
        for root in list(self.views):
            self._leave(root)

    def _view_for(self, folder: str) -> ProjectView | None:
        root = find_root(folder)
        if root in self.views and self.views[root].workspace.is_closed:
            self._leave(root)
        if root is not None and root not in self.views:
            # Through a link, the editor knows the project by another name, which its URIs must keep.
            spelt = next(
                (str(up) for up in (Path(folder), *Path(folder).parents) if os.path.realpath(up) == root),
                root,
            )
            encoding = self.workspace.position_encoding
            workspace = self.client.workspaces.at(root)
            view = ProjectView(workspace, spelt, getattr(encoding, "value", encoding) or "utf-16", self._post)
            self.views[root] = view
            workspace.listen(view)
            workspace.hold(view)
        return self.views.get(root or "")

    def _leave(self, root: str) -> None:
        view = self.views.pop(root)
        view.workspace.release(view)
        view.close()

    def _post(self, batch: dict[str, list[types.Diagnostic]]) -> None:
        def put() -> None:
            self._outbox.update(batch)
            self._has_mail.set()

        self._loop.call_soon_threadsafe(put)
