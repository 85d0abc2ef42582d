"""An edit redoes little, and any history of edits ends where a cold run does."""

import json
import random
import shutil

import pytest

from tests.support.projects import Project, contract
from yanxi.knowledge.cards import pages
from yanxi.rules.findings import all_diagnostics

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


MODULES = ["alpha", "beta", "gamma", "delta"]
FILES = ["one.py", "two.py", "__init__.py", "deep/one.py", "deep/er/two.py", "test_it.py"]
NAMES = ["load", "save", "Store"]


def random_source(chance):
    def line():
        other = f"pkg.{chance.choice(MODULES)}" + chance.choice(["", ".one", ".two", ".deep.one"])
        name = chance.choice(NAMES)
        common = [
            f"def {name}():\n    return 1",
            f"from {other} import {name}",
            f"import {other}\n{other}.{name}()",
        ]
        return chance.choice(
            [*common * 4, f"from {other} import *", f"from .two import {name}", f"{name}()", "def (:"]
        )

    return "\n".join(line() for _ in range(chance.randint(0, 4))) + "\n"


def random_step(project, chance):
    def some_folder():
        return project.root / "pkg" / chance.choice(MODULES) / chance.choice(["", "", "deep", "deep/er"])

    def some_file():
        return f"pkg/{chance.choice(MODULES)}/{chance.choice(FILES)}"

    module, roll = chance.choice(MODULES), chance.random()
    if roll < 0.45:
        project.put(some_file(), random_source(chance))
    elif roll < 0.6:
        interface = chance.choice([{}, {"entries": {chance.choice(NAMES): {}}}, {"public": ["one.*"]}])
        text = contract(module, dependencies=chance.sample(MODULES, 2), interface=interface)
        project.put(f"pkg/{module}/module.json", chance.choice([text] * 5 + [text[:30]]))
    elif roll < 0.68:
        (project.root / some_file()).unlink(missing_ok=True)
    elif roll < 0.76:
        project.put("draft.tmp", random_source(chance))
        (target := project.root / some_file()).parent.mkdir(parents=True, exist_ok=True)
        (project.root / "draft.tmp").replace(target)
    elif roll < 0.88:
        old, new = chance.sample([some_folder(), some_folder(), project.root.parent / "outside"], 2)
        if old.exists() and not new.exists() and new.parent.exists() and old not in new.parents:
            old.rename(new)
    elif roll < 0.91:
        shutil.rmtree(some_folder(), ignore_errors=True)
    elif roll < 0.95:
        project.put(
            chance.choice([".gitignore", "pkg/.gitignore"]),
            chance.choice(["", "deep/\n", "two.py\n", "beta\n"]),
        )
    else:
        settings = {
            "modules": chance.choice([["pkg/*"], ["pkg", "pkg/*"], ["pkg/*", "pkg/*/deep"]]),
            "exclude": chance.choice([[], ["er/"]]),
            "layers": chance.choice([[], [["a*"], ["b*"]]]),
        }
        project.put(".yanxi/project.json", json.dumps(settings))


def start(project):
    project.put(".yanxi/project.json", '{"modules": ["pkg/*"], "auto_sync": false}')
    project.put("pkg/__init__.py", "")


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
