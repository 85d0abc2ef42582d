"""Describes the tools to an agent, in as few characters as will do."""

from functools import cache
from typing import Any

from mcp import types

from yanxi.tools.tool import Tool


@cache
def described(tool: Tool) -> types.Tool:
    schema = tool.parameters.model_json_schema()
    lean = _lean(schema, schema.get("$defs", {}))
    lean.pop("description", None)
    if tool.effect == "reads":
        hints = types.ToolAnnotations(read_only_hint=True)
    else:
        hints = types.ToolAnnotations(destructive_hint=tool.effect != "writes")
    return types.Tool(name=tool.name, description=tool.description, input_schema=lean, annotations=hints)


def _lean(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Without titles, empty defaults, references and null alternatives, which some clients refuse."""
    options = [option for option in schema.get("anyOf", ()) if option.get("type") != "null"]
    if len(options) == 1:
        schema = {**options[0], **{key: value for key, value in schema.items() if key != "anyOf"}}
    if "$ref" in schema:
        schema = {**definitions[schema["$ref"].rpartition("/")[2]], **schema}
    lean = {
        key: value
        for key, value in schema.items()
        if key not in ("title", "$defs", "$ref", "additionalProperties")
    }
    if not lean.get("default"):
        lean.pop("default", None)
    if "properties" in lean:
        lean["properties"] = {name: _lean(member, definitions) for name, member in lean["properties"].items()}
    if "items" in lean:
        lean["items"] = _lean(lean["items"], definitions)
    return lean
