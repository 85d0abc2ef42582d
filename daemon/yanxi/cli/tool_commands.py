"""Derives a subcommand from a tool: required parameters are positional, and the others are flags."""

import argparse
import json
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from yanxi.cli.command import Command, Option, option, print_json
from yanxi.cli.report import printable, with_source
from yanxi.server.session import Session
from yanxi.tools.registry import call_tool
from yanxi.tools.tool import Answer, Call, Tool

_PREFIX = "tool_"


def as_command(tool: Tool) -> Command:
    def run(session: Session, options: argparse.Namespace) -> int:
        given = {
            key.removeprefix(_PREFIX): value
            for key, value in vars(options).items()
            if key.startswith(_PREFIX)
        }
        return show(session, *call_tool(session.client, tool.name, given), getattr(options, "format", "text"))

    formats = () if "format" in tool.parameters.model_fields else ("text", "json")
    return Command(
        tool.command or tool.name,
        tool.description,
        tuple(_options(tool)),
        formats,
        run,
        tool.effect == "reads",
    )


def show(session: Session, call: Call, answer: Answer, output_format: str) -> int:
    """Print an answer, and give the exit status."""
    if output_format == "json":
        print_json(session, {"text": answer.text} if answer.data is None else answer.data)
    else:
        text = answer.styled if session.colour and answer.styled else printable(answer.text)
        findings = with_source(session, call.workspace.root, answer.findings) if answer.findings else []
        session.print("\n\n".join([text, *findings]))
    return int(answer.failed)


def _options(tool: Tool) -> Iterator[Option]:
    for name, field in tool.parameters.model_fields.items():
        settings: dict[str, Any] = {
            "help": (field.description or "").replace("%", "%%"),
            **_conversion(field),
        }
        if "choices" not in settings and "action" not in settings:
            settings["metavar"] = name.upper()
        if field.is_required():
            yield option(_PREFIX + name, **settings)
        elif name != "project_dir":
            yield option(f"--{name.replace('_', '-')}", dest=_PREFIX + name, default=None, **settings)


def _conversion(field: FieldInfo) -> dict[str, Any]:
    kinds = [field.annotation, *get_args(field.annotation)]
    if choices := [value for kind in kinds if get_origin(kind) is Literal for value in get_args(kind)]:
        return {"choices": choices}
    if any(get_origin(kind) in (list, dict) for kind in kinds):
        return {"type": json.loads}
    if bool in kinds:
        return {"action": argparse.BooleanOptionalAction if field.default else "store_true"}
    return {}
