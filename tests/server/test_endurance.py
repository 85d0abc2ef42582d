"""The short form of `tests.bench.endurance`, and messages that no client should send."""

import contextlib
import json
import shutil
import socket
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import yanxi
import yanxi_lsp
from tests.bench.endurance import CACHE_DAMAGE, random_history, steady_use
from tests.support.agent import agent
from tests.support.processes import daemons
from tests.support.projects import Project
from yanxi.server import wire

STOCK = "source/modules/stock/stock.py"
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


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_resources_stay_flat_and_an_idle_daemon_never_wakes(project, private_home):
    steady_use(project, private_home, saves=200, reconnections=20, idle_seconds=1)


@pytest.mark.parametrize("damage", CACHE_DAMAGE)
def test_a_cache_that_is_damaged_under_a_running_daemon_changes_no_answer(shop, private_home, damage):
    shop.replace(STOCK, "def reserve", "def hold")
    expected = shop.run("check").stdout
    assert "symbol-missing" in expected
    CACHE_DAMAGE[damage](*private_home.glob("cache/facts-*.sqlite"))
    # A second project has the same content, and so asks the cache for all of it.
    twin = Project(shutil.copytree(shop.root, shop.root.with_name("twin")))
    assert twin.run("check").stdout == expected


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


def test_an_upgrade_gets_its_own_daemon_and_stop_ends_both(shop, private_home, tmp_path):
    for package in (yanxi, yanxi_lsp):
        shutil.copytree(package.__path__[0], tmp_path / "site" / package.__name__)
    installed = {"env": {"PYTHONPATH": str(tmp_path / "site")}}
    assert "no findings" in shop.run("check", **installed).stdout
    tally = tmp_path / "site/yanxi/model/findings.py"
    tally.write_text(tally.read_text("utf-8").replace("no findings", "all is well"), "utf-8")
    assert "all is well" in shop.run("check", **installed).stdout
    assert len(daemons(private_home)) == 2
    assert shop.run("stop", **installed).stdout == "Stopped 2 daemons.\n"
