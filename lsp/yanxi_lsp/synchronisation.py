"""Follows the editor's folders and buffers."""

from lsprotocol import types

from yanxi_lsp.server import EditorServer


def register(server: EditorServer) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(parameters: types.InitializedParams) -> None:
        server.follow_folders()

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(parameters: types.DidChangeWorkspaceFoldersParams) -> None:
        server.follow_folders()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(parameters: types.DidOpenTextDocumentParams) -> None:
        server.set_text(parameters.text_document.uri, parameters.text_document.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(parameters: types.DidChangeTextDocumentParams) -> None:
        for change in parameters.content_changes[-1:]:
            server.set_text(parameters.text_document.uri, change.text)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(parameters: types.DidSaveTextDocumentParams) -> None:
        server.set_text(parameters.text_document.uri, None)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(parameters: types.DidCloseTextDocumentParams) -> None:
        server.set_text(parameters.text_document.uri, None)
