"""Runs `yanxi init` on real code, and compares the result with each language's own tools.

    python -m tests.bench.agreement [NAME]... [--work FOLDER]

It needs pip, npm, Go and Debian's apt-get. It exits with 1 on any difference that is not explained.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from tests.bench.code_bases import CODE_BASES, check_out, run
from tests.bench.import_peers import PEER_NAMES, peer_imports
from tests.bench.renaming import rename_functions
from tests.support.processes import YANXI

_TEST_FILE = re.compile(r"test_.*\.py|.*_test\.(?:py|go)|conftest\.py|.*\.(?:test|spec)\..*")
_HEADINGS = (
    "Code base",
    "Peer",
    "Modules",
    "Errors",
    "Edges in both",
    "Peer only",
    "Yanxi only",
    "Uses marked",
)


class Result(NamedTuple):
    row: tuple
    differences: list[str]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(base.name for base in CODE_BASES))
    parser.add_argument("--work", type=Path, default=Path.home() / ".cache" / "yanxi-agreement")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - {base.name for base in CODE_BASES}:
        parser.error(f"no code base {', '.join(sorted(unknown))}")
    print(_row(_HEADINGS), _row(["---"] * len(_HEADINGS)), sep="\n", flush=True)
    notes, unexplained = [], 0
    for base in CODE_BASES:
        if base.name in arguments.names or not arguments.names:
            with tempfile.TemporaryDirectory() as scratch:
                result = compare(base, arguments.work.resolve(), Path(scratch).resolve())
            print(_row(result.row), flush=True)
            for difference in result.differences:
                reasons = (why for glob, why in base.explained.items() if fnmatchcase(difference, glob))
                reason = next(reasons, None)
                unexplained += reason is None
                notes.append(f"{base.name}: {difference}: {reason or 'UNEXPLAINED'}")
    print("", *notes, f"{len(notes)} differences, {unexplained} unexplained", sep="\n")
    return 1 if unexplained else 0


def compare(base, work, scratch):
    root = scratch / base.name
    check_out(base, work, root)
    # Under CI a command runs in its own process, so no daemon is left behind.
    environment = dict(os.environ, CI="1", YANXI_HOME=str(scratch / "home"))

    def yanxi(command):
        return json.loads(
            run(*YANXI, command, "--format", "json", cwd=root, env=environment, statuses=(0, 1))
        )

    contracts = {os.path.dirname(path): contract for path, contract in yanxi("init")["contracts"].items()}
    errors = [found for found in yanxi("check")["diagnostics"] if found["severity"] == "error"]
    ours = {
        (contract["name"], other) for contract in contracts.values() for other in contract["dependencies"]
    }
    theirs = _module_edges(peer_imports(base, work, root), contracts)
    uses = {
        (name, *place) for name, places in rename_functions(base.language, root).items() for place in places
    }
    marked = {
        (found["data"]["name"], found["path"], found["line"])
        for found in yanxi("check")["diagnostics"]
        if found["code"] == "symbol-missing"
    }
    differences = [
        *(f"error {found['path']}:{found['line']} {found['message']}" for found in errors),
        *(f"peer only {user} -> {used}" for user, used in sorted(theirs - ours)),
        *(f"yanxi only {user} -> {used}" for user, used in sorted(ours - theirs)),
        *(f"unmarked {name} {path}:{line}" for name, path, line in sorted(uses - marked)),
        *([] if uses and theirs else ["nothing to compare"]),
    ]
    counts = len(contracts), len(errors), len(ours & theirs), len(theirs - ours), len(ours - theirs)
    row = base.name, PEER_NAMES[base.language], *counts, f"{len(uses & marked)} of {len(uses)}"
    return Result(row, differences)


def _module_edges(imports, contracts):
    """A peer's imports as edges between the modules that `init` chose. Test files make none."""

    def module_of(path):
        folders = ("/".join(folder.parts) for folder in (Path(path), *Path(path).parents))
        return next((contracts[folder]["name"] for folder in folders if folder in contracts), None)

    edges = {
        (module_of(user), module_of(used))
        for user, used in imports
        if not _TEST_FILE.fullmatch(os.path.basename(user))
    }
    return {(user, used) for user, used in edges if user and used and user != used}


def _row(cells):
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    sys.exit(main())
