"""Runs the handler of an LSP request about one file, with a fresh database and the editor's unsaved text."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from lsprotocol import types

from yanxi.engine.database import Database
from yanxi.model.errors import UserError
from yanxi_lsp.server import EditorServer
from yanxi_lsp.texts import Texts

_Result = TypeVar("_Result")


class FileRequest(NamedTuple):
    db: Database
    texts: Texts
    path: str
    supports: Callable[[str], Any]
    may_quote: bool
    """False while it is unknown which files are excluded or ignored."""

    def place(self, position: types.Position) -> tuple[int, int]:
        return self.texts.columns(self.path).place(position)


def answer(
    server: EditorServer, method: str, handler: Callable[[FileRequest, Any], object], options: object = None
) -> None:
    """Serve a method whose parameters name a `text_document`."""

    @server.feature(method, options)
    async def handle(parameters: Any) -> object:
        return await about_file(
            server, parameters.text_document.uri, lambda asked: handler(asked, parameters)
        )


async def about_file(
    server: EditorServer, uri: str, handler: Callable[[FileRequest], _Result]
) -> _Result | None:
    """None for a file outside any project, or in one that has gone, which the editor hears of elsewhere."""
    if not (located := server.locate(uri)):
        return None
    view, path = located
    try:
        return await view.ask(
            lambda db, texts: handler(FileRequest(db, texts, path, server.supports, view.may_quote))
        )
    except UserError:
        return None
