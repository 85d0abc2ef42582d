"""Generates `manifest.json` for `cli.manual` by querying the real MCP server, so the two cannot differ."""

import asyncio
import contextlib
import json
import socket
from typing import Any

from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, KNOWN_PROTOCOL_VERSIONS

from yanxi.server.manifest import VERSION_KEY, mode_name
from yanxi.server.mcp_server import run_mcp_server
from yanxi.tools.tool import Client
from yanxi.workspace.workspaces import Workspaces


def manifest_text() -> str:
    stored: dict[str, dict[str, Any]] = {"tools": {}}
    for read_only in (False, True):
        client = Client("mcp", "", {}, Workspaces(live=False), read_only)
        stored[mode_name(read_only)] = by_version = {
            version: asyncio.run(_opening_answers(client, version)) for version in KNOWN_PROTOCOL_VERSIONS
        }
        for answers in by_version.values():
            listing = answers["tools/list"]
            stored["tools"] |= {tool["name"]: tool for tool in listing["tools"]}
            listing["tools"] = [tool["name"] for tool in listing["tools"]]
    return json.dumps(stored, indent=1) + "\n"


async def _opening_answers(client: Client, version: str) -> dict[str, Any]:
    requests: dict[str, Any]
    if version in HANDSHAKE_PROTOCOL_VERSIONS:
        client_info = {"name": "yanxi", "version": "0"}
        opening = {"protocolVersion": version, "capabilities": {}, "clientInfo": client_info}
        requests = {"initialize": opening, "tools/list": {}}
    else:
        envelope = {"_meta": {VERSION_KEY: version, "io.modelcontextprotocol/clientCapabilities": {}}}
        requests = {"server/discover": envelope, "tools/list": envelope}
    client_socket, server_socket = socket.socketpair()
    replies, writer = await asyncio.open_connection(sock=client_socket)
    server_reader, server_writer = await asyncio.open_connection(sock=server_socket)
    server = asyncio.create_task(run_mcp_server(server_reader, server_writer, client))
    server.add_done_callback(lambda _: server_writer.close())
    answers = {}
    with contextlib.closing(writer):
        for method, parameters in requests.items():
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": parameters}
            writer.write(json.dumps(request).encode() + b"\n")
            answers[method] = json.loads(await replies.readline())["result"]
    await server
    return answers
