"""A language with no entry in `handlers/support.py`. Go plays that part here."""

import json

import pytest

from tests.support.projects import contract
from yanxi.handlers.support import SUPPORT_BY_LANGUAGE
from yanxi.model.errors import UserError

STOCK = "source/modules/stock"
HANDLER = {"input_schema": {"type": "object"}}


@pytest.fixture
def shop(project, monkeypatch):
    monkeypatch.delitem(SUPPORT_BY_LANGUAGE, "go")
    project.put("go.mod", "module example.com/shop\n\ngo 1.21\n")
    project.put(f"{STOCK}/stock.go", "package stock\n\nfunc Count(input map[string]any) int { return 1 }\n")
    project.put(
        f"{STOCK}/module.json", contract("stock", language="go", interface={"entries": {"Count": HANDLER}})
    )
    project.put("legacy/legacy.go", "package legacy\n\nfunc Total() int { return 2 }\n")
    return project


def test_its_source_is_checked_and_its_contracts_are_synced(shop):
    shop.replace(f"{STOCK}/stock.go", "Count", "Counted")
    assert "entry-missing" in {finding.code for finding in shop.diagnostics()}
    shop.call("module_sync", module="stock")
    assert list(json.loads(shop.read(f"{STOCK}/module.json"))["interface"]["entries"]) == ["Counted"]


def test_a_folder_is_adopted_in_place(shop):
    assert "Yanxi does not support in go" in shop.call("module_adopt", dir="legacy")
    assert "Adopted legacy/" in shop.call("module_adopt_commit", module_name="legacy", source_dir="legacy")


def test_each_tool_that_needs_the_support_says_that_there_is_none(shop):
    assert "No go router: Yanxi cannot write one" in shop.call("module_wire")
    assert "no way to run `go` code" in shop.call("module_validate", module="stock")
    with pytest.raises(UserError, match="reads go but cannot write it"):
        shop.call("module_create", name="orders", language="go")
