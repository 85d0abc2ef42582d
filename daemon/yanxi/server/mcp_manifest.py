"""Records the manifest by asking the real server, so that it cannot differ from what the server says."""

import asyncio
import contextlib
import json
import os
import secrets
import socket
from dataclasses import replace
from pathlib import Path
from typing import Any

from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, KNOWN_PROTOCOL_VERSIONS

from yanxi.server.manifest import VERSION_KEY, manifest_path, read_manifest
from yanxi.server.mcp_server import converse
from yanxi.tools.tool import Client
from yanxi.workspace.home import installation, private_folder

# Taken once: after an upgrade, this process must not speak for the new code.
_INSTALLATION = installation()


async def record_manifests(client: Client) -> None:
    for read_only in (False, True):
        if read_manifest(_INSTALLATION, read_only):
            continue
        asker = replace(client, read_only=read_only)
        manifest = {version: await _opening_answers(asker, version) for version in KNOWN_PROTOCOL_VERSIONS}
        # Without a manifest, a relay only waits for the daemon.
        with contextlib.suppress(OSError):
            draft = Path(private_folder("manifests"), secrets.token_hex(8))
            draft.write_text(json.dumps(manifest))
            os.replace(draft, manifest_path(_INSTALLATION, read_only))


async def _opening_answers(client: Client, version: str) -> dict[str, Any]:
    requests: dict[str, Any]
    if version in HANDSHAKE_PROTOCOL_VERSIONS:
        asker = {"name": "yanxi", "version": "0"}
        opening = {"protocolVersion": version, "capabilities": {}, "clientInfo": asker}
        requests = {"initialize": opening, "tools/list": {}}
    else:
        envelope = {"_meta": {VERSION_KEY: version, "io.modelcontextprotocol/clientCapabilities": {}}}
        requests = {"server/discover": envelope, "tools/list": envelope}
    ours, theirs = socket.socketpair()
    replies, writer = await asyncio.open_connection(sock=ours)
    server_reader, server_writer = await asyncio.open_connection(sock=theirs)
    server = asyncio.create_task(converse(server_reader, server_writer, client))
    server.add_done_callback(lambda _: server_writer.close())
    answers = {}
    with contextlib.closing(writer):
        for method, parameters in requests.items():
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": parameters}
            writer.write(json.dumps(request).encode() + b"\n")
            if result := json.loads(await replies.readline()).get("result"):
                answers[method] = result
    await server
    return answers
