"""Severities, `type_only_imports` and ignore comments."""

import json

import pytest

from tests.support.projects import contract

SETTINGS = ".yanxi/project.json"
SOURCES = {
    "python": ("py", "class Item: ...", "from source.modules.stock.stock import Item  #"),
    "go": ("go", "package stock", 'package shop; import _ "x/source/modules/stock"  //'),
    "typescript": ("ts", "export class Item {}", 'import { Item } from "../stock/stock";  //'),
    "javascript": ("js", "exports.Item = 1;", 'const { Item } = require("../stock/stock");  //'),
}
TYPE_ONLY = {
    "python": "import typing\nif typing.TYPE_CHECKING:\n    from source.modules.stock.stock import Item",
    "typescript": 'import type { Item } from "../stock/stock";',
}


def shop_importing_stock(project, language, source=None, comment=""):
    extension, offered, importing = SOURCES[language]
    for name, text in (("stock", offered), ("shop", source or f"{importing} {comment}")):
        project.put(f"source/modules/{name}/module.json", contract(name, language=language))
        project.put(f"source/modules/{name}/{name}.{extension}", text + "\n")


def verdict(project):
    return [(each.code, each.severity) for each in project.diagnostics()]


def test_a_severity_takes_effect_at_once(project):
    shop_importing_stock(project, "python")
    for severity in ("warning", "info", "off", "error"):
        project.put(SETTINGS, json.dumps({"rules": {"dependency-undeclared": severity}}))
        assert verdict(project) == [("dependency-undeclared", severity)] * (severity != "off")


def test_a_severity_decides_the_exit_status(project):
    shop_importing_stock(project, "python")
    assert project.run("check", "--no-daemon").returncode == 1
    project.put(SETTINGS, json.dumps({"rules": {"dependency-undeclared": "warning"}}))
    assert project.run("check", "--no-daemon").returncode == 0
    assert project.run("check", "--no-daemon", "--fail-on", "warning").returncode == 1


@pytest.mark.parametrize("rules", [{"dependency-undeclared": "of"}, {"dependancy-undeclared": "off"}])
def test_a_slip_in_the_severities_hides_nothing(project, rules):
    shop_importing_stock(project, "python")
    project.put(SETTINGS, json.dumps({"rules": rules}))
    assert verdict(project) == [("config-invalid", "error"), ("dependency-undeclared", "error")]


@pytest.mark.parametrize("language", TYPE_ONLY)
def test_type_only_imports(project, language):
    shop_importing_stock(project, language, TYPE_ONLY[language])
    assert verdict(project) == [("dependency-undeclared", "error")]
    project.put(SETTINGS, json.dumps({"type_only_imports": "ignore"}))
    assert not verdict(project)
    shop_importing_stock(project, language, TYPE_ONLY[language].replace("Item", "Gone"))
    assert verdict(project) == [("symbol-missing", "error")]
    shop_importing_stock(project, language)
    assert verdict(project) == [("dependency-undeclared", "error")]


@pytest.mark.parametrize("language", SOURCES)
def test_ignore_comments(project, language):
    shop_importing_stock(project, language, comment="yanxi: ignore[dependency-undeclared]")
    assert not verdict(project)
    shop_importing_stock(project, language, comment="yanxi: ignore[side-effect, dependency-undeclared]")
    assert verdict(project) == [("ignore-unused", "info")]
    shop_importing_stock(
        project,
        language,
        comment="\n" + SOURCES[language][2].split()[-1] + " yanxi: ignore[dependency-undeclared]",
    )
    assert verdict(project) == [("dependency-undeclared", "error"), ("ignore-unused", "info")]


def test_an_ignore_in_a_string_is_no_comment(project):
    line = 'import source.modules.stock.stock; note = "# yanxi: ignore[dependency-undeclared]"'
    shop_importing_stock(project, "python", line)
    assert verdict(project) == [("dependency-undeclared", "error")]
