"""Adds Yanxi to the text of an agent client's settings, for `yanxi setup`. Existing bytes are kept."""

import json
import re
from collections.abc import MutableMapping
from typing import Any

from yanxi.model import json_edits
from yanxi.model.errors import UserError
from yanxi.model.json_document import Document, JsonDocument, read_json

SERVER_NAME = "yanxi"

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//[^\r\n]*|/\*[\s\S]*?(?:\*/|\Z)")
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")
_OUR_HOOK = re.compile(r"yanxi\S* (.* )?hook\b")


def with_json_server(path: str, text: str, key: str, entry: dict[str, Any], allow_comments: bool) -> str:
    """An entry that is already there is the user's, and is kept."""
    text = _or_empty_object(text)
    plain = _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text)) if allow_comments else text
    document = _read(path, plain)
    if SERVER_NAME in _member(path, document.value, key, dict):
        return text
    if plain == text:
        return json_edits.set_value(text, (key, SERVER_NAME), entry)
    # Inserting anywhere but first could separate a comment from the key that it describes.
    if key in document.value:
        return _insert_first(text, document, (key,), {SERVER_NAME: entry})
    return _insert_first(text, document, (), {key: {SERVER_NAME: entry}})


def with_hooks(path: str, text: str, command: str, matchers: dict[str, str]) -> str:
    """`matchers` gives the tools to match for each event, or "" for an event that has none."""
    text = _or_empty_object(text)
    present = _member(path, _read(path, text).value, "hooks", dict)
    for event, matcher in matchers.items():
        groups = [group for group in _member(path, present, event, list) if isinstance(group, dict)]
        handlers = [handler for group in groups for handler in _member(path, group, "hooks", list)]
        if not any(_is_yanxi_hook(handler) for handler in handlers):
            hooks = {"hooks": [{"type": "command", "command": command}]}
            group = {"matcher": matcher, **hooks} if matcher else hooks
            text = json_edits.insert_item(text, ("hooks", event), group)
    return text


def with_toml_server(path: str, text: str, key: str, entry: dict[str, Any]) -> str:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError
    from tomlkit.items import InlineTable

    body = text.removeprefix(json_edits.BOM)
    try:
        document = tomlkit.parse(body)
    except TOMLKitError as error:
        raise UserError(f"{path} is not valid TOML: {error}; nothing was changed") from None
    servers = _member(path, document, key, MutableMapping)
    if SERVER_NAME in servers:
        return text
    if isinstance(servers, InlineTable):
        servers[SERVER_NAME] = entry
        return text.removesuffix(body) + tomlkit.dumps(document)
    gap = ""
    if body:
        gap = "\n" if body.endswith("\n") else "\n\n"
    return text + (gap + tomlkit.dumps({key: {SERVER_NAME: entry}})).replace("\n", _line_end(text))


def _is_yanxi_hook(handler: object) -> bool:
    return isinstance(handler, dict) and _OUR_HOOK.search(str(handler.get("command"))) is not None


def _or_empty_object(text: str) -> str:
    return text if text.removeprefix(json_edits.BOM).strip() else "{}\n"


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Spaces take the place of each match outside a string, so that every position stays true."""
    return pattern.sub(lambda match: match[1] or re.sub(r"[^\r\n]", " ", match[0]), text)


def _read(path: str, text: str) -> JsonDocument:
    document = read_json(Document(re.sub(f"^{json_edits.BOM}", " ", text)))
    if document.problem:
        message = document.problem.text
        span = document.problem.span
        raise UserError(f"{path}:{span.line}:{span.column} {message}; nothing was changed")
    if not isinstance(document.value, dict):
        raise UserError(f"{path} must hold a JSON object; nothing was changed")
    return document


def _member(path: str, parent: Any, key: str, kind: type) -> Any:
    value = parent.get(key, [] if kind is list else {})
    if not isinstance(value, kind):
        expected = "a list" if kind is list else "a table of names"
        raise UserError(f"`{key}` in {path} must be {expected}; nothing was changed")
    return value


def _insert_first(text: str, document: JsonDocument, parent: tuple[str, ...], member: dict[str, Any]) -> str:
    brace = document.members[parent].value
    offset = sum(len(line) + 1 for line in text.split("\n")[: brace.line - 1]) + brace.column
    indented = re.search(r'^[ \t]+(?=")', document.text, re.MULTILINE)
    step = indented[0] if indented else "  "
    lines = json.dumps(member, indent=step, ensure_ascii=False).split("\n")[1:-1]
    new = "".join(_line_end(text) + step * len(parent) + line for line in lines)
    has_others = bool(document.value[parent[0]] if parent else document.value)
    comma = "," if has_others else ""
    return text[:offset] + new + comma + text[offset:]


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
