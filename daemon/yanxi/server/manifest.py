"""The MCP server's opening answers, kept so that a relay can give them at once. Standard library only.

A daemon needs over a second to start and import the SDK, and Codex waits only one for the tool list.
"""

import json
import os
from typing import Any

from yanxi.workspace.home import home

Manifest = dict[str, dict[str, Any]]
"""By protocol version and then by method, the result."""

VERSION_KEY = "io.modelcontextprotocol/protocolVersion"


def manifest_path(installation: str, read_only: bool) -> str:
    return os.path.join(home(), "manifests", f"{installation}{'-read-only' * read_only}.json")


def read_manifest(installation: str, read_only: bool) -> Manifest:
    """Empty where it is absent or damaged."""
    try:
        with open(manifest_path(installation, read_only), "rb") as file:
            manifest = json.load(file)
    except (OSError, ValueError):
        return {}
    is_sound = isinstance(manifest, dict) and all(isinstance(each, dict) for each in manifest.values())
    return manifest if is_sound else {}
