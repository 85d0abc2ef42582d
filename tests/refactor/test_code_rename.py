"""In these projects, `name~` marks what a rename of `name` must change, and `?name` a line to be listed."""

import re

import pytest

from tests.support.refactoring import committed_project, unproved_lines
from yanxi.model.errors import UserError

PYTHON = """
--- shop/__init__.py
from .stock import reserve~ as reserve~, Shelf
__all__ = ["reserve~", "Shelf"]
--- shop/stock.py
from dataclasses import dataclass
LIMIT~ = 3
def reserve~(sku, amount~=1):
    global LIMIT~
    LIMIT~ = amount~
class Shelf:
    __slots__ = ("height~",)
    def __init__(self):
        self.height~ = 0
    def restock~(self): ...
class Fridge(Shelf):
    def restock~(self):
        super().restock~()
@dataclass
class Line~:
    units~: int
    def doubled(self) -> "Line~":
        return Line~(units~=self.units~ * 2)
--- shop/loaders.py
from typing import Generic, List, TypeAlias, TypeVar, Union
T = TypeVar("T")
Nested: TypeAlias = Union[List["Nested"], str]
class Loader(Generic[T]):
    def load~(self): ...
class NestedLoader(Loader[Nested]):
    def load~(self): ...
def forward(**options):
    from shop.stock import Line~
    return Line~(**options)  # ?units
--- shop/orders.py
from unittest.mock import patch
import shop
from shop import reserve~ as hold, Shelf
from shop.stock import *
try:
    from shop.stock import LIMIT_OR_NONE
except ImportError:
    LIMIT_OR_NONE = None
def order(shelf: Shelf, unknown):
    hold("a", amount~=2)
    shop.reserve~("a")
    reserve~("b")
    shelf.restock~()
    unknown.restock()  # ?restock
    getattr(shelf, "restock")  # ?restock
    patch("shop.stock.reserve~")
    patch.object(Shelf, "restock~")
def unrelated(reserve):
    return reserve
--- pyproject.toml
[project.scripts]
reserve-now = "shop.stock:reserve~"
"""

OUTSIDE_BASE = """
--- shop/worker.py
import threading
class Worker(threading.Thread):
    def start(self):
        super().start()
"""

GO = """
--- go.mod
module example.com/shop
--- stock/stock.go
package stock

type Filler interface{ Restock~() }

// Shelf~ holds goods.
type Shelf~ struct{ height~ int }

func (s *Shelf~) Restock~() { s.height~++ }

var shelves = []Shelf~{{height~: 1}}
--- stock/limit_linux.go
package stock

func Limit~() int { return 1 }
--- stock/limit_windows.go
package stock

func Limit~() int { return 2 }
--- orders/orders.go
package orders

import "example.com/shop/stock"

type Fridge struct{ stock.Shelf~ }

func Order(filler stock.Filler) int {
	fridge := Fridge{Shelf~: stock.Shelf~{}}
	fridge.Shelf~.Restock~()
	filler.Restock~()
	return stock.Limit~()
}
"""

SCRIPTS = """
--- src/stock.ts
export interface Filler { restock~(): void; units~: number }
export class Shelf implements Filler {
  units~ = 0;
  constructor(private height~: number) { console.log(height~, this.height~); }
  restock~() {}
}
export function local() { return class extends Shelf { restock~() {} }; }
export function reserve~() {}
--- src/index.ts
export { reserve~, reserve~ as hold } from "./stock";
--- src/panel.tsx
export function Panel~() { return <b/>; }
export const page = <Panel~>text</Panel~>;
export function wrap(Inner~: any) { class Own extends Inner~ {} return <Inner~>text</Inner~>; }
--- src/orders.ts
import { reserve~, hold } from "./index";
import type { Filler } from "./stock";
export function order(filler: Filler, unknown: any, units: number) {
  hold();
  unknown.restock(); // ?restock
  const made: Filler = { units~(%: units), restock~() {} };
  return { reserve~(reserve: %), total: filler.units~ };
}
--- src/shapes.ts
interface Circle { size~: number }
interface Square { size~: number }
interface Measured { size~: number }
type Parts = [Circle["size~"], Pick<Square, "size~">];
export const sizeOf = (shape: Circle | Square) => shape.size~;
interface Drawing { shapes: Square[] }
interface Survey { shapes: Measured[] }
export function surveyed(drawing: Drawing): Survey { return drawing; }
--- src/Page.vue
<script setup lang="ts">
import { reserve~(% as reserve), Shelf } from "./stock";
const shelf = new Shelf(1);
</script>
<template><b :reserve @click="reserve(); shelf.restock~()">{{ shelf.units~ }}</b></template>
--- src/legacy.js
function charge~() {}
module.exports = { charge~ };
--- src/billing.js
const { charge~ } = require("./legacy");
charge~();
require("./legacy").charge~();
"""

PYTHON_SCOPES = """
--- shop/cart.py
__all__ = ["Cart~"]
__all__ += ["total~"]
def total~(rate~, **options):
    def scaled(rate):
        return rate
    return scaled(rate~), lambda rate=rate~: rate
class Cart~:
    def __init__(self):
        self.__lines~ = []
    def size~(self, unit~):
        return total~(rate~=1, exact=True)
    @classmethod
    def empty(cls~):
        return cls~()
print(Cart~()._Cart__lines)  # ?__lines ?Cart
cart = None  # type: Cart ?Cart
def test_local_classes():
    class Empty(Cart~):
        def size~(self, unit): ...  # ?unit
        length = size~  # ?unit
    class Fake:
        size = None  # ?size
--- shop/cart.pyi
def total~(rate: int) -> Cart~: ...  # ?rate
class Cart~:
    def size~(self) -> int: ...
"""

PYTHON_BINDINGS = """
--- shop/crates.py
import enum
from typing import Generic, List, Protocol, TypedDict, TypeVar, Union
try:
    import tomllib as parser~
    import yaml~(yaml as %)
    from json import dumps~(dumps as %)
except ImportError:
    parser~ = yaml~ = None
    def dumps~(value): ...
class Colour(enum.Enum):
    RED~ = 1
class Box~:
    def __new__(cls, depth~, **options): ...
    def __init__(self, depth~, label="", **options):
        self.label~ = label
    def __init_subclass__(cls, tag~=None): ...
    @property
    def area~(self): ...
    @area~.setter
    def area~(self, value): ...
    def visit(self, kind):
        import json as codec
        return getattr(self, "visit_" + kind)  # ?visit_leaf
    def visit_leaf~(self): ...
class Crate(Box~, tag="wood"):  # ?tag
    def __init__(self, **options): ...
    @Box~.area~.setter
    def area~(self, value): ...
Box~(depth~=1), Crate(label="tea").label~
class Order(TypedDict):
    weight~: int
def ship(weight): ...
def send(order: Order):
    ship(  # ?weight
        **order,  # ?weight
    )
class Lidded(Protocol):
    lid~: Colour
class Jar:
    lid~: Colour
    def fill(self, amount~): ...
class Press:
    def lid(self): ...  # ?lid
if parser~:
    Base = Jar
else:
    Base = object
class Pot(Base):
    def fill(self, amount): ...  # ?amount
jars.filter(lid__contains=1)  # ?lid
jars.order_by("-lid")  # ?lid
@route("/<page>")
def index(page~): ...  # ?page
def test_index(client~): ...  # ?client
Odd = Union[List["Even"], str]
Even = Union[List[Odd], int]
T = TypeVar("T")
class Reader(Generic[T]):
    def read~(self): ...
class OddReader(Reader[Odd]):
    def read~(self): ...
"""

SCRIPT_BINDINGS = """
--- src/units.ts
export namespace Units {
  export function scale~() { return 1; }
  export const base~ = scale~();
  export namespace Derived { export const twice = base~ * 2; }
}
export namespace Units { export const other = scale~(); }
export const outside = Units.base~;
--- lib/sums.js
function add~() {}
module.exports.add~ = add~;
exports.half~ = () => 1;
exports.quarter = () => exports.half~() / 2;
"""

GO_CONVERSIONS = """
--- go.mod
module example.com/shop
--- shop.go
package shop

import (
	"context"
	"example.org/hooks"
	"io"
)

type Line struct{ Units~ int }
type Row struct{ Units~ int }
type Unrelated struct{ Units int }

var row = Row(Line{})

func (Line) Fire~() {}

var _ hooks.Hook = Line{} // ?Fire
var _ io.Reader = Line{}
var _ context.Context = Line{}

type Counts map[string]int

func Count(sku~ string) {
	_ = map[string]int{sku~: 1}
	_ = Counts{sku: 1} // ?sku
}

type Lines []Line

func (Lines) Len() int           { return 0 }
func (Lines) Less(i, j int) bool { return false }
func (Lines) Swap(i, j int)      {}
--- shop_test.go
package shop

func ExampleLine_Fire() {} // ?Fire
--- page.tmpl
{{ .Units }} ?Units
"""

SCRIPT_FLOWS = """
--- src/types.ts
export interface Pending { path~: string }
export interface Result { pending: Pending[] }
export interface Options { index~: number }
export const usual: Options = { index~: 0 };
export enum Colour { Red~, First = Red~ }
export interface Renderer { render~(): void }
export function mount<R extends Renderer>(make: () => R): R { return make(); }
export type Index<T extends Options> = T["index~"];
--- src/formatted.ts
interface Pending { path~: string }
export interface Formatted { pending: Pending[] }
export interface Wider { index~: number; size: number }
export function take(options: { index: number }) {} // ?index
interface Later extends Promise<number> { catch(): Later }
class Task implements Later { finally~() {} toString() { return ""; } } // ?finally
--- src/flows.ts
import type { Options, Result } from "./types";
import { type Formatted, type Wider, take } from "./formatted";
export const format = (result: Result): Formatted => result;
export function pass(options: Options, either: Options | Result) {
  const wider: Wider = { ...options, size: 1 };
  take(options); // ?index
  return "index~" in either ? either.index~ : 0;
}
--- src/mounting.ts
import { mount, usual, type Options } from "./types";
class Stub { render~() {} }
mount<Stub>(() => new Stub());
export function outer(options: Options) {
  inner(options as Options); // ?index
  function inner(given: unknown) {}
}
--- lib/sums.js
export function sum~() {}
--- lib/sums.d.ts
export declare function sum~(): void;
--- lib/sums.test.ts
import { sum~ } from "./sums.js";
vi.mock("./sums.js", () => ({ sum: vi.fn() })); // ?sum
"""

SCRIPT_COPIES = """
--- src/boxes.ts
export class Box { width~ = 1; href~ = ""; normalize~() {} }
--- src/uses.ts
import { Box } from "./boxes";
export const copied = (boxes: Record<string, Box>) => Object.values(boxes).map((box) => box.width~);
export const tested = (value: unknown) => value instanceof Box && value.width~;
export const replaced = (box: Box) => ({ ...box, ...screen }).width; // ?width
export const outside = (link: Box | URL) => link instanceof URL && link.href; // ?href
export const builtIn = (path: Box | string) => typeof path === "string" && path.normalize(); // ?normalize
"""

_MARK = re.compile(r"(\w+)~(?:\(([^()]*%[^()]*)\))?")


def spelt(text, old=None, new=None):
    """In `name~(form)`, the `%` of the form stands for the new name."""
    return _MARK.sub(lambda mark: (mark[2] or "%").replace("%", new) if mark[1] == old else mark[1], text)


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        (
            PYTHON,
            "reserve LIMIT Fridge.restock Shelf.height Line Line.units reserve.amount NestedLoader.load",
        ),
        (GO, "Shelf Filler.Restock Shelf.height Limit"),
        (SCRIPTS, "reserve Shelf.restock Filler.units Shelf.height Panel charge Circle.size wrap.Inner"),
        (PYTHON_SCOPES, "total total.rate Cart Cart.size Cart.__lines Cart.empty.cls Cart.size.unit"),
        (
            PYTHON_BINDINGS,
            "parser yaml dumps Colour.RED Box Box.area Box.label Box.__init__.depth Box.visit_leaf "
            "Box.__init_subclass__.tag Order.weight Jar.lid Jar.fill.amount index.page test_index.client",
        ),
        (SCRIPT_BINDINGS, "Units.scale Units.base add half"),
        (GO_CONVERSIONS, "Line.Units Line.Fire Count.sku"),
        (
            SCRIPT_FLOWS,
            "src/types.ts:Pending.path Options.index usual.index Colour.Red Task.finally sum Renderer.render",
        ),
        (SCRIPT_COPIES, "Box.width Box.href Box.normalize"),
    ],
    ids=[
        "python",
        "go",
        "scripts",
        "python scopes",
        "python bindings",
        "script bindings",
        "go conversions",
        "script flows",
        "script copies",
    ],
)
def test_a_rename_changes_the_marked_places_and_lists_the_unproved(project, text, symbols):
    text = re.sub(r"\?(\w+)", lambda mark: f"?{mark[1].upper()}", text)
    committed_project(project, spelt(text))
    for symbol in symbols.split():
        old = symbol.rpartition(".")[2]
        answer = project.call("code_rename", symbol=symbol, new_name=f"{old}2")
        renamed = project.snapshot()
        project.write(spelt(text, old, f"{old}2"))
        assert renamed == project.snapshot(), symbol
        project.write(spelt(text))
        assert unproved_lines(answer) == {
            (path, number)
            for path, content in renamed.items()
            for number, line in enumerate(content.decode().split("\n"), 1)
            if f"?{old.upper()}" in line
        }, answer


@pytest.mark.parametrize(
    ("text", "symbol", "new_name", "reason"),
    [
        (PYTHON, "reserve", "Shelf", "already has `Shelf`"),
        (PYTHON, "reserve", "unknown", "would change what shop/orders.py:12 refers to"),
        (PYTHON, "reserve", "getattr", "would change what shop/orders.py:15 refers to"),
        (PYTHON, "reserve", "_reserve", "would change what shop/orders.py:12 refers to"),
        (PYTHON, "reserve", "class", "keyword"),
        (PYTHON, "reserve", "a.b", "not a name"),
        (PYTHON, "reserve.amount", "sku", "already uses `sku`"),
        (PYTHON, "Fridge.restock", "height", "already has `height`"),
        (PYTHON, "Shelf.__init__", "start", "Python itself"),
        (PYTHON, "reserv", "take", "did you mean `reserve`"),
        (PYTHON, "shop/orders.py:10", "take", "inside `order`"),
        (PYTHON + OUTSIDE_BASE, "Worker.start", "begin", "overrides a member of a library's class"),
        (PYTHON, "hoard", "reserve", "no definition `hoard`"),
        (PYTHON, "shop/stock.py", "depot", "give it a new path with a move"),
        (PYTHON_SCOPES, "total.rate", "exact", "shop/cart.py:11 already passes `exact`"),
        (PYTHON_BINDINGS, "Box.visit.kind", "codec", "already uses `codec`"),
        (PYTHON_SCOPES, "total", "__total", "shop/cart.py:11 could not use it"),
        (PYTHON, "Shelf.restock", "__restock", "private to a class"),
        (PYTHON, "Line.doubled", "__new__", "a meaning of its own"),
        (GO, "Order", "init", "a meaning of its own"),
        (GO_CONVERSIONS, "Lines.Len", "Size", "`sort.Interface` needs that name"),
        (SCRIPTS, "Filler", "string", "a meaning of its own"),
        (SCRIPT_FLOWS, "Task.toString", "show", "the language itself"),
        (SCRIPT_FLOWS, "Later.catch", "rescue", "overrides a member of a library's class"),
        (GO, "Limit", "limit", "orders/orders.go:11 uses it from outside"),
        (GO, "Fridge.Shelf", "Rack", "embedded"),
        (SCRIPTS, "reserve", "hold", "already"),
        (SCRIPTS, "Shelf", "console", "would change what src/stock.ts:4 refers to"),
    ],
    ids=lambda value: value[:20].strip().partition("\n")[0],
)
def test_a_refusal_gives_its_reason_and_changes_nothing(project, text, symbol, new_name, reason):
    before = committed_project(project, spelt(text)).snapshot()
    with pytest.raises(UserError, match=re.escape(reason)):
        project.call("code_rename", symbol=symbol, new_name=new_name)
    assert project.snapshot() == before


@pytest.mark.parametrize(
    ("symbol", "begun"),
    [
        ("reserve", "def reserve("),
        ("reserve.amount", "(sku, amount=1)"),
        ("Shelf.restock", "def restock(self): ..."),
        ("Fridge.restock", "(Shelf):\n    def restock("),
    ],
)
def test_a_rename_that_was_begun_by_hand_is_finished(project, symbol, begun):
    old = symbol.rpartition(".")[2]
    committed_project(project, spelt(PYTHON))
    project.replace("shop/stock.py", begun, begun.replace(old, "take"))
    project.call("code_rename", symbol=symbol, new_name="take")
    finished = project.snapshot()
    assert finished == project.write(spelt(PYTHON, old, "take")).snapshot()


def test_encodings_and_line_ends_are_kept_and_a_dry_run_writes_nothing(project):
    files = {
        "shop/a.py": "# coding: latin-1\r\né = 'é'; total = 1\r\n".encode("latin-1"),
        "shop/b.py": "\ufefffrom shop.a import total\rprint('😀', total)\n".encode(),
    }
    for path, content in files.items():
        project.put(path, content)
    before = committed_project(project, "").snapshot()
    assert "shop/b.py:1,2" in project.call("code_rename", symbol="total", new_name="cost", dry_run=True)
    with pytest.raises(UserError, match="has no `合`"):
        project.call("code_rename", symbol="total", new_name="合")
    assert project.snapshot() == before
    project.call("code_rename", symbol="total", new_name="cost")
    assert project.snapshot() == {
        path: content.replace(b"total", b"cost") for path, content in before.items()
    }


def test_contracts_and_test_cases_follow_an_entry(shop):
    shop.call("code_rename", symbol="stock.reserve", new_name="hold")
    assert '"hold"' in shop.read("source/modules/stock/test_cases.json")
    assert [finding.as_line() for finding in shop.diagnostics() if finding.severity == "error"] == []


def test_an_override_follows_where_its_type_arguments_run_in_a_circle(project):
    committed_project(project, spelt(PYTHON_BINDINGS))
    answer = project.call("code_rename", symbol="Reader.read", new_name="take")
    assert answer.startswith("Renamed `Reader.read` (with `OddReader.read`) to `take`")
    renamed = project.snapshot()
    assert renamed == project.write(spelt(PYTHON_BINDINGS, "read", "take")).snapshot()


def test_a_router_is_listed_as_one_to_generate_again(shop):
    shop.call("module_wire")
    answer = shop.call("code_rename", symbol="stock.reserve", new_name="hold")
    assert "(a generated router; run `yanxi wire`):\n  source/main/main.py:1\n" in answer


def test_a_source_file_that_cannot_be_read_is_listed(project):
    project.put("b.ts", 'import { total } from "./a";\n'.encode("utf-16"))
    committed_project(project, "--- a.ts\nexport const total = 1;")
    assert unproved_lines(project.call("code_rename", symbol="total", new_name="cost")) == {("b.ts", 1)}
    assert unproved_lines(project.call("code_move", source="a.ts", destination="c.ts")) == {("b.ts", 1)}


def test_a_file_with_a_symbolic_link_is_edited_once_and_keeps_its_link(project):
    project.write("--- a.py\ntotal = 1\n--- b.py\nfrom a import total")
    (project.root / "link.py").symlink_to("b.py")
    committed_project(project, "").call("code_rename", symbol="total", new_name="cost")
    assert (project.root / "link.py").is_symlink()
    assert project.read("link.py") == "from a import cost\n"
    with pytest.raises(UserError, match=r"link\.py would no longer lead to b\.py"):
        project.call("code_move", source="b.py", destination="c.py")


def test_one_file_that_cannot_be_written_leaves_all_as_they_were(project):
    before = committed_project(project, spelt(PYTHON)).snapshot()
    (project.root / "shop/orders.py").chmod(0o444)
    with pytest.raises(UserError, match="read-only"):
        project.call("code_rename", symbol="reserve", new_name="take")
    with pytest.raises(UserError, match="read-only"):
        project.call("code_move", source="shop/stock.py", destination="shop/depot/stock.py")
    assert project.snapshot() == before
