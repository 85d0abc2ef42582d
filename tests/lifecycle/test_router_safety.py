"""A router is never left less guarded than the contracts say, without a finding or a word from `wire`."""

import json

import pytest

from tests.support.projects import contract
from tests.support.routers import EXTENSIONS, PERL_TEMPLATE, Router
from tests.support.shops import echoing_source

ANY = {"input_schema": {"type": "object"}}
GUARDED = {"before": ["guard.check"]}
ROUTES = {"http": {"routes": {"pay": {"path": "/pay"}}}}
ROUTER = "source/main/main.py"
TEMPLATE = ".yanxi/lang-templates/perl.json"


def put_module(project, name, entries, language="python", middleware=None, **keys):
    interface = {"entries": entries, "middleware": middleware}
    project.put(
        f"source/modules/{name}/module.json", contract(name, language=language, interface=interface, **keys)
    )
    path = f"source/modules/{name}/{name}{EXTENSIONS[language]}"
    project.put(path, echoing_source(language, name, entries))


def wired(project, language="python"):
    project.put("package.json", '{"type": "module"}')
    project.put(TEMPLATE, PERL_TEMPLATE)
    put_module(project, "guard", {"check": {}}, language)
    put_module(project, "cart", {"pay": ANY, "show": ANY}, language)
    project.call("module_wire")
    assert stale(project) == []


def stale(project):
    return [finding for finding in project.diagnostics() if finding.code == "router-stale"]


@pytest.mark.parametrize("language", EXTENSIONS)
def test_middleware_added_after_wiring_is_an_error_until_the_next_wiring(project, language):
    wired(project, language)
    put_module(project, "cart", {"pay": ANY, "show": ANY}, language, GUARDED)
    (finding,) = stale(project)
    assert (finding.path, finding.severity) == (f"source/main/main{EXTENSIONS[language]}", "error")
    assert "`cart`" in finding.message and finding.related[0].path == "source/modules/cart/module.json"
    project.call("module_wire")
    assert stale(project) == []


@pytest.mark.parametrize("pattern", ["main.py", "/source/main/"])
def test_a_router_that_git_ignores_is_checked_and_nothing_ignored_is_quoted(project, pattern):
    project.git("init")
    project.put(".gitignore", f"{pattern}\nlocal.py\n")
    project.put("source/main/local.py", "LARGEST_BODY = 1\n")
    wired(project)
    put_module(project, "cart", {"pay": ANY, "show": ANY}, middleware=GUARDED)
    assert [finding.path for finding in stale(project)] == [ROUTER]
    assert "source/main" not in project.call("module_search_loose", query="largest_body")


@pytest.mark.parametrize(
    ("pay", "keys"),
    [
        ({**ANY, "private": True}, {}),
        ({**ANY, "middleware": GUARDED}, {}),
        ({"input_schema": {"type": "object", "required": ["amount"]}}, {}),
        ({}, {}),
        (ANY, {"transport": ROUTES}),
        (ANY, {"status": "archived"}),
        (ANY, {"lifecycle": {"setup": "show"}}),
        (ANY, {"middleware": {"before": ["nowhere.check"]}}),
    ],
)
def test_each_change_to_what_is_served_makes_the_router_stale(project, pay, keys):
    wired(project)
    put_module(project, "cart", {"pay": pay, "show": ANY}, **keys)
    assert [finding.data["modules"] for finding in stale(project)] == [["cart"]]
    put_module(project, "cart", {"pay": ANY, "show": ANY})
    assert stale(project) == []


def test_a_schema_file_a_moved_function_and_the_order_of_hooks_count(project):
    project.put("source/modules/cart/pay.json", '{"properties": {"a": {"const": 1}}}')
    entries = {"pay": {"input_schema": {"$ref": "pay.json"}}, "start": {}}
    put_module(project, "cart", entries, lifecycle={"setup": "start"})
    put_module(project, "store", {"keep": ANY, "start": {}}, lifecycle={"setup": "start"})
    changes = [
        lambda: project.replace("source/modules/cart/pay.json", "1", "true"),
        lambda: put_module(project, "cart", entries, lifecycle={"setup": "start"}, dependencies=["store"]),
        lambda: (project.root / "source/modules/cart").rename(project.root / "source/modules/basket"),
    ]
    project.put("source/modules/cart/__init__.py", "from .cart import pay, start\n")
    for change in changes:
        project.call("module_wire")
        assert stale(project) == []
        change()
        assert [finding.data["modules"] for finding in stale(project)] == [["cart"]]


def test_edits_that_change_nothing_served_leave_the_router_current(project):
    wired(project)
    described = {"input_schema": {"description": "Anything.", "type": "object"}, "output_schema": {}}
    put_module(project, "cart", {"show": ANY, "pay": described, "helper": {}}, version="2.0.0")
    project.put(ROUTER, project.read(ROUTER).replace("\n", "\r\n") + "# mine\n")
    assert stale(project) == []
    project.put("source/modules/cart/module.json", '{"name": "cart",')
    assert [finding.code for finding in project.diagnostics()] == ["contract-invalid"]


def test_the_daemon_follows_the_contract_and_the_router(project):
    wired(project)
    assert "router-stale" not in project.run("check").stdout
    put_module(project, "cart", {"pay": ANY, "show": ANY}, middleware=GUARDED)
    checked = project.run("check")
    assert checked.returncode == 1 and "router-stale" in checked.stdout
    (project.root / ROUTER).unlink()
    assert "router-stale" not in project.run("check").stdout


@pytest.mark.parametrize(
    ("table", "is_stale"),
    [
        ('{\n  "largest_body": 1048576,\n  "modules": [],\n  "routes": []\n}', True),
        ('{\n  "largest_body": 1048576,\n<<<<<<< HEAD\n', True),
        ('{\n  "largest_body": 1048576, "modules": [1]}', True),
        ("{}", False),
    ],
    ids=["earlier version", "merge conflict", "wrong shape", "written by hand"],
)
def test_a_router_that_this_version_did_not_write(project, table, is_stale):
    put_module(project, "cart", {"pay": ANY})
    project.put(ROUTER, f"TABLE = json.loads(r'''{table}''')\n")
    assert bool(stale(project)) == is_stale


def test_wire_says_when_it_cannot_watch_the_router(project):
    put_module(project, "cart", {"pay": ANY})
    assert "cannot check" not in project.call("module_wire")
    project.put(".yanxi/project.json", '{"exclude": ["source/main/"]}')
    assert "`router-stale` cannot check it" in project.call("module_wire")


def test_a_stale_router_inside_a_module_does_not_block_wiring(project):
    project.put(".yanxi/project.json", '{"modules": ["source", "source/modules/*"]}')
    project.put("source/module.json", contract("outer", layer="group", children=["cart"]))
    wired(project)
    put_module(project, "cart", {"pay": ANY}, middleware=GUARDED)
    assert [finding.module for finding in stale(project)] == ["outer"]
    assert "No longer served: `cart.show`" in project.call("module_wire")


def test_wire_says_why_it_removed_a_router_and_how_to_make_a_handler(project):
    project.call("module_bootstrap", name="billing")
    project.put("source/modules/billing/billing.py", "def charge(amount, currency):\n    return amount\n")
    project.call("module_sync", module="billing")
    answer = project.call("module_wire")
    assert f"Removed {ROUTER}" in answer and ROUTER not in project.snapshot()
    assert "`billing.handler` (it is no longer an entry of its contract)" in answer
    assert "has an `input_schema`" in answer


def test_wire_says_that_an_edited_router_still_serves(project):
    wired(project)
    project.put(ROUTER, project.read(ROUTER) + "# mine\n")
    put_module(project, "cart", {"pay": {**ANY, "private": True}})
    assert "still serves" in project.call("module_wire")
    assert stale(project)


@pytest.mark.parametrize(
    ("language", "field", "named", "accepted", "refused"),
    [
        ("python", {"multipleOf": 2, "format": "int32", "minimum": 0}, "format, multipleOf", 3, -2),
        ("python", {"pattern": "(?<=a+)b", "minLength": 1}, "pattern", "c", ""),
        ("python", {"pattern": "^(?=.*a)"}, "", "ba", "b"),
        ("go", {"pattern": "^(?=.*a)", "minLength": 1}, "pattern", "b", ""),
        ("python", {"type": "integer", "not": {"multipleOf": 2}}, "multipleOf, not", 3, "3"),
        (
            "python",
            {"oneOf": [{"type": "integer", "multipleOf": 2}, {"const": 3}]},
            "multipleOf, oneOf",
            3,
            "",
        ),
    ],
)
def test_wire_names_the_keywords_that_it_cannot_enforce(project, language, field, named, accepted, refused):
    put_module(project, "cart", {"pay": {"input_schema": {"properties": {"a": field}}}}, language)
    answer = project.call("module_wire")
    assert f"`cart.pay` ({named})" in answer if named else "not enforced" not in answer
    router = Router(project.root, language)
    assert [router.run("cart", json.dumps({"a": value}))[0] for value in (accepted, refused)] == [0, 2]


def test_go_checks_a_name_in_any_letter_case_that_would_fill_a_field(project):
    put_module(project, "cart", {"pay": {"input_schema": {"properties": {"amount": {"minimum": 1}}}}}, "go")
    source = 'package cart\ntype In struct{ Amount int `json:"amount"` }\nfunc Pay(in In) In { return in }\n'
    project.put("source/modules/cart/cart.go", source)
    project.call("module_wire")
    assert Router(project.root, "go").run("cart", "AMOUNT=-5")[0] == 2


def test_a_template_is_trusted_only_with_what_it_says_it_enforces(project):
    wired(project, "perl")
    template = json.loads(PERL_TEMPLATE)
    del template["wire"]["enforces"]
    project.put(TEMPLATE, json.dumps(template))
    put_module(project, "cart", {"pay": {**ANY, "middleware": GUARDED}}, "perl")
    assert "Nothing was wired: `cart.pay` has middleware of its own" in project.call("module_wire")
    put_module(project, "cart", {"pay": ANY, "show": ANY}, "perl", transport=ROUTES)
    assert "Nothing was wired: `cart.show` has no route" in project.call("module_wire")
    put_module(
        project, "cart", {"pay": ANY, "show": {**ANY, "private": True}}, "perl", GUARDED, transport=ROUTES
    )
    answer = project.call("module_wire")
    assert all(f"lacks `{feature}`" in answer for feature in ("input-schema", "refusal", "routes-only"))
    assert "cart.show" not in project.read("source/main/main.pm")
    assert stale(project) == []


@pytest.mark.parametrize(
    "pay",
    [
        {**ANY, "middlewares": GUARDED},
        {**ANY, "Private": True},
        {**ANY, "before": ["guard.check"]},
        {"input_schema": {"minimum": "1"}},
    ],
)
def test_a_guard_that_would_be_ignored_blocks_wiring_whatever_rules_are_off(project, pay):
    project.put(".yanxi/project.json", '{"rules": {"contract-invalid": "off", "schema-invalid": "off"}}')
    put_module(project, "guard", {"check": {}})
    put_module(project, "cart", {"pay": pay})
    assert project.call("module_wire").startswith("Nothing was wired")
    assert ROUTER not in project.snapshot()


def test_dropping_a_flat_entry_keeps_the_middleware_of_its_module(project):
    put_module(project, "guard", {"check": {}})
    put_module(project, "cart", {"pay": ANY})
    interface = {**ANY, "entry": "vanished", "entries": {"pay": ANY}, "middleware": GUARDED}
    project.put("source/modules/cart/module.json", contract("cart", interface=interface))
    assert "removed entry `vanished`" in project.call("module_sync", module="cart")
    assert json.loads(project.read("source/modules/cart/module.json"))["interface"]["middleware"] == GUARDED
