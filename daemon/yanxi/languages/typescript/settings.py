"""Reads `tsconfig.json` and `package.json`. What is malformed in them is passed over."""

import json
import re
from typing import Any

from yanxi.languages.language import Files

PACKAGE_FILE = "package.json"
PNPM_FILE = "pnpm-workspace.yaml"
LERNA_FILE = "lerna.json"

_SETTINGS = re.compile(r"(?:.*[.-])?[tj]sconfig(?:[.-].*)?\.json|base\.json")
_STRING = r'("(?:[^"\\\n]|\\.)*+")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*+[}\]])")


def is_settings(filename: str) -> bool:
    return filename in (PACKAGE_FILE, PNPM_FILE, LERNA_FILE) or bool(_SETTINGS.fullmatch(filename))


def read_object(files: Files, path: str) -> dict[str, Any]:
    """A JSON file that may hold comments and trailing commas; empty if it is absent or broken."""
    text = files.text(path) or "{}"
    try:
        return as_object(json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))))
    except (ValueError, RecursionError):
        return {}


def as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_strings(value: object) -> tuple[str, ...]:
    """A list of strings, or one by itself."""
    return tuple(item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str))


def best_pattern(patterns: dict[str, Any], name: str) -> tuple[str, str] | None:
    """The key that fits a name most closely, and what its `*` stands for."""
    if name in patterns:
        return name, ""
    for pattern in sorted(patterns, key=lambda pattern: (-pattern.find("*"), -len(pattern))):
        before, star, after = pattern.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            return pattern, name[len(before) : len(name) - len(after)]
    return None
