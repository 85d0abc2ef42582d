"""A real LSP client, pygls's, talking to a real `yanxi lsp`."""

import asyncio
import os
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.protocol import JsonRPCNotification, JsonRPCResponseMessage

from tests.support.processes import YANXI, wait_for


class Editor:
    def __init__(self, portal, root):
        self.portal = portal
        self.root = root
        self.diagnostics = {}
        """The latest for each URI."""
        self.history = []
        self.statuses = []
        self.changes = []
        self.messages = []
        self.progress = []
        self.client = portal.call(self._start)
        self._version = 0

    def uri(self, path):
        return (self.root / path).as_uri()

    def request(self, method, parameters):
        async def send():
            return await asyncio.wait_for(self.client.protocol.send_request_async(method, parameters), 60)

        return self.portal.call(send)

    def notify(self, method, parameters):
        self.portal.call(self.client.protocol.notify, method, parameters)

    def open(self, path, text=None):
        text = (self.root / path).read_bytes().decode() if text is None else text
        document = types.TextDocumentItem(self.uri(path), "plaintext", 0, text)
        self.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(document))

    def type(self, path, text):
        self._version += 1
        document = types.VersionedTextDocumentIdentifier(self._version, self.uri(path))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.notify(types.TEXT_DOCUMENT_DID_CHANGE, types.DidChangeTextDocumentParams(document, [change]))

    def close(self, path):
        document = types.TextDocumentIdentifier(self.uri(path))
        self.notify(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(document))

    def codes(self, path):
        return [found.code for found in self.diagnostics.get(self.uri(path), ())]

    def expect(self, path, *codes):
        """Wait until a file has exactly these findings, and give them."""
        wait_for(lambda: self.codes(path) == list(codes))
        return self.diagnostics.get(self.uri(path), [])

    def expect_status(self, **wanted):
        wait_for(lambda: self.statuses and wanted.items() <= self.statuses[-1].items())

    def expect_message(self, text):
        wait_for(lambda: any(text in said.message for said in self.messages))
        return next(said for said in self.messages if text in said.message)

    async def _start(self):
        client = LanguageClient("test", "1")
        # Yanxi's own messages stay plain JSON, as other clients see them.
        for kind in (JsonRPCNotification, JsonRPCResponseMessage):
            client.protocol._converter.register_structure_hook(kind, lambda message, kind: kind(**message))
        for method, heard in {
            "yanxi/status": self.statuses,
            "yanxi/changed": self.changes,
            types.WINDOW_SHOW_MESSAGE: self.messages,
            types.PROGRESS: self.progress,
            types.WINDOW_WORK_DONE_PROGRESS_CREATE: [],
        }.items():
            client.feature(method)(lambda parameters, heard=heard: heard.append(parameters))

        @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(parameters):
            self.diagnostics[parameters.uri] = parameters.diagnostics
            self.history.append(parameters)

        await client.start_io(*YANXI, "lsp", cwd=str(self.root), env=dict(os.environ))
        return client


@contextmanager
def editor(root, encoding="utf-16", folders=None, modern=True):
    """A `modern` editor shows progress, and takes edits that carry versions and create files."""
    with start_blocking_portal() as portal:
        made = Editor(portal, root)
        try:
            general = types.GeneralClientCapabilities(position_encodings=[encoding])
            capabilities = types.ClientCapabilities(general=general)
            if modern:
                edits = types.WorkspaceEditClientCapabilities(True, [types.ResourceOperationKind.Create])
                capabilities.workspace = types.WorkspaceClientCapabilities(workspace_edit=edits)
                capabilities.window = types.WindowClientCapabilities(work_done_progress=True)
            named = folders and [types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in folders]
            made.request(
                types.INITIALIZE,
                types.InitializeParams(capabilities, root_uri=root.as_uri(), workspace_folders=named),
            )
            made.notify(types.INITIALIZED, types.InitializedParams())
            yield made
        finally:
            made.notify(types.EXIT, None)
            portal.call(made.client.stop)
