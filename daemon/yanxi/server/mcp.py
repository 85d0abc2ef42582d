"""An agent's connection, from its greeting to its end."""

import asyncio
import contextlib

from yanxi.model.errors import UserError
from yanxi.server.mcp_server import converse
from yanxi.tools.tool import Call, Client


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, client: Client) -> None:
    # Indexing starts now, behind the handshake. A client outside any project still connects.
    with contextlib.suppress(UserError):
        workspace = Call(client).workspace
        if not client.read_only:
            client.hold(workspace)
    await converse(reader, writer, client)
