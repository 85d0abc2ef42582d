"""Follows the editor's folders and buffers."""

from lsprotocol import types

from yanxi.workspace.home.notices import take_notices
from yanxi_lsp.server import EditorServer
from yanxi_lsp.texts import Buffer


def register(server: EditorServer) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(parameters: types.InitializedParams) -> None:
        server.follow_folders()
        _show_notices(server)
        if not server.views:
            where = ", ".join(server.folders())
            server.say(types.MessageType.Warning, f"no project at or above {where}; run `yanxi init` there")

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(parameters: types.DidChangeWorkspaceFoldersParams) -> None:
        server.follow_folders()
        _show_notices(server)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(parameters: types.DidOpenTextDocumentParams) -> None:
        document = parameters.text_document
        server.set_buffer(document.uri, Buffer(document.text, document.version))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(parameters: types.DidChangeTextDocumentParams) -> None:
        for change in parameters.content_changes[-1:]:
            server.set_buffer(
                parameters.text_document.uri, Buffer(change.text, parameters.text_document.version)
            )

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(parameters: types.DidSaveTextDocumentParams) -> None:
        if located := server.locate(parameters.text_document.uri):
            view, path = located
            view.saved(path)
            _show_notices(server)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(parameters: types.DidCloseTextDocumentParams) -> None:
        server.set_buffer(parameters.text_document.uri, None)


def _show_notices(server: EditorServer) -> None:
    for root in server.views:
        for notice in take_notices(root):
            server.say(types.MessageType.Warning, notice)
