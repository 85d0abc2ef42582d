"""Yanxi's commands on one live workspace in this process, for measurements that check many times over."""

import json
import os
from contextlib import contextmanager
from unittest.mock import patch

from tests.bench.code_bases import run
from yanxi.cli.dispatch import run_command
from yanxi.server import wire
from yanxi.server.session import Session
from yanxi.tools.tool import Client
from yanxi.workspace.workspaces import Workspaces

SOURCE_RULES = {
    "symbol-missing",
    "member-missing",
    "call-mismatch",
    "implementation-mismatch",
    "name-removed",
    "await-missing",
    "string-reference",
    "syntax-error",
    "import-unresolved",
    "import-cycle",
}


class LiveProject:
    def __init__(self, root):
        self.root = root
        self.workspaces = Workspaces(live=True)

    def yanxi(self, *arguments):
        """The JSON that a command prints."""
        printed = []
        client = Client("command", str(self.root), {}, self.workspaces)
        session = Session(client, [*arguments, "--format", "json"], lambda *message: printed.append(message))
        try:
            status = run_command(session)
        finally:
            client.close()
        if status not in (0, 1):
            output = "".join(text for _, text in printed)
            raise RuntimeError(f"`yanxi {' '.join(arguments)}` failed in {self.root}:\n{output}")
        return json.loads("".join(text for channel, text in printed if channel == wire.OUTPUT))

    def source_findings(self, *options):
        """The errors and warnings of `yanxi check` that do not depend on contracts."""
        diagnostics = self.yanxi("check", *options)["diagnostics"]
        for diagnostic in diagnostics:
            if diagnostic["code"] == "internal-error":
                raise RuntimeError(f"{self.root / diagnostic['path']}: {diagnostic['message']}")
        return [
            diagnostic
            for diagnostic in diagnostics
            if diagnostic["code"] in SOURCE_RULES and diagnostic["severity"] != "info"
        ]

    def fresh(self):
        return self.workspaces.at(str(self.root)).fresh()

    def git(self, *arguments):
        identity = "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"
        return run("git", *identity, *arguments, cwd=self.root)

    def source_line(self, path, line):
        lines = (self.root / path).read_bytes().splitlines()
        return lines[line - 1].decode(errors="replace").strip()[:200] if line <= len(lines) else ""


@contextmanager
def live_project(root):
    """Yanxi's home is a new folder beside the root."""
    with patch.dict(os.environ, YANXI_HOME=f"{root}-home"):
        project = LiveProject(root)
        try:
            yield project
        finally:
            project.workspaces.close()


def print_table(headings, rows):
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print()


def share(part, whole):
    return f"{part} of {whole} ({part / whole:.1%})" if whole else "-"
