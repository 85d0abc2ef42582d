"""The commands that keep running."""

import json
import signal

import pytest

from tests.support.commands import running
from tests.support.processes import wait_for, yanxi

EXTRA = "source/modules/stock/extra.py"


@pytest.mark.parametrize("options", [(), ("--no-daemon",)])
def test_piped_watch_prints_what_is_new_and_what_is_fixed(shop, options):
    with running("watch", *options, cwd=shop.root) as watch:
        watch.expect("6 modules: no findings")
        wait_for((shop.root / "AIexplain/modules/stock/stock.md").exists)
        shop.put(EXTRA, "from .stock import relase\n")
        watch.expect(f"error {EXTRA}:1 symbol-missing")
        (shop.root / EXTRA).unlink()
        watch.expect(f"fixed {EXTRA}:1 symbol-missing")
        assert "\x1b" not in watch.output


def test_watch_as_json_prints_a_report_a_line(shop):
    with running("watch", "--format", "json", cwd=shop.root) as watch:
        watch.expect("modules")
        shop.put(EXTRA, "from .stock import relase\n")
        watch.expect("relase")
        reports = [json.loads(line) for line in watch.output.split("\n")]
    assert [len(report["diagnostics"]) for report in reports] == [0, 1]


def test_a_watch_that_ends_lets_go_of_the_project(shop):
    def is_held():
        return json.loads(shop.run("status", "--format", "json").stdout)["projects"][0]["held"]

    with running("watch", cwd=shop.root) as watch:
        watch.expect("6 modules")
        assert is_held()
        watch.process.send_signal(signal.SIGTERM)
        wait_for(lambda: not is_held())


def test_watch_says_when_its_folder_goes(shop, tmp_path):
    # Windows lets nobody move a process's working folder.
    with running("watch", "-C", shop.root, cwd=tmp_path) as watch:
        watch.expect("6 modules")
        wait_for((shop.root / "AIexplain/project-architecture.md").exists)
        shop.root.rename(tmp_path / "moved")
        assert watch.status() == 2 and "has been moved or deleted" in watch.output


def test_the_demo_does_what_its_advice_says(tmp_path):
    (tmp_path / "yanxi-demo").mkdir()
    with running("demo", cwd=tmp_path) as demo:
        demo.expect("6 modules: no findings")
        demo.expect("Rename `reserve`")
        stock = tmp_path / "yanxi-demo-2/source/modules/stock/stock.py"
        stock.write_text(stock.read_text().replace("def reserve", "def reserve_goods"))
        demo.expect("renamed to `reserve_goods`")
        stock.write_text("from source.modules.mailer.mailer import send\n" + stock.read_text())
        demo.expect("dependency-undeclared")


def test_the_demo_overwrites_nothing(shop, tmp_path):
    before = shop.snapshot()
    done = yanxi("demo", "project", "--no-daemon", cwd=tmp_path)
    assert done.returncode == 2 and "is not an empty folder" in done.stderr
    assert shop.snapshot() == before
