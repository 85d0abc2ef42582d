"""The MCP server, one for each connection. It only translates: the operations are in `tools/`."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from typing import Any, cast

from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from yanxi import __version__
from yanxi.model.errors import UserError
from yanxi.server.mcp_tools import described
from yanxi.tools.registry import call_tool, tools_for
from yanxi.tools.rendering import LONGEST_ANSWER, compact
from yanxi.tools.tool import Call, Client

INSTRUCTIONS = (
    "Yanxi keeps this codebase and its module contracts in step; every answer reflects your last write. "
    "Start with module_discover, read a module with module_read, and call diagnostics after editing."
)
_log = logging.getLogger(__name__)


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, client: Client) -> None:
    async def list_tools(context: ServerRequestContext[Any], request: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[described(tool) for tool in tools_for(client).values()])

    async def call(
        context: ServerRequestContext[Any], request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        text, is_error = await asyncio.to_thread(_answer, client, request.name, request.arguments or {})
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)

    # Indexing starts now, behind the handshake. A client outside any project still connects.
    with contextlib.suppress(UserError):
        workspace = Call(client).workspace
        if not client.read_only:
            client.hold(workspace)
    server = Server(
        "yanxi", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call
    )
    server.middleware.clear()
    lines = cast(Any, _Lines(reader, writer))
    async with stdio_server(lines, lines) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _answer(client: Client, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
    try:
        return compact(*call_tool(client, name, arguments)), False
    except UserError as error:
        message = str(error)
    except Exception as error:
        _log.exception("%s failed", name)
        message = f"internal error in {name} ({type(error).__name__}: {error}); see `yanxi logs`"
    return message[:LONGEST_ANSWER].encode(errors="replace").decode(), True


class _Lines:
    """A socket, as the text file that the SDK's stdio transport expects."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def __aiter__(self) -> AsyncIterator[str]:
        with contextlib.suppress(ConnectionError):
            async for line in self._reader:
                yield line.decode(errors="replace")

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        with contextlib.suppress(ConnectionError):
            await self._writer.drain()
