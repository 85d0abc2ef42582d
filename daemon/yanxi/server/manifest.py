"""Reads `manifest.json`, the MCP server's recorded answers to the handshake and to `tools/list`.

The MCP relay replies from it at once: a daemon needs over a second to start and import the SDK, and Codex
waits only one for the tool list. `python -m yanxi.cli.manual docs` writes the file. Standard library only.
"""

import json
import os
from typing import Any

Manifest = dict[str, dict[str, Any]]
"""By protocol version and then by method, the result."""

VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
MANIFEST_PATH = os.path.join(os.path.dirname(__file__), "manifest.json")


def read_manifest(read_only: bool) -> Manifest:
    """The file describes each tool once, and its answers hold only the tools' names."""
    with open(MANIFEST_PATH, "rb") as file:
        stored = json.load(file)
    manifest: Manifest = stored[mode_name(read_only)]
    for answers in manifest.values():
        listing = answers["tools/list"]
        listing["tools"] = [stored["tools"][name] for name in listing["tools"]]
    return manifest


def mode_name(read_only: bool) -> str:
    return "read-only" if read_only else "read-write"
