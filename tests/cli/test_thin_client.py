import json
import os
import socket
import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.processes import YANXI
from yanxi.server import wire

TEXT = st.text(st.characters(exclude_categories=["Cs"]) | st.just("\udce9"))


@settings(derandomize=True, deadline=None)
@given(TEXT, st.lists(TEXT), st.integers(), st.booleans())
def test_a_greeting_is_one_line_of_json(folder, arguments, columns, read_only):
    details = {"arguments": arguments, "columns": columns, "read_only": read_only}
    line = wire.greeting("command", folder, **details)
    assert line.isascii() and line.count(b"\n") == 1
    of_process = {"environment": os.environ, "umask": wire.umask()}
    assert json.loads(line) == {"kind": "command", "folder": folder, **of_process, **details}


def test_a_frame_that_is_cut_short_is_no_frame():
    whole = wire.frame(wire.OUTPUT, "模块")
    for length in range(len(whole)):
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                theirs.sendall(whole + wire.frame(wire.COMMITTED, "") + whole[:length])
            frames = [wire.next_frame(ours) for _ in range(3)]
        assert frames == [(wire.OUTPUT, "模块"), (wire.COMMITTED, ""), None]


def test_a_command_imports_nothing_slow(shop):
    assert shop.run("start").returncode == 0
    script = (
        "import sys; before = set(sys.modules); from yanxi.cli.main import main; main();"
        "print(*set(sys.modules) - before, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "check"], cwd=shop.root, capture_output=True, text=True
    )
    imported = set(done.stderr.split())
    assert "6 modules" in done.stdout and "yanxi.cli.main" in imported
    assert imported.isdisjoint({"collections", "enum", "json", "pathlib", "re", "socket", "typing"})


def test_output_may_be_thrown_away(shop):
    with open(os.devnull, "wb") as nowhere:
        assert (
            subprocess.run([*YANXI, "check"], cwd=shop.root, stdout=nowhere, stderr=nowhere).returncode == 0
        )
