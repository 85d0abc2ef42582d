import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.projects import contract
from tests.support.routers import EXTENSIONS, Router

HANDLER = {"input_schema": {"type": "object"}}
ROUTER = "source/main/main.py"


def add(project, name, source, entries=("handler",), folder="", language="python", **keys):
    folder = folder or f"source/modules/{name}"
    interface = {"entries": dict.fromkeys(entries, HANDLER), **keys.pop("interface", {})}
    project.put(f"{folder}/module.json", contract(name, language=language, interface=interface, **keys))
    project.put(f"{folder}/{name}{EXTENSIONS[language]}", source)


def test_wiring_again_changes_nothing_and_an_edited_router_is_kept(project):
    project.call("module_bootstrap", name="billing")
    before = project.snapshot()
    project.call("module_wire")
    assert project.snapshot() == before
    edited = project.read(ROUTER) + "# mine\n"
    project.put(ROUTER, edited)
    project.put("INDEX.md", "# My own index\n")
    kept = re.findall(r"kept as (\S+)", project.call("module_wire"))
    assert [project.read(path) for path in kept] == [edited, "# My own index\n"]
    assert project.snapshot()[ROUTER] == before[ROUTER]


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_router_with_nothing_to_serve_goes_unless_it_was_edited(project, is_edited):
    project.call("module_bootstrap", name="billing")
    project.put(ROUTER, project.read(ROUTER) + "# mine\n" * is_edited)
    project.replace("source/modules/billing/module.json", '"wip"', '"archived"')
    assert "No router" in project.call("module_wire")
    assert (ROUTER in project.snapshot()) == is_edited


def test_errors_block_by_name_but_not_those_of_tests_or_archived_modules(project):
    add(project, "cart", "def handler(request): return {}")
    project.put("source/modules/cart/test_cart.py", "from cart import gone\n")
    add(project, "old", "", status="archived")
    add(project, "billing", "")
    before = project.snapshot()
    assert project.call("module_wire").startswith("Nothing was wired: 1 error in `billing`\n")
    assert project.snapshot() == before


def test_middleware_in_another_language_is_never_left_out(project):
    project.call("module_create", name="guard", language="go")
    middleware = {"middleware": {"before": ["guard.handler"]}}
    add(project, "cart", "def handler(request): return {}", dependencies=["guard"], interface=middleware)
    assert "Nothing was wired: `cart` has the middleware `guard.handler`" in project.call("module_wire")


def test_python_siblings_dotted_entries_and_streams(project):
    for name in ("cart", "billing"):
        source = "import helpers\ndef handler(request): return {'from': helpers.NAME}"
        add(project, name, source, ("handler", "deep.feed.items", "deep.feed.later"))
        project.put(f"source/modules/{name}/helpers.py", f"NAME = {name!r}")
        feeds = "def items(request): yield from (1, 2)\nasync def later(request): yield 3"
        project.put(f"source/modules/{name}/deep/feed.py", feeds)
    project.call("module_wire")
    with Router(project.root, "python").serving() as server:
        assert [server.ask("POST", f"/api/{name}")[1]["from"] for name in ("cart", "billing")] == [
            "cart",
            "billing",
        ]
        assert server.ask("POST", "/api/cart/deep.feed.items") == (200, {"result": [1, 2]})
        assert server.ask("POST", "/api/cart/deep.feed.later") == (200, {"result": [3]})


def test_a_failed_setup_tears_down_what_was_set_up_even_with_no_handler(project):
    hooks = {"setup": "start", "teardown": "stop"}
    add(project, "store", "def start(): pass\ndef stop(): open('stopped', 'w')", (), lifecycle=hooks)
    source = (
        "def handler(r): return {}\ndef start(): raise OSError('no disk')\ndef stop(): open('wrong', 'w')"
    )
    add(project, "cart", source, dependencies=["store"], lifecycle=hooks)
    project.call("module_wire")
    status, answer = Router(project.root, "python").run("cart")
    assert (status, answer["error"]["code"]) == (1, "INTERNAL")
    assert {"stopped", "wrong"} & project.snapshot().keys() == {"stopped"}


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "import words\ndef handler(request): return {'ok': words.OK}"),
        ("javascript", "exports.handler = () => ({ ok: true });"),
    ],
)
def test_odd_names_and_folders_stay_text(project, language, source):
    name, folder = "a'`${b}@TABLE@", "apps/it's #1 100% 好"
    project.put(".yanxi/project.json", '{"modules": ["apps/*"]}')
    add(project, name, source, folder=folder, language=language)
    project.put(f"{folder}/words.py", "OK = True")
    project.call("module_wire")
    assert Router(project.root, language).run(name) == (0, {"ok": True})


def test_python_packages_below_src(project):
    project.put(".yanxi/project.json", '{"modules": ["src/shop/*"]}')
    project.put("src/shop/__init__.py", "RATE = 2")
    project.put(
        "src/shop/cart/module.json", contract("cart", interface={"input_schema": {}, "entry": "total"})
    )
    project.put("src/shop/cart/__init__.py", "from .sums import total")
    project.put(
        "src/shop/cart/sums.py",
        "from shop import RATE\ndef total(request): return {'n': request['n'] * RATE}",
    )
    project.call("module_wire")
    assert Router(project.root, "python").run("cart", "n=4") == (0, {"n": 8})


def test_go_keeps_large_numbers_and_gathers_streams(project):
    source = """package cart
type Item struct{ ID int64 `json:"id"` }
func Echo(item Item) (*Item, error) { return &item, nil }
func Channel(map[string]any) <-chan int { c := make(chan int, 1); c <- 1; close(c); return c }
func Sequence(map[string]any) func(func(int) bool) { return func(yield func(int) bool) { yield(2) } }
"""
    add(project, "cart", source, ("echo", "channel", "sequence"), language="go")
    project.call("module_wire")
    router = Router(project.root, "go")
    assert router.run("cart.echo", f"id={2**60 + 1}") == (0, {"id": 2**60 + 1})
    assert router.run("cart.echo", "id=x")[1]["error"]["code"] == "BAD_REQUEST"
    assert [router.run(f"cart.{name}")[1] for name in ("channel", "sequence")] == [
        {"result": [1]},
        {"result": [2]},
    ]


@pytest.mark.parametrize(
    ("folder", "source", "cause"),
    [
        ("parts/cart", "package cart\nfunc handler(a map[string]any) {}", "not an exported function"),
        ("parts/cart", "package main\nfunc Handler(a map[string]any) {}", "package main"),
        ("parts/internal/cart", "package cart\nfunc Handler(a map[string]any) {}", "internal to parts/"),
    ],
)
def test_go_that_the_router_could_not_import_is_named(project, folder, source, cause):
    project.put(".yanxi/project.json", f'{{"modules": ["{folder}"]}}')
    add(project, "cart", source, folder=folder, language="go")
    before = project.snapshot()
    answer = project.call("module_wire")
    assert "`cart.handler`" in answer and cause in answer
    assert project.snapshot() == before


def test_typescript_that_is_commonjs_may_use_javascript_middleware(project):
    guard = "module.exports = { check: () => ({ input: { user: 'known' } }) };"
    add(project, "guard", guard, ("check",), language="javascript")
    source = "export async function* handler(input: { user: string }) { yield input.user; }"
    interface = {"middleware": {"before": ["guard.check"]}}
    add(project, "cart", source, language="typescript", dependencies=["guard"], interface=interface)
    answer = project.call("module_wire")
    assert "npx tsx source/main/main.ts" in answer and "node source/main/main.js" in answer
    assert Router(project.root, "typescript").run("cart") == (0, {"result": ["known"]})


def test_python_handlers_share_a_connection_that_setup_opened(project):
    project.put(".yanxi/project.json", '{"modules": ["src"]}')
    source = """import sqlite3, sys
def start():
    global db
    db = sqlite3.connect(":memory:")
    db.execute("create table seen (n)")
def handler(request):
    db.execute("insert into seen values (1)")
    return {"count": db.execute("select count(*) from seen").fetchone()[0]}
def leave(request): sys.exit("bye")
"""
    add(project, "cart", source, ("handler", "leave"), folder="src", lifecycle={"setup": "start"})
    project.call("module_wire")
    with Router(project.root, "python").serving() as server, ThreadPoolExecutor(8) as pool:
        assert server.ask("POST", "/api/cart/leave")[0] == 500
        answers = pool.map(lambda _: server.ask("POST", "/api/cart")[1]["count"], range(40))
        assert sorted(answers) == list(range(1, 41))
