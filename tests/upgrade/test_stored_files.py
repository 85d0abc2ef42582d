"""What commit ce35c5d stored for its users opens whole in today's code.

That commit's own commands wrote `written_by_ce35c5d/`: `memory-init`, `create`, `save-lang-template`, `sync`,
`memory-write`, `validate`, `diagram` and `trust`. Only the two Python files and the diagram were edited. In
the diagram, `orders` was moved, `stock` was recoloured and a note was added; then `diagram` ran again.
Never regenerate these files with newer code.
"""

import json
import os
import shutil
from hashlib import sha256
from pathlib import Path
from xml.etree import ElementTree

import pytest

from yanxi.workspace.home.trusted_projects import trusted_environment

STORED = Path(__file__).with_name("written_by_ce35c5d")
DIAGRAM = "docs/modules.drawio"


@pytest.fixture
def old_project(project, private_home):
    shutil.copytree(STORED / "project", project.root, dirs_exist_ok=True)
    shutil.copytree(STORED / "home", private_home, dirs_exist_ok=True)
    return project


def test_it_has_no_findings_and_reading_it_changes_no_file(old_project):
    before = old_project.snapshot()
    result = old_project.run("--no-daemon", "check")
    assert result.returncode == 0
    assert "3 modules: no findings" in result.stdout
    assert "for 3 of 3 modules" in result.stdout
    assert old_project.snapshot() == before


def test_the_contracts_need_no_sync(old_project):
    before = old_project.snapshot()
    result = old_project.run("--no-daemon", "sync", "--dependencies")
    assert result.returncode == 0
    assert old_project.snapshot() == before


def test_the_contracts_are_enforced(old_project):
    old_project.replace("source/modules/stock/stock.py", "def reserve", "def set_aside")
    paths = {diagnostic.path for diagnostic in old_project.diagnostics() if diagnostic.severity == "error"}
    assert {"source/modules/stock/module.json", "source/modules/orders/orders.py"} <= paths


def test_the_snapshot_is_the_baseline(old_project):
    path = "source/modules/stock/module.json"
    contract = json.loads(old_project.read(path))
    contract["interface"]["entries"]["handler"]["input_schema"]["required"] = ["sku"]
    old_project.put(path, json.dumps(contract))
    messages = [diagnostic.message for diagnostic in old_project.diagnostics()]
    assert any("a valid input is now refused" in message for message in messages), messages


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("oversold", "Orders reserve stock before payment"),
        ("stocktake", "The stock count goes stale"),
        ("cents", "Prices are whole cents"),
        ("refused connection", "Retry a refused connection only once"),
    ],
)
def test_memory_is_searched(old_project, query, text):
    assert text in old_project.call("module_search", query=query, mode="bm25")


def test_a_new_decision_follows_the_stored_one(old_project):
    path = "project-memory/architecture-decisions.md"
    before = old_project.read(path)
    assert "ADR-002" in old_project.call("memory_write", kind="adr", content="Labels are printed nightly.")
    assert old_project.read(path).startswith(before)


def test_the_template_reads_and_creates_modules(old_project):
    old_project.call(
        "module_create", name="badges", language="perl", description="Prints name badges for the staff."
    )
    assert "sub handler" in old_project.read("source/modules/badges/badges.pm")
    assert not old_project.diagnostics()

    old_project.replace("source/modules/labels/labels.pm", "sub handler", "sub renamed")
    assert "source/modules/labels/module.json" in {finding.path for finding in old_project.diagnostics()}


def test_the_diagram_keeps_its_edits_when_a_module_is_added(old_project):
    old_project.call("module_create", name="returns")
    old_project.call("module_diagram", path=DIAGRAM)

    diagram = ElementTree.fromstring(old_project.read(DIAGRAM))
    cells = {cell.get("id"): cell for cell in diagram.find(".//root")}
    assert "yanxi:node:returns" in cells
    moved = cells["yanxi:node:orders"].find(".//mxGeometry")
    assert (moved.get("x"), moved.get("y")) == ("620", "160")
    assert "fillColor=#ffcc00" in cells["yanxi:node:stock"].find("mxCell").get("style")
    assert cells["note"].get("value") == "Ask the warehouse first"
    assert cells["yanxi:edge:stock:Postgres"].get("label") == "SQL"


def test_the_project_is_still_trusted(old_project, private_home):
    assert trusted_environment(old_project.root) is None
    # The record's folder is named for the project's path, and the record must be newer than the project.
    state_folder = private_home / "projects" / sha256(os.fsencode(old_project.root)).hexdigest()[:24]
    state_folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(STORED / "trust.json", state_folder / "trust.json")

    recorded = json.loads((STORED / "trust.json").read_text())
    assert recorded["LANG"] == "C.UTF-8"
    assert trusted_environment(old_project.root) == recorded
    # The first read rewrites the record in today's format.
    assert trusted_environment(old_project.root) == recorded
