"""The daemon's entry point for an MCP connection: opens the agent's project, then runs the MCP server."""

import asyncio
import contextlib

from yanxi.model.errors import UserError
from yanxi.server.mcp_server import run_mcp_server
from yanxi.tools.tool import Call, Client


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, client: Client) -> None:
    # Indexing starts now, while the handshake goes on. A client outside any project still connects.
    with contextlib.suppress(UserError):
        workspace = Call(client).workspace
        if not client.read_only:
            client.hold(workspace)
    await run_mcp_server(reader, writer, client)
