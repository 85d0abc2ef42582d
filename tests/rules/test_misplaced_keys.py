"""A known key that stands where it has no effect is an error. Unknown keys are kept."""

import json

import pytest

from tests.support.projects import contract

ANY = {"input_schema": {"type": "object"}}
GUARDED = {"before": ["cart.pay"]}
ROUTE = {"path": "/pay"}


def put_cart(project, pay=None, interface=None, **keys):
    interface = {"entries": {"pay": ANY | (pay or {})}, **(interface or {})}
    project.put("source/modules/cart/module.json", contract("cart", interface=interface, **keys))
    project.put("source/modules/cart/cart.py", "def pay(request): return {}\n")


@pytest.mark.parametrize(
    ("keys", "key", "advice"),
    [
        ({"middleware": GUARDED}, "middleware", "in `interface` or in `interface.entries.*`"),
        ({"interface": {"middleware": {"pay": GUARDED}}}, "pay", "inside that entry"),
        ({"interface": {"middleware": {"pay": "cart.pay"}}}, "pay", "inside that entry"),
        ({"interface": {"before": ["cart.pay"]}}, "before", "in `interface.middleware`"),
        ({"pay": {"middleware": {"pre": ["cart.pay"]}}}, "pre", "takes `before` and `after`"),
        ({"pay": {"input_schema": {"private": True}}}, "private", "beside `input_schema`"),
        ({"private": True}, "private", "interface.entries.*"),
        ({"interface": {"private": True}}, "private", "in an entry"),
        ({"interface": {"dependencies": []}}, "dependencies", "at the top level"),
        ({"routes": {"pay": ROUTE}}, "routes", "in `transport.http`"),
        ({"transport": {"http": {"pay": ROUTE}}}, "pay", "in `transport.http.routes`"),
        (
            {"transport": {"http": {"routes": {"pay": ROUTE | {"middleware": GUARDED}}}}},
            "middleware",
            "interface",
        ),
        ({"side_effects": False}, "side_effects", "in `constraints`"),
        ({"auto_sync": False}, "auto_sync", "in .yanxi/project.json"),
    ],
)
def test_in_a_contract(project, keys, key, advice):
    put_cart(project, **keys)
    (finding,) = project.diagnostics()
    assert (finding.code, finding.severity) == ("contract-invalid", "error")
    assert finding.message.startswith(f"`{key}` has no effect here") and advice in finding.message
    assert f'"{key}"' in project.read(finding.path).splitlines()[finding.span.line - 1]
    assert project.call("module_wire").startswith("Nothing was wired")
    assert "1.0.0" in project.call("module_read", module="cart")


@pytest.mark.parametrize("pay", [{"middleware": ["cart.pay"]}, {"private": "yes"}])
def test_a_wrong_shape_in_an_entry(project, pay):
    put_cart(project, pay)
    assert [finding.code for finding in project.diagnostics()] == ["contract-invalid"]


def test_unknown_keys_labels_and_notes_are_kept(project):
    interface = {"middleware": {"$comment": "None yet."}, "uses": {}, "version": "2"}
    pay = {"name": "pay", "owner": "me", "input_schema": {"properties": {"private": {}}}}
    put_cart(project, pay, interface, express={"middleware": ["cors"]}, lifecycle={"description": "None."})
    assert project.diagnostics() == ()


def test_in_the_settings(project):
    put_cart(project)
    project.put(".yanxi/project.json", json.dumps({"middleware": GUARDED, "team": "shop"}))
    (finding,) = project.diagnostics()
    assert (finding.code, finding.severity) == ("config-invalid", "error")
    assert "a module's contract" in finding.message


def test_in_test_cases(project):
    put_cart(project)
    project.put("source/modules/cart/test_cases.json", '{"cases": [{"input": {}}], "expect_error": true}')
    assert "`expect_error` has no effect here" in project.call("module_validate", module="cart")
