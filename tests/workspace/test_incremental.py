"""An edit redoes little, and any history of edits ends where a cold run does."""

import json
import random

import pytest

from tests.bench.generated import source
from tests.support.projects import Project
from tests.support.random_edits import random_step, start
from yanxi.knowledge.cards import pages
from yanxi.languages.python.language import PYTHON
from yanxi.rules.verdict import all_diagnostics
from yanxi.semantics import inputs, names

STOCK = "source/modules/stock/stock.py"


@pytest.fixture
def live_shop(shop):
    live = Project(shop.root, live=True)
    yield live
    live.close()


def computed_after(project, edit):
    project.diagnostics()
    workspace, computed = project.workspace, []
    with workspace.fresh() as db:
        before = workspace.loader.files_read
        db.on_compute = lambda name, arguments: computed.append((name, arguments))
        edit()
    project.diagnostics()
    return workspace.loader.files_read - before, computed


def test_editing_a_body_reads_one_file_and_checks_no_other_module(live_shop):
    edit = lambda: live_shop.replace(STOCK, "    _ON_HAND[sku] -=", "    print(sku)\n    _ON_HAND[sku] -=")  # noqa: E731
    files_read, computed = computed_after(live_shop, edit)
    assert files_read == 1
    assert [arguments for name, arguments in computed if name == "check_file"] == [(STOCK,)]
    assert {arguments for name, arguments in computed if name == "check_subject"} <= {
        ("source/modules/stock",)
    }


def test_a_new_function_rechecks_no_importer(live_shop):
    _, computed = computed_after(
        live_shop, lambda: live_shop.put(STOCK, live_shop.read(STOCK) + "def _new(): ...\n")
    )
    assert [arguments for name, arguments in computed if name == "check_file"] == [(STOCK,)]


def test_a_long_file_is_parsed_whole_only_while_it_is_broken(shop, monkeypatch):
    """That holds for its first save too, and for the one that mends it."""
    text = source("python", 3000).replace("from source.modules.base import base", "import base")
    shop.put("source/modules/stock/long.py", text)
    live, lines_read, extract = Project(shop.root, live=True), [], PYTHON.extract
    live.diagnostics()
    monkeypatch.setattr(
        PYTHON, "extract", lambda t, kind: lines_read.append(t.count("\n")) or extract(t, kind)
    )

    def lines_read_for(new):
        lines_read.clear()
        live.put("source/modules/stock/long.py", text.replace("* 7\n", new))
        with live.workspace.fresh() as db:
            assert inputs.facts(db, "source/modules/stock/long.py") == extract(
                text.replace("* 7\n", new), ".py"
            )
        return sum(lines_read)

    assert 0 < lines_read_for("* base.first\n") < 50
    assert lines_read_for("* base.(\n") > 3000
    assert 0 < lines_read_for("* base.mended()\n\n") < 50
    live.close()


def test_one_more_name_in_a_long_file_resolves_few_of_the_others(live_shop, monkeypatch):
    text = live_shop.read(STOCK) + "".join(f"def _f{n}():\n    return _f{n + 1}\n" for n in range(400))
    live_shop.put(STOCK, text)
    live_shop.diagnostics()
    resolved, resolve = [], names.resolve
    monkeypatch.setattr(names, "resolve", lambda *asked: resolved.append(asked[-1]) or resolve(*asked))
    live_shop.put(STOCK, text.replace("return _f7\n", "return _f7, _f0\n"))
    live_shop.diagnostics()
    assert "_f0" in resolved
    assert len(resolved) < 150


def test_saving_the_same_bytes_computes_nothing(live_shop):
    assert computed_after(live_shop, lambda: live_shop.put(STOCK, live_shop.read(STOCK)))[1] == []


def test_a_restart_parses_only_what_changed(shop, private_home):
    def parsed_by_a_new_workspace():
        again = Project(shop.root)
        found = again.diagnostics()
        count = again.workspace.loader.files_parsed
        again.close()
        return count, found

    assert parsed_by_a_new_workspace() == (6, ())
    shop.replace(STOCK, "def reserve", "def hold")
    count, found = parsed_by_a_new_workspace()
    assert count == 1 and found
    [cache] = private_home.glob("cache/facts-*")
    cache.write_bytes(cache.read_bytes().replace(b"hold", b"mold"))
    assert parsed_by_a_new_workspace() == (1, found)
    cache.write_bytes(b"rubbish" * 1000)
    assert parsed_by_a_new_workspace() == (6, found)


def state_of(project):
    with project.workspace.fresh() as db:
        return all_diagnostics(db), {path: pages(db, path) for path in pages.groups(db)}


@pytest.mark.parametrize("seed", range(4))
def test_any_history_equals_a_cold_run(tmp_path, seed):
    live, chance = Project(tmp_path / "project", live=True), random.Random(seed)
    start(live)
    try:
        for _ in range(40):
            for _ in range(chance.randint(1, 6)):
                random_step(live, chance)
            cold = Project(live.root)
            assert state_of(live) == state_of(cold)
            assert "internal-error" not in {found.code for found in cold.diagnostics()}
            cold.close()
    finally:
        live.close()


def test_a_real_daemon_equals_a_cold_run(project):
    chance = random.Random(99)
    start(project)
    for _ in range(5):
        for _ in range(30):
            random_step(project, chance)
        warm, cold = (project.run("check", "--format", "json", *more) for more in ([], ["--no-daemon"]))
        assert (warm.returncode, warm.stdout) == (cold.returncode, cold.stdout)
    assert json.loads(warm.stdout)["diagnostics"]
