"""The short form of `tests.bench.endurance`, and messages that no client should send."""

import contextlib
import json
import shutil
import socket

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import yanxi
import yanxi_lsp
from tests.bench.endurance import random_history, steady_use
from tests.support.agent import agent
from tests.support.processes import daemons
from yanxi.model.contract import Contract
from yanxi.model.json_document import Document, read_json
from yanxi.model.reading import read_model
from yanxi.server import wire

KEYS = st.sampled_from(
    ["name", "version", "status", "interface", "entries", "kind", "folder", "arguments"]
) | st.text(max_size=5)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from(["command", "mcp", "1.0.0"])
    | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=15,
)
SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def test_a_random_history_with_a_kill(project, private_home):
    random_history(project, private_home, operations=300, seed=7, kills=1)


def test_resources_stay_flat(project, private_home):
    before, after = steady_use(project, private_home, saves=200, reconnections=20)
    assert after["watches"] == before["watches"]


def test_a_client_that_stops_reading_holds_up_nobody(shop, private_home):
    assert shop.run("check").returncode == 0
    with wire.dial(str(next(private_home.glob("daemons/*")))) as deaf, agent(shop.root) as helper:
        greeting = {"kind": "command", "folder": str(shop.root), "arguments": ["watch", "--format", "json"]}
        deaf.sendall(json.dumps(greeting).encode() + b"\n")
        for turn in range(20):
            shop.put(
                "loose.py",
                "".join(f"from source.modules.stock.stock import n{turn}x{n}\n" for n in range(200)),
            )
            assert f"`n{turn}x0`" in helper.call("diagnostics")


def test_no_greeting_harms_the_daemon(shop, private_home):
    assert shop.run("check").returncode == 0
    [daemon], folder = daemons(private_home), str(next(private_home.glob("daemons/*")))

    @SEEDED
    @given(st.binary() | VALUES.map(lambda value: json.dumps(value).encode()))
    def send(greeting):
        with wire.dial(folder) as connection, contextlib.suppress(ConnectionError):
            connection.sendall(greeting + b"\n")
            connection.shutdown(socket.SHUT_WR)
            while connection.recv(1 << 16):
                pass

    send()
    assert shop.run("check").returncode == 0
    assert daemons(private_home) == [daemon]


@SEEDED
@given(VALUES, st.sampled_from([None, 1, "\t"]), st.booleans())
def test_every_json_value_is_found_at_its_place(value, indent, ascii_only):
    text = json.dumps(value, indent=indent, ensure_ascii=ascii_only)
    document, lines = read_json(Document(text)), text.split("\n")
    for pointer, (_, span) in document.members.items():
        rows = lines[span.line - 1 : span.end_line]
        rows[-1] = rows[-1][: span.end_column - 1]
        expected = value
        for step in pointer:
            expected = expected[step]
        assert json.loads("\n".join(rows)[span.column - 1 :]) == expected
    reading = read_model(Contract, document)
    assert () in document.members and bool(reading.value) != bool(reading.problems)


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux's limits on another process")
def test_a_daemon_that_can_write_no_byte_still_answers_and_damages_nothing(shop, private_home):
    assert shop.run("check").returncode == 0
    daemons(private_home)[0].rlimit(psutil.RLIMIT_FSIZE, (0, 0))
    stock = "source/modules/stock/stock.py"
    shop.put(stock, shop.read(stock) + "\n\ndef count(): ...\n")
    before = shop.snapshot()
    assert "entry-undeclared" in shop.run("check").stdout
    for arguments in (["sync", "stock"], ["explain"], ["create", "extra"]):
        refused = shop.run(*arguments)
        assert (refused.returncode, "nothing was changed" in refused.stderr) == (2, True), refused.stderr
    assert shop.snapshot() == before


def test_an_upgrade_gets_its_own_daemon_and_stop_ends_both(shop, private_home, tmp_path):
    for package in (yanxi, yanxi_lsp):
        shutil.copytree(package.__path__[0], tmp_path / "site" / package.__name__)
    installed = {"env": {"PYTHONPATH": str(tmp_path / "site")}}
    assert "no findings" in shop.run("check", **installed).stdout
    tally = tmp_path / "site/yanxi/model/diagnostics.py"
    tally.write_text(tally.read_text("utf-8").replace("no findings", "all is well"), "utf-8")
    assert "all is well" in shop.run("check", **installed).stdout
    assert len(daemons(private_home)) == 2
    assert shop.run("stop", **installed).stdout == "Stopped 2 daemons.\n"
