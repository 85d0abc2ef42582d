"""Middleware, `calls` and `uses` make dependents, with no import and no entry in `dependencies`."""

import pytest

from tests.support.projects import contract

ANY = {"input_schema": {"type": "object"}}
GUARD = {"entries": {"check": {}}, "provides": {"Gate": {"methods": ["check"]}}}
WAYS = {
    "middleware": {"middleware": {"before": ["guard.check"]}},
    "entry middleware": {"entries": {"pay": {**ANY, "middleware": {"after": ["guard.check"]}}}},
    "calls": {"calls": {"guard": {"check": {}}}},
    "uses": {"uses": {"guard.Gate": {"methods": ["check"]}}},
}


@pytest.fixture(params=WAYS)
def shop(project, request):
    project.put("source/modules/guard/module.json", contract("guard", interface=GUARD))
    project.put("source/modules/guard/guard.py", "def check(request): return {}\n")
    interface = {"entries": {"pay": ANY}, **WAYS[request.param]}
    project.put("source/modules/cart/module.json", contract("cart", interface=interface))
    project.put("source/modules/cart/cart.py", "def pay(request): return {}\n")
    return project


@pytest.mark.parametrize(("status", "severity"), [("deprecated", "warning"), ("archived", "error")])
def test_deprecating_names_and_marks_the_user(shop, status, severity):
    assert "Dependents: cart." in shop.call(
        "module_deprecate", module="guard", new_status=status, reason="Old."
    )
    (finding,) = [finding for finding in shop.diagnostics() if finding.code == "dependency-deprecated"]
    assert (finding.path, finding.severity) == ("source/modules/cart/module.json", severity)


def test_every_view_shows_the_user(shop):
    assert "Dependents: cart" in shop.call("module_read", module="guard").replace("`", "")
    assert "Dependencies: guard" in shop.call("module_read", module="cart").replace("`", "")
    assert "1 dependent" in shop.call("module_report")
    assert "1 dependency" in shop.call("module_diagram", format="mermaid")
    assert "modules: cart" in shop.call("code_graph", symbol="check", relation="impact")
    assert "`uses` of: cart" in shop.call("code_graph", symbol="check", relation="callers")


def test_a_breaking_change_is_marked_in_the_user(shop):
    shop.git("init")
    shop.git("add", ".")
    shop.git("commit", "-m", "Start")
    shop.put("source/modules/guard/module.json", contract("guard", interface={"entries": {}}))
    marked = [finding.path for finding in shop.diagnostics() if finding.code == "downstream-break"]
    assert marked == ["source/modules/cart/module.json"]


def test_a_review_packet_names_the_user_among_the_callers_affected(shop):
    shop.git("init")
    shop.git("add", ".")
    shop.git("commit", "-m", "Start")
    shop.put("source/modules/guard/guard.py", "def check(request): return False\n")
    shop.call("review_packet")
    assert "`calls` or `uses` of `cart`" in shop.read(".yanxi/review/packet.md")
