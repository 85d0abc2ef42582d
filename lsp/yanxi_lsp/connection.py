"""Runs one editor's server on one connection."""

import asyncio
import contextlib

from pygls.io_ import run_async

from yanxi.tools.tool import Client
from yanxi_lsp import synchronisation
from yanxi_lsp.server import EditorServer

_SECONDS_BETWEEN_LOOKS_FOR_A_PROJECT = 2


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, client: Client) -> None:
    server = EditorServer(client)
    synchronisation.register(server)
    server.protocol.set_writer(writer)
    background = [asyncio.create_task(server.deliver(writer)), asyncio.create_task(_await_projects(server))]
    try:
        await run_async(server.protocol.exited, reader, server.protocol)
    finally:
        server.leave_all()
        for task in background:
            task.cancel()
        await asyncio.gather(*background, return_exceptions=True)


async def _await_projects(server: EditorServer) -> None:
    """A folder becomes a project when `yanxi init` runs in it, and until then nothing watches it."""
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS_FOR_A_PROJECT)
        # Before `initialize`, pygls has no folders to give.
        with contextlib.suppress(RuntimeError):
            if server.follow_folders():
                return
