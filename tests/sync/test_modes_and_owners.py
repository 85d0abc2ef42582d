"""A written file has the mode and owner that it had, or that the client would have given it."""

import os
import stat
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.agent import agent
from tests.support.editor import editor
from tests.support.processes import wait_for
from yanxi.workspace.writing.writes import Transaction

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no umask, modes or owner ids")

STOCK, STOCK_CONTRACT = "source/modules/stock/stock.py", "source/modules/stock/module.json"
CARD = "AIexplain/modules/stock/stock.md"


@contextmanager
def umask(mask):
    former = os.umask(mask)
    try:
        yield
    finally:
        os.umask(former)


def modes(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.rglob("*"))}


@pytest.mark.parametrize(("of_daemon", "of_client"), [(0o022, 0o077), (0o077, 0o002)], ids=oct)
def test_new_files_and_folders_follow_the_clients_umask(shop, of_daemon, of_client):
    with umask(of_daemon):
        assert shop.run("check").returncode == 0
    with umask(of_client):
        assert shop.run("create", "by_command").returncode == 0
        with agent(shop.root) as helper:
            helper.call("module_create", name="by_agent")
    for name in ("by_command", "by_agent"):
        assert modes(shop.root / "source/modules" / name) == {0o777 & ~of_client, 0o666 & ~of_client}


@pytest.mark.parametrize("holder", ["start", "agent", "editor"])
def test_cards_follow_the_umask_of_the_client_that_holds_the_project(shop, holder):
    with umask(0o022):
        assert shop.run("check").returncode == 0
    with umask(0o077), ExitStack() as clients:
        if holder == "start":
            shop.run("start")
        elif holder == "agent":
            clients.enter_context(agent(shop.root)).call("diagnostics")
        else:
            clients.enter_context(editor(shop.root))
        wait_for(lambda: (shop.root / CARD).exists() and not list(shop.root.rglob("*.yanxi-tmp")))
    assert modes(shop.root / "AIexplain") == {0o700, 0o600}


@pytest.mark.parametrize("mode", [0o600, 0o400, 0o750], ids=oct)
def test_a_copy_in_the_trash_has_the_mode_of_its_original(project, mode):
    project.put("private.json", "{}")
    (project.root / "private.json").chmod(mode)
    transaction = Transaction(project.root)
    copy = transaction.copy_to_trash("private.json")
    transaction.commit()
    assert modes(project.root / copy) == {mode}


def test_what_root_writes_in_a_users_project_is_the_users(shop):
    if os.geteuid() != 0:
        pytest.skip("only root can give a file away")
    shop.put(STOCK, shop.read(STOCK) + "\n\ndef count(): ...\n")
    for path in (shop.root, *shop.root.rglob("*")):
        os.chown(path, 1234, 5678)
    shop.call("module_sync", module="stock")
    shop.call("module_create", name="extra")
    assert '"count"' in shop.read(STOCK_CONTRACT)
    assert {(path.stat().st_uid, path.stat().st_gid) for path in shop.root.rglob("*")} == {(1234, 5678)}
