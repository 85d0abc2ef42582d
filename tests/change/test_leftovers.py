"""What a change to committed source leaves behind, and the new name that each finding gives."""

import pytest

PYTHON = """
    --- shop/__init__.py
    from .cart import *
    --- shop/cart.py
    import json
    from outside import cached
    _parse_cache = {}
    class Cart:
        def __init__(self):
            self.line_count = 0
        def total_with_tax(self, rate): ...
        def get(self, key): ...
        def twice(self):
            return self.total_with_tax(2), _helper(), json.dumps(1)
    def _helper(): ...
    def parse_cached(url, strict=False): ...
    @cached
    def price(sku): ...
    --- shop/lazy.py
    def __getattr__(name): ...
    def listed(): ...
    --- typed.py
    from shop import Cart, parse_cached, price
    def pay(cart: Cart):
        return cart.total_with_tax(1), parse_cached("a", strict=True), price("a")
    --- untyped.py
    from shop.lazy import listed
    def pay(cart, options):
        return cart.total_with_tax(1), cart.line_count, options.get("a")
"""
SCRIPTS = """
    --- cart.js
    export class Cart { totalWithTax(rate) {} }
    export function price(sku) {}
    --- app.js
    import { Cart, price } from "./cart.js";
    new Cart().totalWithTax(1);
    export const pay = (cart) => cart.totalWithTax(1) + price("a");
    --- load.ts
    import { Response } from "./response";
    export function load(): number { return 1; }
    load();
    new Response();
    --- response.ts
    export class Response {}
"""
GO = """
    --- go.mod
    module example.com/shop
    --- cart/cart.go
    package cart
    type Cart struct{ Size int }
    func First() {}
    --- cart/total.go
    package cart
    func (c Cart) Total() int { return c.Size }
    func use(c Cart) { c.Total(); First(); _ = Cart{Size: 1} }
"""
GO_LIBRARIES = """
    --- go.mod
    module example.com/shop
    require example.org/remote v1.0.0
    require example.org/check v1.0.0
    --- cart.go
    package shop
    import "example.org/remote"
    type Saver interface { SaveAll() }
    type Cart struct{ remote.Base }
    func (Cart) SaveAll() {}
    func (Cart) Close() {}
    func NewCart() Saver { return Cart{} }
    --- cart_test.go
    package shop
    import . "example.org/check"
    func use(c Cart) { NewCart(); c.SaveAll(); c.Close(); Suite(c) }
"""
HIERARCHY = """
    --- base.py
    import ssl
    from typing import Protocol
    class Source:
        def get_value(self, key): ...
        def describe(self): ...
        def make_context(self):
            self.check_hostname = True
            ssl.SSLContext().check_hostname = False
    class Spinner(Protocol):
        def spin_once(self): ...
    --- app.py
    import shutil
    from base import Source, Spinner
    class Memory(Source):
        def get_value(self, key): ...
        def describe(self):
            return super().describe()
    class Quiet:
        def spin_once(self): ...
    def spinner() -> Spinner:
        return Quiet()
    def read(source: Source):
        pass
        return source.get_value("a"), shutil.which("a")
"""
UNIONS = """
    --- options.ts
    interface Common { retryCount?: number }
    interface Local extends Common { path: string }
    interface Remote extends Common { url: string }
    export type Options = Local | Remote;
    export class Other { retryCount = 0 }
    export class Base { run(a: number) {} }
    --- app.ts
    import { Base, type Options } from "./options";
    export const tries = (options: Options) => options.retryCount;
    class Child extends Base { run(a: number) {} }
"""
DJANGO = """
    --- models.py
    from django.db import models
    class Order(models.Model):
        paid_amount = models.IntegerField()
    --- app.py
    from models import Order
    Order(id=1, paid_amount=2)
"""
COMPONENTS = """
    --- card.tsx
    export interface Props { title: string; children: string }
    export function Card(props: Props) { return null; }
    export interface Row { rowCount: number }
    export const count = (row: any) => row.rowCount;
    --- page.tsx
    import { Card, type Props } from "./card";
    export const plain = () => <Card title="a">text</Card>;
    export const spread = (props: Props) => <Card {...props} title="a" />;
    export const copy = (props: Props): Props => { return { ...props, title: "a" }; };
    --- unchecked.ts
    // @ts-nocheck
    import type { Props } from "./card";
    export function show(props: Props) { return props.children; }
"""
MODELS = """
    --- models.py
    from typing import Annotated
    from pydantic import BaseModel, ConfigDict, Field
    class Camel(BaseModel):
        model_config = ConfigDict(alias_generator=str.upper)
        user_id: int  # camel
    class Page(BaseModel):
        number: int  # page
    Camel(USER_ID=1), Page(number=1)
"""
LIBRARY_BASES = """
    --- feed.ts
    import { Emitter } from "outside";
    export class Feed extends Emitter {
      private queued = 0;
      flushAll() { super.flushAll(); }
      drain() { this.queued; this.flushAll(); }
    }
    --- views.py
    from outside import View
    class Orders(View):
        def late_orders(self): ...
        def get_queryset(self): ...
        def show(self):
            return self.late_orders(), self.get_queryset()
    class Users(View):
        def get_queryset(self, *more): ...
"""
SHAPES = """
    --- shapes.ts
    export interface Circle { kind: "circle"; label: string; radius: number }
    export interface Square { kind: "square"; label: string }
    export interface Plugin { start(): { onStop?(): void } }
    export type Label = Square["label"];
    --- app.ts
    import type { Circle, Plugin, Square } from "./shapes";
    export const show = (shape: Circle | Square) => shape.label;
    export const side = (shape: Circle | Square) => shape.kind === "square" ? shape.label : "";
    export const size = (shape: Circle | Square) => shape.kind === "circle" ? shape.radius : 0;
    export const plugin: Plugin = { start: () => ({ onStop() {}, extra: 1 }) };
    export const read = (circle: Circle) => circle["radius"];
    export const cast = { radius: 1, extra: 2 } as Circle;
"""
OVERRIDES = """
    --- base.ts
    export class Base { listeners = 0; stop() {} }
    --- child.ts
    import { Base } from "./base";
    export class Child extends Base {
      override stop() {}
      count() { return this.listeners; }
    }
"""
FACTORIES = """
    --- files.py
    from typing import TypedDict
    class Token(TypedDict):
        level: int
    class File:
        def __init__(self, path, folder=None): ...
        @classmethod
        def generated(cls):
            return cls("a", folder="b")
        @property
        def size(self): ...
        @size.setter
        def size(self, value): ...
    class Settings:
        level = 1
        def __getitem__(self, key): ...
    def copy(source, target, mode=0): ...
    --- app.py
    from files import Settings, Token, copy
    def read(token: Token, settings: Settings):
        return token["level"], settings["level"]
    def save(a, b):
        copy(a, b, 1)
        copy(a, b)
"""
# Each is a project, an edit, and the findings as `path:line code new_name`.
CHANGES = {
    "fields that change places": (
        "--- a.py\nfrom typing import NamedTuple\nclass Pair(NamedTuple):\n    left: int\n    right: int\n"
        "--- b.py\nfrom a import Pair\nPair(1, right=2)\n",
        ("a.py", "left: int\n    right", "right: int\n    left"),
        ["b.py:2 call-mismatch -"],
    ),
    "a member of an option that a test of a field rules out": (
        "--- a.py\nclass A:\n    kind = 'a'\n    size = 1\nclass B:\n    kind = 'b'\n    size = 2\n"
        "def tested(x: A | B):\n    return x.size if x.kind == 'b' else None\n"
        "def untested(x: A | B):\n    return x.size\n",
        ("a.py", "size = 1", "pass"),
        ["a.py:10 name-removed -"],
    ),
    "a field that a type omits": (
        "--- a.ts\ninterface User { id: 1; token: 1 }\nexport type Shown = Omit<User, 'id' | 'token'>;\n",
        ("a.ts", "token: 1", "secret: 1"),
        ["a.ts:2 name-removed secret"],
    ),
    "a method that one branch of a condition lacks": (
        "--- a.ts\ninterface Clock { now(): 1; }\nclass Still { now() {} }\n"
        "const pick = (a: Clock, b: Still): Clock => a ?? b;\n",
        ("a.ts", "now(): 1;", "now(): 1; zone(): 1;"),
        ["a.ts:3 name-removed -"],
    ),
    "a member that a built-in object has too": (
        "--- a.ts\nexport interface Options { searchParams: string }\nnew URL('a').searchParams;\n",
        ("a.ts", "searchParams: string", "query: string"),
        [],
    ),
    "a class that no longer sets computed members": (
        "--- a.py\nclass Bag:\n    def fill(self, key): setattr(self, key, 1)\n",
        ("a.py", "setattr(self, key, 1)", "..."),
        [],
    ),
    "a field beside a library's base": (
        LIBRARY_BASES,
        ("feed.ts", "private queued = 0;", ""),
        ["feed.ts:5 name-removed -"],
    ),
    "an override that called the library's method": (
        LIBRARY_BASES,
        ("feed.ts", "flushAll() { super.flushAll(); }", ""),
        [],
    ),
    "a method beside a library's base": (
        LIBRARY_BASES,
        ("views.py", "def late_orders(self): ...", ""),
        ["views.py:6 name-removed -"],
    ),
    "a library's hook": (LIBRARY_BASES, ("views.py", "def get_queryset(self): ...", ""), []),
    "a member that one option of a union keeps": (
        SHAPES,
        ("shapes.ts", "label: string; radius", "title: string; radius"),
        ["app.ts:2 name-removed -"],
    ),
    "a member in a union, in brackets and under a cast": (
        SHAPES,
        ("shapes.ts", "radius", "width"),
        ["app.ts:4 name-removed width", "app.ts:6 name-removed width", "app.ts:7 name-removed width"],
    ),
    "a key of what a callback returns": (
        SHAPES,
        ("shapes.ts", "onStop?", "onEnd?"),
        ["app.ts:5 name-removed -"],
    ),
    "a method that is marked as overridden": (
        OVERRIDES,
        ("base.ts", "stop() {}", ""),
        ["child.ts:3 name-removed -"],
    ),
    "an override alone": (OVERRIDES, ("child.ts", "stop", "halt"), ["child.ts:3 name-removed -"]),
    "a base with its members": (
        OVERRIDES,
        ("base.ts", "class Base { listeners = 0; stop() {} }", "const other = 1;"),
        [
            "child.ts:1 symbol-missing -",
            "child.ts:2 symbol-missing -",
            "child.ts:3 name-removed -",
            "child.ts:4 name-removed -",
        ],
    ),
    "a keyword of a call through cls": (
        FACTORIES,
        ("files.py", "folder=None", "parent=None"),
        ["files.py:8 call-mismatch parent"],
    ),
    "a getter without its setter": (
        FACTORIES,
        ("files.py", "def size(self):", "def length(self):"),
        ["files.py:12 name-removed -"],
    ),
    "a key of a typed dictionary": (
        FACTORIES,
        ("files.py", "level: int", "depth: int"),
        ["app.py:3 name-removed depth"],
    ),
    "an attribute that is no key": (FACTORIES, ("files.py", "level = 1", "depth = 1"), []),
    "a parameter that takes the place of an optional one": (
        FACTORIES,
        ("files.py", "target, mode=0", "target, force=False, mode=0"),
        ["app.py:5 name-removed -"],
    ),
    "a method": (
        PYTHON,
        ("shop/cart.py", "def total_with_tax", "def gross"),
        [
            "shop/cart.py:10 member-missing gross",
            "typed.py:3 member-missing gross",
            "untyped.py:3 name-removed gross",
        ],
    ),
    "a field": (PYTHON, ("shop/cart.py", "line_count", "size"), ["untyped.py:3 name-removed size"]),
    "a name that a dict has too": (PYTHON, ("shop/cart.py", "def get(", "def lookup("), []),
    "a new parameter": (
        PYTHON,
        ("shop/cart.py", "(self, rate)", "(self, rate, region)"),
        ["shop/cart.py:10 call-mismatch -", "typed.py:3 call-mismatch -", "untyped.py:3 name-removed -"],
    ),
    "a parameter with a default": (PYTHON, ("shop/cart.py", "(self, rate)", "(self, rate, region=1)"), []),
    "a keyword": (
        PYTHON,
        ("shop/cart.py", "strict=False", "exact=False"),
        ["typed.py:3 call-mismatch exact"],
    ),
    "a signature behind a decorator": (
        PYTHON,
        ("shop/cart.py", "price(sku)", "price(sku, region)"),
        ["typed.py:3 name-removed -"],
    ),
    "a helper of one file": (
        PYTHON,
        ("shop/cart.py", "def _helper", "def _aid"),
        ["shop/cart.py:10 symbol-missing _aid"],
    ),
    "an import": (PYTHON, ("shop/cart.py", "import json\n", "\n"), ["shop/cart.py:10 symbol-missing -"]),
    "a function beside a variable of like spelling": (
        PYTHON,
        ("shop/cart.py", "parse_cached", "split_url"),
        ["typed.py:1 symbol-missing split_url", "typed.py:3 symbol-missing split_url"],
    ),
    "a function that gives way to an unlike one": (
        PYTHON,
        ("shop/cart.py", "parse_cached(url, strict=False)", "shutdown()"),
        ["typed.py:1 symbol-missing -", "typed.py:3 symbol-missing -"],
    ),
    "a file that makes names at run time": (
        PYTHON,
        ("shop/lazy.py", "def listed", "def shown"),
        ["untyped.py:1 name-removed shown"],
    ),
    "a file that stops parsing": (PYTHON, ("shop/cart.py", "def total_with_tax(self", "def (self"), None),
    "a javascript method": (
        SCRIPTS,
        ("cart.js", "totalWithTax", "gross"),
        ["app.js:2 name-removed gross", "app.js:3 name-removed gross"],
    ),
    "a javascript signature": (
        SCRIPTS,
        ("cart.js", "price(sku)", "price(sku, region)"),
        ["app.js:3 name-removed -"],
    ),
    "a function that becomes async": (
        SCRIPTS,
        ("load.ts", "function load(): number", "async function load()"),
        ["load.ts:3 await-missing -"],
    ),
    "an import that hid a global": (SCRIPTS, ("load.ts", 'import { Response } from "./response";', ""), []),
    "a go method in another file than its type": (
        GO,
        ("cart/total.go", ") Total", ") Sum"),
        ["cart/total.go:3 member-missing Sum"],
    ),
    "a go field": (
        GO,
        ("cart/cart.go", "Size", "Count"),
        ["cart/total.go:2 member-missing Count", "cart/total.go:3 call-mismatch Count"],
    ),
    "a go function beside a dot import": (
        GO_LIBRARIES,
        ("cart.go", "NewCart", "Make"),
        ["cart_test.go:3 name-removed Make"],
    ),
    "a go method beside an embedded library type": (
        GO_LIBRARIES,
        ("cart.go", "func (Cart) SaveAll() {}", ""),
        ["cart.go:7 name-removed -", "cart_test.go:3 name-removed -"],
    ),
    "a go method that the library type may have": (
        GO_LIBRARIES,
        ("cart.go", "func (Cart) Close() {}", ""),
        [],
    ),
    "a parameter that an override lacks": (
        HIERARCHY,
        ("base.py", "(self, key)", "(self, key, default=None)"),
        ["app.py:4 name-removed -"],
    ),
    "a parameter that only an override needs": (
        HIERARCHY,
        ("app.py", "(self, key)", "(self, key, default)"),
        ["app.py:4 name-removed -"],
    ),
    "an override that accepts more": (HIERARCHY, ("app.py", "(self, key)", "(self, key, default=None)"), []),
    "a method whose override keeps the old name": (
        HIERARCHY,
        ("base.py", "get_value", "lookup"),
        ["app.py:4 name-removed lookup", "app.py:13 name-removed lookup"],
    ),
    "a method that is called through super": (
        HIERARCHY,
        ("base.py", "    def describe(self): ...\n", ""),
        ["app.py:6 name-removed -"],
    ),
    "a new member of a protocol": (
        HIERARCHY,
        ("base.py", "def spin_once(self): ...", "def spin_once(self): ...\n    def stop_all(self): ..."),
        ["app.py:10 name-removed -"],
    ),
    "a field that a library's class has too": (
        HIERARCHY,
        ("base.py", "self.check_hostname = True", "pass"),
        [],
    ),
    "a member of a union's common base": (
        UNIONS,
        ("options.ts", "retryCount?", "attempts?"),
        ["app.ts:2 name-removed attempts"],
    ),
    "a typescript override that needs more": (
        UNIONS,
        ("app.ts", "run(a: number)", "run(a: number, b: number)"),
        ["app.ts:3 name-removed -"],
    ),
    "a typescript override that takes less": (UNIONS, ("app.ts", "run(a: number)", "run()"), []),
    "a property that a component has gained": (
        COMPONENTS,
        ("card.tsx", "title: string;", "title: string; size: number;"),
        ["page.tsx:2 name-removed -"],
    ),
    "an optional property": (COMPONENTS, ("card.tsx", "title: string;", "title: string; size?: number;"), []),
    "a member that an unchecked file uses": (
        COMPONENTS,
        ("card.tsx", "children:", "content?:"),
        ["unchecked.ts:3 name-removed content"],
    ),
    "an interface that becomes an alias": (
        COMPONENTS,
        ("card.tsx", "interface Row { rowCount: number }", "type Row = Props & { rowCount: number };"),
        [],
    ),
    "a required field of a model": (
        MODELS,
        ("models.py", "# page", "\n    size: int"),
        ["models.py:9 name-removed -"],
    ),
    "a field whose annotation has its default": (
        MODELS,
        ("models.py", "# page", "\n    size: Annotated[int, Field(default=10)]"),
        [],
    ),
    "a field whose default holds an equals sign": (
        MODELS,
        ("models.py", "# page", '\n    order: str = Field("by=name")'),
        [],
    ),
    "an optional field of a model with generated aliases": (
        MODELS,
        ("models.py", "# camel", "\n    size: int = 10"),
        [],
    ),
    "a method that is called after another field is probed": (
        """
        --- app.py
        class Runner:
            def add_constant(self): ...
            def run(self):
                if getattr(self.options, "develop", False):
                    self.add_constant()
        """,
        ("app.py", "def add_constant", "def add_fixed"),
        ["app.py:5 member-missing add_fixed"],
    ),
    "a field that a library's constructor takes": (
        DJANGO,
        ("models.py", "paid_amount", "paid"),
        ["app.py:2 name-removed paid"],
    ),
    "a go function": (GO, ("cart/cart.go", "First", "Start"), ["cart/total.go:3 symbol-missing Start"]),
}


def commit(project):
    project.git("init")
    project.git("add", "-A")
    project.git("commit", "-m", "Start")


def findings(project):
    return [
        f"{finding.path}:{finding.span.line} {finding.code} {(finding.data or {}).get('new_name', '-')}"
        for finding in project.diagnostics()
    ]


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_marked_live_and_cold(project, change):
    text, edit, expected = CHANGES[change]
    commit(project.write(text))
    assert findings(project) == []
    project.replace(*edit)
    live = findings(project)
    if expected is None:
        assert {row.split(":")[0] for row in live} == {edit[0]}
    else:
        assert live == expected
    project.workspace.close()
    assert findings(project) == live


def test_an_object_may_be_given_another_class(project):
    project.write("""
        --- query.py
        class Empty: ...
        class Query:
            def first_alias(self): ...
            def clone(self):
                other = Empty()
                other.__class__ = self.__class__
                return other
            def use(self):
                return self.clone().first_alias()
    """)
    commit(project)
    project.replace("query.py", "def first_alias", "def base_alias")
    assert findings(project) == ["query.py:9 name-removed base_alias"]


def test_a_module_that_git_ignores_may_be_absent(project):
    commit(
        project.write("--- .gitignore\nlocal.py\n--- settings/__init__.py\n--- settings/base.py\nDEBUG = 1")
    )
    project.put("app.py", "from settings import local\nfrom settings import other\n")
    assert [row.split()[0] for row in findings(project)] == ["app.py:2"]


def test_an_import_may_move_into_the_function_that_uses_it(project):
    commit(project.write(HIERARCHY))
    project.replace("app.py", "import shutil\n", "")
    assert findings(project) == ["app.py:12 symbol-missing -"]
    project.replace("app.py", "pass", "import shutil")
    assert findings(project) == []


def test_a_file_is_missed_from_a_package_that_extends_its_path(project):
    project.write("""
        --- shop/__init__.py
        import pkgutil
        __path__ = pkgutil.extend_path(__path__, __name__)
        --- shop/util.py
        def fmt(): ...
        --- app.py
        from shop.util import fmt
        from shop import util
        from shop import plugin
    """)
    commit(project)
    assert findings(project) == []
    (project.root / "shop/util.py").unlink()
    project.workspace.close()
    assert findings(project) == ["app.py:1 import-unresolved -", "app.py:2 import-unresolved -"]


def test_names_that_came_through_a_star_are_marked_when_their_file_goes(project):
    project.write("""
        --- shop/__init__.py
        from .tax import *
        --- shop/tax.py
        def rate(): ...
        --- app.py
        from shop import rate
        --- index.ts
        export * from "./inner";
        --- inner.ts
        export * from "./atom";
        export * from "outside";
        --- atom.ts
        export const atom = 1;
        const hidden = 2;
        --- app.ts
        import { atom } from "./index";
        import { hidden } from "./index";
    """)
    commit(project)
    (project.root / "shop/tax.py").unlink()
    (project.root / "atom.ts").unlink()
    project.workspace.close()
    assert findings(project) == [
        "app.py:1 name-removed -",
        "app.ts:1 name-removed -",
        "inner.ts:1 import-unresolved -",
        "shop/__init__.py:1 import-unresolved -",
    ]


def test_the_new_name_stays_while_callers_are_fixed_one_by_one(project):
    commit(project.write(PYTHON))
    project.replace("shop/cart.py", "def total_with_tax", "def gross")
    for path in ("typed.py", "untyped.py"):
        project.replace(path, "total_with_tax", "gross")
        assert {row.split()[-1] for row in findings(project)} == {"gross"}
    assert findings(project) == ["shop/cart.py:10 member-missing gross"]


def test_outside_git_the_last_save_shows_the_new_name(project):
    project.write(PYTHON).diagnostics()
    for old, new in (("def parse_cached", "def split"), ("def split", "def split_url")):
        project.replace("shop/cart.py", old, new)
        assert {row.split()[-1] for row in findings(project)} == {new.split()[1]}


def test_a_committed_change_is_judged_against_the_base(project):
    project.write(PYTHON).run("init")
    commit(project)
    project.replace("shop/cart.py", "line_count", "size")
    project.git("commit", "-am", "Rename")
    assert "name-removed" not in project.run("check").stdout
    assert "untyped.py:3:41 warning name-removed" in project.run("check", "--base", "HEAD~1").stdout
