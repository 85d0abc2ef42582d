"""Writes the manual's generated pages, and the MCP manifest: `python -m yanxi.cli.manual docs`."""

import argparse
import sys
from pathlib import Path

from yanxi.cli.command import Command
from yanxi.cli.dispatch import commands
from yanxi.knowledge.markdown import cell
from yanxi.rules.all_rules import rules
from yanxi.rules.rule import STAGES
from yanxi.server.manifest import MANIFEST_PATH
from yanxi.server.mcp_manifest import manifest_text
from yanxi.tools.all_tools import tools

_NOTE = "<!-- Written by `python -m yanxi.cli.manual docs`. -->"


def pages() -> dict[str, str]:
    return {"rules.md": _rules_page(), "tools.md": _tools_page()}


def _rules_page() -> str:
    parts = [
        f"{_NOTE}\n# Rules",
        "`yanxi rule CODE` prints any of these. `rules` in `.yanxi/project.json` changes a severity, and a\n"
        "comment `yanxi: ignore[code]` silences its line. `yanxi check` runs every stage but the fifth.",
    ]
    for stage in dict.fromkeys(rule.stage for rule in rules().values()):
        parts.append(f"## Stage {stage}: {STAGES[stage]}" if stage else "## Any stage")
        for rule in rules().values():
            if rule.stage == stage:
                parts += [f"### {rule.code}", f"Default: {rule.severity}.", rule.manual]
    return "\n\n".join(parts) + "\n"


def _tools_page() -> str:
    lines = [
        f"{_NOTE}\n# Commands and tools\n\n## Commands\n",
        "Each takes `-C DIR`, `--debug`, `--no-daemon` and `--help`. Exit 0 means no errors, 1 that errors",
        "were found, and 2 that the command could not run.\n\n| Command | Does |\n|---|---|",
        *(f"| {cell(f'`{_usage(command)}`')} | {cell(command.help)} |" for command in commands().values()),
        "\n## MCP tools\n",
        "Each also takes `project_dir`, by default the folder where `yanxi mcp` started. `*` marks a",
        "required argument.\n\n| Tool | Arguments | Effect | Does |\n|---|---|---|---|",
    ]
    for tool in tools().values():
        fields = [
            (name, field) for name, field in tool.parameters.model_fields.items() if name != "project_dir"
        ]
        arguments = ", ".join(
            f"`{name}`\\*" if field.is_required() else f"`{name}`" for name, field in fields
        )
        lines.append(f"| `{tool.name}` | {arguments} | {tool.effect} | {cell(tool.description)} |")
    return "\n".join(lines) + "\n"


def _usage(command: Command) -> str:
    words = ["yanxi", command.name]
    for names, settings in command.options:
        if settings.get("help") == argparse.SUPPRESS:
            continue
        value = (
            "|".join(settings.get("choices", ())) or settings.get("metavar") or names[-1].strip("-").upper()
        )
        if not names[0].startswith("-"):
            words.append({"?": f"[{value}]", "*": f"[{value}]..."}.get(settings.get("nargs", ""), value))
        else:
            takes_value = settings.get("action", "append") == "append"
            again = "..." if settings.get("action") == "append" else ""
            words.append(f"[{names[-1]} {value}]{again}" if takes_value else f"[{names[-1]}]")
    if command.formats:
        words.append(f"[--format {'|'.join(command.formats)}]")
    return " ".join(words)


if __name__ == "__main__":
    for name, text in pages().items():
        Path(sys.argv[1], name).write_text(text, "utf-8", newline="\n")
    Path(MANIFEST_PATH).write_text(manifest_text(), "utf-8", newline="\n")
