"""Members, calls and interfaces as a project stands, with no baseline. Any finding that is not marked
fails."""

import pytest

PYTHON = """
    --- shop/__init__.py
    --- shop/cart.py
    from dataclasses import dataclass, field
    from enum import Enum
    from typing import Generic, NamedTuple, Optional, TypeVar
    T = TypeVar("T")
    class State(Enum):
        OPEN = 1
    @dataclass
    class Item:
        sku: str
        count: int = 1
        notes: list[str] = field(default_factory=list)
        def cost(self, rate, *, rounded=False): ...
    class Pair(NamedTuple):
        left: Item
        right: int
    class Box(Generic[T]):
        def open(self) -> T: ...
    class Cart:
        def __init__(self, first: Item):
            self.items: list[Item] = [first]
            self.by_sku: dict[str, Item] = {}
        @property
        def last(self) -> Optional[Item]: ...
        @classmethod
        def empty(cls) -> "Cart": ...
        @staticmethod
        def parse(text): ...
        async def load(self) -> Item: ...
        def __enter__(self) -> Item: ...
    def boxed() -> Box[Item]: ...
"""
GO = """
    --- go.mod
    module example.com/shop
    --- cart/cart.go
    package cart
    import "sync"
    type Item struct{ SKU string }
    func (i Item) Cost(rate int) int { return rate }
    type Base struct{ ID int }
    func (b *Base) Save() error { return nil }
    type Cart struct {
        Base
        Items []*Item
        BySKU map[string]Item
        Added chan Item
    }
    type Locked struct{ sync.Mutex }
    type Items []Item
    type Copy Item
    type Same = Item
    type Box[T any] struct{ Value T }
    type Saver interface{ Save() error }
    func Load(id int, tags ...string) (*Cart, error) { return nil, nil }
    func Keep(s Saver) {}
    func Both(c *Cart, err error) {}
"""
TYPESCRIPT = """
    --- src/cart.ts
    export interface Item { sku: string; note?: string; cost(rate: number): number }
    export enum State { Open }
    export abstract class Base { abstract save(): void; id = 1 }
    export class Cart extends Base {
      items: Item[] = [];
      bySku = new Map<string, Item>();
      constructor(public first: Item, size = 1) { super(); }
      save() {}
      async load(): Promise<Item> { return this.first; }
      static empty(): Cart { return null!; }
    }
    export class Box<T> { constructor(readonly value: T) {} }
    export const api = { list(page: number) { return page; } };
    export function place(order: { sku: string; count?: number }) {}
    export function pick(a: string): Item;
    export function pick(a: number, b: number): Item;
    export function pick(a: unknown, b?: number): Item { return null!; }
"""

CASES = {
    "python: where a receiver's type comes from": PYTHON
    + """
    --- app.py
    from typing import cast
    from shop.cart import Cart, Item, Pair, State, boxed
    async def use(cart: "Cart | None", pair: Pair, anything):
        cart.gone  <<< member-missing(gone)
        Item("a").gone()  <<< member-missing(gone)
        cart.items[0].gone  <<< member-missing(gone)
        for item in cart.items: item.gone  <<< member-missing(gone)
        for sku, value in cart.by_sku.items(): value.gone  <<< member-missing(gone)
        [each.gone for each in cart.by_sku.values()]  <<< member-missing(gone)
        cart.last.gone  <<< member-missing(gone)
        Cart.empty().gone  <<< member-missing(gone)
        (await cart.load()).gone  <<< member-missing(gone)
        with cart as entered: entered.gone  <<< member-missing(gone)
        cast(Item, anything).gone  <<< member-missing(gone)
        boxed().open().gone  <<< member-missing(gone)
        pair.left.gone  <<< member-missing(gone)
        State.SHUT  <<< member-missing(SHUT)
        State.OPEN.value, pair._replace, cart.__dict__, Cart.__name__, anything.gone, cart.items.sort
    """,
    "python: calls": PYTHON
    + """
    --- app.py
    from shop.cart import Cart, Item, Pair
    def use(item: Item, rest, named):
        item.cost()  <<< call-mismatch(cost)
        item.cost(1, 2)  <<< call-mismatch(cost)
        item.cost(1, round=True)  <<< call-mismatch(round)
        item.cost(1, rate=2)  <<< call-mismatch(rate)
        Item()  <<< call-mismatch(Item)
        Item("a", size=1)  <<< call-mismatch(size)
        Pair(item)  <<< call-mismatch(Pair)
        Cart()  <<< call-mismatch(Cart)
        Cart.parse()  <<< call-mismatch(parse)
        item.cost(*rest), item.cost(**named), item.cost(rate=1, rounded=True), Item.cost(item, 1)
        Item("a", 2, []), Cart(item).parse("a"), Cart.empty()
        try:
            item.cost()
        except TypeError: ...
    """,
    "python: working code that only looks broken": PYTHON
    + """
    --- app.py
    import functools, outside
    from typing import Protocol
    from shop.cart import Cart, Item
    class Gift(Item):
        def wrap(self): ...
        def cost(self): ...
    class Remote(outside.Base): ...
    class Lazy:
        def __getattr__(self, name): ...
    class Filled:
        def __init__(self, **values):
            for name in values: setattr(self, name, values[name])
    class Mixin:
        def run(self): return self.provided_elsewhere
    class Late:
        def __get__(self, instance, owner) -> Cart: ...
    class Holder:
        cart = Late()
    class Sized(Protocol):
        def size(self): ...
    class Other:
        def only_here(self): ...
    @outside.decorate
    def changed(a): ...
    def use(item: Item, cart: Cart, second: Cart, sized: Sized, flag):
        item.wrap(), item.cost(), Remote().anything, Lazy().anything, Filled().anything, Holder().cart.items
        changed(), sized.more
        if isinstance(cart, Other): cart.only_here()
        second.label = 1
        print(second.label)
        value = Cart(item)
        while flag:
            flag = value.only_here
            value = Other()
        if flag: second = Other()
        second.only_here()
    """,
    "python: enums, mocks and pydantic's extra fields": """
    --- app.py
    import enum
    from unittest import mock
    from pydantic import BaseModel, ConfigDict
    class Planet(enum.Enum):
        EARTH = (1, 2)
        def __init__(self, mass, radius): ...
    class Open(BaseModel):
        model_config = ConfigDict(extra="allow")
    class Child(Open): ...
    class Old(BaseModel):
        class Config:
            extra = "allow"
    class ByKeyword(BaseModel, extra="allow"): ...
    class Closed(BaseModel):
        model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    Planet((1, 2)), Open().more, Child().more, Old().more, ByKeyword().more
    Closed().more  <<< member-missing(more)
    with mock.patch("app.Closed"):
        Closed.return_value, Closed.assert_called_once()
    """,
    "python: dataclass options with spaces, and a default from a plain base": """
    --- app.py
    from dataclasses import dataclass
    class Defaults:
        size = 1
    @dataclass(kw_only = True)
    class Tagged:
        tag: str
    @dataclass
    class Box(Tagged, Defaults):
        name: str
        size: int
    Box("a", tag="b")
    Box(tag="b")  <<< call-mismatch(Box)
    """,
    "python: objects that other code fills": """
    --- app.py
    class Arguments: ...
    class Settings:
        debug = False
    class Printed:
        size = 1
    def load(parser, values):
        arguments, settings, printed = Arguments(), Settings(), Printed()
        parser.parse_args(namespace=arguments)
        settings.__dict__.update(values)
        print(arguments.verbose, settings.host, printed.__dict__)
        return printed.host  <<< member-missing(host)
    """,
    "typescript: a cast counts before the value's own type": """
    --- src/values.ts
    export interface Options { size: number; label?: string }
    export const anything = { size: 1 } as any;
    export const options = { size: 1 } as Options;
    export const fixed = { size: 1 } as const;
    export const noop = (() => {}) as (size: number) => void;
    export const defaults = { resize: (() => {}) as (size: number) => void };
    export class Panel { resize = (() => {}) as (size: number) => void; }
    export default { size: 1 } as Options;
    export function Box(props: { className?: string }) { return null; }
    --- src/app.tsx
    import main, { anything, Box, defaults, fixed, noop, options, Panel } from "./values";
    anything.label; options.label; main.label; noop(1); defaults.resize(1); new Panel().resize(1);
    export const box = <Box css={{}} />;
    options.gone;  <<< member-missing(gone)
    fixed.label;  <<< member-missing(label)
    """,
    "typescript: members that are not required": """
    --- src/app.ts
    interface Stored { id: number }
    interface User extends Stored { email: string }
    interface Draft extends Omit<User, "id"> { token: string }
    interface Patch extends Partial<User> { token: string }
    interface Deeper extends Patch {}
    interface Contact extends Pick<User, "email"> {}
    interface Spaced { note ?: string; size: number }
    class Point { constructor(public x: number, public label?: string) {} }
    export const draft: Draft = { email: "", token: "" };
    export const deeper: Deeper = { token: "" };
    export class Person implements Contact { email = "" }
    export const spaced: Spaced = { size: 1 };
    export const point: Point = { x: 1 };
    export const patch: Patch = { email: "" };  <<< implementation-mismatch({)
    """,
    "typescript: enum values, computed names and unchecked files": TYPESCRIPT
    + """
    --- src/app.ts
    import { State } from "./cart";
    enum Side { Left = "left" }
    const KEY = "key";
    class Computed { [KEY]() {} }
    interface Keyed { [KEY]: number; size: number }
    class Listed { *[Symbol.iterator]() {} }
    export function use(state: State, side: Side, keyed: Keyed) {
      state.toFixed(); side.toUpperCase(); new Computed().key(); keyed.key;
      Side.Right;  <<< member-missing(Right)
      new Listed().gone;  <<< member-missing(gone)
    }
    // @ts-nocheck
    --- src/unchecked.ts
    /* Old code. */
    // @ts-nocheck
    class Own { run(a: number) { this.added = a; } }
    export function use() { new Own().added; new Own().run(); }
    """,
    "python: a variable follows its assignments": PYTHON
    + """
    --- app.py
    from shop.cart import Cart, Item
    def use(flag):
        value = Item("a")
        value.items  <<< member-missing(items)
        value = Cart(value)
        value.items
        maybe = None
        if flag: maybe = Item("b")
        maybe.gone  <<< member-missing(gone)
    """,
    "python: abstract classes and coroutines": PYTHON
    + """
    --- app.py
    import abc, asyncio
    from shop.cart import Cart
    class Store(abc.ABC):
        @abc.abstractmethod
        def save(self): ...
    class Half(Store): ...
    class Whole(Store):
        def save(self): ...
    async def use(cart: Cart):
        Half()  <<< implementation-mismatch(Half)
        Whole()
        cart.load()  <<< await-missing(load)
        cart.load().sku  <<< await-missing(load)
        pending = cart.load()
        await asyncio.gather(pending, cart.load())
    """,
    "go: where a receiver's type comes from": GO
    + """
    --- app/app.go
    package app
    import "example.com/shop/cart"
    func Use(c *cart.Cart, all cart.Items, box cart.Box[cart.Item], value any) {
        c.Gone()  <<< member-missing(Gone)
        for _, item := range c.Items { item.Gone() }  <<< member-missing(Gone)
        c.BySKU["a"].Gone()  <<< member-missing(Gone)
        (<-c.Added).Gone()  <<< member-missing(Gone)
        all[1:][0].Gone()  <<< member-missing(Gone)
        box.Value.Gone()  <<< member-missing(Gone)
        loaded, _ := cart.Load(1)
        loaded.Gone()  <<< member-missing(Gone)
        value.(cart.Same).Gone()  <<< member-missing(Gone)
        switch v := value.(type) {
        case *cart.Item: v.Gone()  <<< member-missing(Gone)
        }
        for _, row := range []struct{ in cart.Item }{} { row.in.Gone() }  <<< member-missing(Gone)
        cart.Copy{}.Cost(1)  <<< member-missing(Cost)
        _ = []cart.Item{{Size: 1}}  <<< call-mismatch(Size)
        c.Save(); _ = c.ID; _ = c.Base.ID; _ = cart.Copy{}.SKU; new(cart.Locked).Lock()
    }
    """,
    "go: calls and interfaces": GO
    + """
    --- cart/export_test.go
    package cart
    func (c *Cart) ForTests() {}
    --- cart/cart_test.go
    package cart_test
    import "example.com/shop/cart"
    type table map[int]string
    const first = 1
    func use(c *cart.Cart, item cart.Item) cart.Saver {
        item.Cost()  <<< call-mismatch(Cost)
        item.Cost(1, 2)  <<< call-mismatch(Cost)
        only := cart.Load(1)  <<< call-mismatch(Load)
        cart.Keep(item)  <<< implementation-mismatch(Keep)
        var _ cart.Saver = cart.Base{}  <<< implementation-mismatch(cart.Base)
        cart.Load(1, "a", "b"); cart.Both(cart.Load(1)); cart.Keep(c); cart.Item.Cost(item, 1); c.ForTests()
        _ = table{first: "a"}
        return &item  <<< implementation-mismatch(&item)
    }
    """,
    "typescript: where a receiver's type comes from": TYPESCRIPT
    + """
    --- src/app.ts
    import { api, Box, Cart, type Item, pick, State } from "./cart";
    export async function use(cart: Cart | undefined, box: Box<Item>, value: unknown) {
      cart?.gone;  <<< member-missing(gone)
      cart!.first.gone;  <<< member-missing(gone)
      for (const item of cart.items) item.gone;  <<< member-missing(gone)
      cart.items.map((item) => item.gone);  <<< member-missing(gone)
      cart.bySku.get("a").gone;  <<< member-missing(gone)
      (await cart.load()).gone;  <<< member-missing(gone)
      const { gone } = box.value;  <<< member-missing(gone)
      (value as Item).gone;  <<< member-missing(gone)
      pick("a").gone;  <<< member-missing(gone)
      Cart.gone();  <<< member-missing(gone)
      api.gone();  <<< member-missing(gone)
      State.Shut;  <<< member-missing(Shut)
      cart.id; cart.toString(); Cart.name; cart.items.length;
    }
    """,
    "typescript: what an intersection or a spread may add": TYPESCRIPT
    + """
    --- src/app.ts
    import type { Sent } from "library";
    interface Timed { params: { ttl: number }; send(a: number): void }
    interface Named { params: { name: string }; send(): void }
    export const sent: Sent & { params: { ttl: number } } = { params: { ttl: 1, more: 2 } };
    export function use(both: Timed & Named, one: Timed & { id: 1 }, given: any) {
      both.params.name; both.send();
      one.params.name;  <<< member-missing(name)
      const spread: Named = { ...given, more: 1, params: { name: "", more: 1 } };
    }
    """,
    "typescript: calls and interfaces": TYPESCRIPT
    + """
    --- src/app.ts
    import { api, Base, Cart, type Item, pick, place } from "./cart";
    class Half implements Item { sku = "" }  <<< implementation-mismatch(Half)
    class Lazy extends Base {}  <<< implementation-mismatch(Lazy)
    export const lazy: Base = new Lazy();
    abstract class Later extends Base {}
    export function use(cart: Cart, rest: [number]) {
      new Cart();  <<< call-mismatch(Cart)
      api.list(1, 2);  <<< call-mismatch(list)
      pick();  <<< call-mismatch(pick)
      place({ sku: "a", size: 1 });  <<< call-mismatch(size)
      const item: Item = { sku: "a" };  <<< implementation-mismatch
      if (cart.load()) {}  <<< await-missing(load)
      cart.load(); cart.load().then(() => 1); pick(1, 2); api.list(...rest); place({ sku: "a" });
      // @ts-expect-error
      cart.gone();
      const mock: Item = {
        // @ts-ignore
        sku: 1,
      };
      const after: Item = {  <<< implementation-mismatch
        sku: "a",
      };
    }
    """,
    "go: assertions, results and arguments on later lines": """
    --- go.mod
    module example.com/shop
    --- shop.go
    package shop
    import "io"
    type Saver interface { Save() }
    type Loader interface { io.Reader; Load() }
    type memory struct{}
    func open() (*memory, error) { return nil, nil }
    func keep(name string, saver Saver) {}
    func use(saver Saver, loader Loader) (Saver, error) {
        _ = saver.(*memory)  <<< implementation-mismatch(*memory)
        _ = saver.(Loader)
        loader.Read(nil)
        loader.Peek()  <<< member-missing(Peek)
        keep("a",
            memory{})  <<< implementation-mismatch(memory)
        return open()  <<< implementation-mismatch(open)
    }
    """,
    "go: embedded arrays, aliases and method expressions": """
    --- go.mod
    module example.com/shop
    --- shop.go
    package shop
    type noCompare [0]func()
    type Token struct { noCompare; raw string }
    type token = Token
    func (t token) kind() int { return 0 }
    type Saver interface { Save() }
    type file struct{}
    func (file) Save() {}
    func (t *Token) store(saver Saver) {}
    var Store = (*Token).store
    func use() { Token{raw: "a"}.kind(); Store(&Token{}, file{}) }
    """,
    "typescript: a declared type counts before an arrow function's own": """
    --- app.ts
    interface SetHeader { (name: string): void; (name: string, value: string): void }
    class Context { header: SetHeader = (name, value) => {} }
    const set: SetHeader = (name, value) => {};
    new Context().header("a"); set("a");
    interface Clock { now(): number }
    class Still {}
    export const clock: Clock = new Still();  <<< implementation-mismatch(new)
    """,
    "typescript: types that come from the context or from a returned literal": """
    --- app.ts
    interface Clock { now(): number }
    interface Dated { day: number }
    class Still { tick() {} }
    type Nothing = void;
    function setUp() { const still = new Still(); return { still }; }
    function signal(value: Nothing) {}
    function bound(this: Still) { this.tock(); }  <<< member-missing(tock)
    export const make: () => Clock = () => new Still();  <<< implementation-mismatch(new)
    export const wide: () => Dated = () => ({ day: 1, more: 2 });
    export const both = (): Clock & Dated => ({ day: 1 });  <<< implementation-mismatch({)
    const pick = (a: boolean, b: any): Clock => (a ? b : new Still());
    export const kept = { day: 1, more: 2 } satisfies Dated;  <<< call-mismatch(more)
    export const days: Dated[] = [];
    days.push({ day: 1, more: 2 });  <<< call-mismatch(more)
    setUp().still.tick(); signal();
    """,
    "go: a member that its package does not export": """
    --- go.mod
    module example.com/shop
    --- cart/cart.go
    package cart
    type Cart struct{ items int }
    func Size(c Cart) int { return c.items }
    --- main.go
    package main
    import "example.com/shop/cart"
    type counter struct{ items int }
    type both struct { cart.Cart; counter }
    func use(c cart.Cart, b both) int { return b.items + c.items }  <<< member-missing
    """,
    "typescript: a tag with a spread may have any attribute": """
    --- app.tsx
    function Card(props: { title: string }) { return null; }
    export const loose = (report: any) => <Card {...report} start="a" />;
    export const strict = () => <Card title="a" start="a" />;  <<< call-mismatch(start)
    """,
    "python: a class in brackets is not always a generic": """
    --- app.py
    from enum import StrEnum
    class Kind(StrEnum):
        A = "A"
        def label(self): ...
    class Registry:
        def __class_getitem__(cls, key): return cls()
        def label(self): ...
    def use(key):
        Kind[key].label(), Registry[key].label()
        Kind[key].label(1)  <<< call-mismatch(label)
    """,
    "typescript: an inferred type argument may differ from its bound": """
    --- app.ts
    interface Action { test: (event: number, state: number) => boolean }
    const register = <T extends Action>(action: T) => action as T & { id: string };
    const zoom = register({ test: (event) => true, step: 2 });
    zoom.test(1); zoom.step;
    """,
    "python: slots do not order a dataclass's fields": """
    --- app.py
    from dataclasses import dataclass
    @dataclass
    class Pair:
        __slots__ = ("a", "b")
        b: int
        a: int
    Pair(1, a=2)
    Pair(1, b=2)  <<< call-mismatch(b)
    """,
    "python: members that are given in unusual ways": """
    --- app.py
    import abc
    from unittest import mock
    class Colours:
        red = 1
        locals().update(green=2)
    class Bag:
        size = 0
    class Shape(abc.ABC):
        @abc.abstractmethod
        def area(self): ...
    class Root:
        def __init__(self): ...
    class Left(Root):
        def __init__(self):
            super().__init__(1)
    class Right(Root):
        def __init__(self, size): ...
    class Both(Left, Right): ...
    def use(values):
        bag = Bag()
        vars(bag).update(values)
        with mock.patch.multiple(Shape, __abstractmethods__=set()):
            return Colours.green, bag.anything, Shape()
    """,
    "typescript: a generic function as a value, and a result that a comment excuses": """
    --- app.ts
    interface Named { name: string }
    interface Same { <T extends Named>(value: T): T }
    interface Plugin { start(): Named }
    export function use(same: Same, item: { name: string; size: number }) {
      const first = <T extends Named>(values: T[]): T => values[0];
      function all<T extends Named>(value: T): T[] { return [value]; }
      return first([item]).size + all(item)[0].size + same(item).size;
    }
    export const plugin: Plugin = {
      // @ts-expect-error
      start() {
        return {};
      },
    };
    """,
    "typescript: an interface that extends an intersection": """
    --- app.ts
    interface Touched { isTouched: boolean }
    type Meta = Touched & { count: number };
    interface GroupMeta extends Meta { size: number }
    export const read = (meta: GroupMeta) => [meta.isTouched, meta.count, meta.size];
    export const pass = (meta: GroupMeta): Touched => meta;
    export const typo = (meta: GroupMeta) => meta.touched;  <<< member-missing(touched)
    """,
    "typescript: namespaces, overloads and comments that the compiler accepts": """
    --- checks.ts
    export const minLength = 1;
    --- schemas.ts
    export const text = 1;
    --- app.ts
    import * as checks from "./checks";
    import * as schemas from "./schemas";
    const all = { ...schemas, ...checks };
    interface Plugin { name: string }
    namespace Plugin { export type Context = { id: 1 }; export const version = 1; }
    export const plugin: Plugin = { name: "a" };
    export const nameless: Plugin = {};  <<< implementation-mismatch
    interface Deferred<T> { resolve: (value: T | PromiseLike<T>) => void }
    class Row { id = 1 }
    class Entity {
      save(): void {}
      static save(one: Entity): void;
      static save(many: Entity[]): void;
      static save(given: unknown): void {}
      query(text: string, isTyped: true): Promise<Row>;
      query(text: string): Promise<any>;
      async query(text: string, isTyped?: true): Promise<any> {}
      async load() {}
    }
    export async function use(done: Deferred<void>, entity: Entity) {
      done.resolve(); entity.save(); (await entity.query("a")).length; all.minLength;
      entity.should.exist; entity.load().should.be.rejected;
      // @ts-expect-error A directive passes over
      // further comments and blank lines.

      entity.gone;
      entity.gone;  <<< member-missing(gone)
    }
    """,
    "typescript: keys that a narrowed or an inferred type allows": """
    --- app.ts
    type Account = { sign(options: { hash: string }): void } & { id: 1 };
    type RawAccount = { sign(options: { hash: string; raw?: boolean }): void };
    class Signer { sign(options: { hash: string }) {} }
    class RawSigner extends Signer { sign(options: { hash: string; raw?: boolean }) {} }
    declare function isRaw(account: unknown): account is RawAccount;
    declare function define<Given extends { urls: { http: string } } & { id: 1 }>(chain: Given): Given;
    export function use(account: Account, signer: Signer) {
      if (isRaw(account)) account.sign({ hash: "a", raw: true });
      if (signer instanceof RawSigner) signer.sign({ hash: "a", raw: true });
      define({ id: 1, urls: { http: "a", ws: "b" } });
    }
    """,
    "typescript: several sources of Object.assign, and an await before type arguments": """
    --- app.ts
    interface Sample { id: number; duration: number }
    class Table { async find(): Promise<Sample> { return null!; } }
    declare function table<T>(): Table;
    export async function use(samples: Sample[], part: { id: number }) {
      const three = Object.assign({}, part, { duration: 1 });
      const four = Object.assign({}, part, {}, { duration: 1 });
      samples.push(three, four);
      const found = await table<Sample>().find();
      return found.id + found.gone;  <<< member-missing(gone)
    }
    """,
    "typescript: a member that a tested subclass declares more narrowly": """
    --- app.ts
    class Track { metadata!: { id: number }; isVideo(): this is Video { return true; } }
    class Video extends Track { declare metadata: { id: number; rotation: number } }
    export function use(track: Track, tracks: Track[]) {
      if (track.isVideo()) track.metadata.rotation;
      if (tracks[0].isVideo()) tracks[0].metadata.rotation;
    }
    export const untested = (track: Track) => track.metadata.rotation;  <<< member-missing(rotation)
    """,
    "typescript: values that are converted after a test, by a setter or from a type parameter": """
    --- app.ts
    type Copy = { source: string };
    type Command = { name: "copy"; options: Copy & { id: 1 } } | { name: "clear"; options: { id: 1 } };
    declare function copy(options: Copy): void;
    class Loose { id = 1 }
    class Strict extends Loose { check() {} }
    class Holder {
      get library(): Strict { return null!; }
      set library(value: Loose) {}
    }
    type Zero<Curve extends { zero: Loose }> = Curve["zero"];
    export function run(command: Command, holder: Holder, zero: Zero<{ zero: Strict }>): Strict {
      if (command.name === "copy") copy(command.options);
      holder.library = new Loose();
      return zero;
    }
    """,
    "typescript: signatures and elements that have more than one source": """
    --- app.ts
    class A { a = 1 }
    class B { b = 1 }
    interface Both { (text: string): A; new (count: number): B }
    interface First { (text: string): A }
    interface Second extends First { (count: number): B }
    interface Query { then(done: (row: A) => void): void }
    type Wrapped<T> = { [Key in keyof T]: B };
    type Optional = void | A;
    declare function three(first: A, second: A, third: B): void;
    declare function optional(value: Optional): void;
    declare function load<T>(): Promise<A>;
    export function call(both: Both, second: Second, pair: [A, A], wrapped: Wrapped<[A]>, key: "length") {
      new both(1).b; second("a").a; three(...pair, { b: 1 }); optional(); wrapped[key].toFixed();
    }
    export function index(table: Record<string, A> & Record<string, B>, list: A[] & B[], key: string) {
      table[key].b; list[0].b;
      for (const item of list) item.b;
    }
    export async function* rows(query: Query): AsyncGenerator<A> {
      yield query;
      (await load<A>()!).a;
    }
    """,
    "typescript: working code that only looks broken": TYPESCRIPT
    + """
    --- src/more.ts
    import "./cart";
    declare module "./cart" { interface Item { added: number } }
    --- src/app.ts
    import { Remote } from "outside";
    import { Base, Cart, type Item } from "./cart";
    class Wide extends Remote {}
    interface Loose { [key: string]: number }
    interface Tagged { tag: string }
    declare function isTagged(value: unknown): value is Tagged;
    export function use(item: Item, base: Base, cart: Cart, carts: Cart[], loose: Loose) {
      item.added; new Wide().anything; loose.anything;
      if (base instanceof Cart) base.items;
      if (isTagged(cart)) cart.tag;
      carts.filter(isTagged).map((each) => each.tag);
    }
    --- src/plain.js
    import { Cart } from "./cart";
    class Own { run(a) {} }
    new Own().gone; new Own().run(); new Cart();
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_findings_are_exactly_those_marked(project, case):
    project.check(CASES[case])


def test_declarations_in_a_circle_or_a_long_chain_give_no_type_and_no_crash(project):
    chain = "".join(f"v{n + 1} = v{n}\n" for n in range(500))
    project.put("app.py", f"class A(B): ...\nclass B(A): ...\na = b\nb = a\nv0 = A()\n{chain}a.x, v500.x\n")
    assert project.diagnostics() == ()


def test_literals_that_spread_each_other_twice_are_followed_only_so_far(project):
    copies = "".join(f"const v{n + 1} = {{ ...v{n}, ...v{n} }};\n" for n in range(60))
    project.put("app.ts", f"class A {{ a = 1 }}\nfunction f(v0: A): A {{\n{copies}return v60; }}\n")
    assert project.diagnostics() == ()


def test_a_recursive_alias_hides_only_itself(project):
    project.check(
        """
        --- source/modules/loading/module.json
        @contract
        --- source/modules/loading/loading.py
        from typing import Generic, TypeVar, Union
        T = TypeVar("T")
        Json = Union[list["Json"], str]
        class Loader(Generic[T]):
            def load(self): ...
        class JsonLoader(Loader[Json]): ...
        def read(loader: JsonLoader, value: Json):
            loader.load(value.anything)  <<< call-mismatch
        """
    )


def test_the_decorator_of_a_setter_names_its_property(project):
    project.check(
        """
        --- source/modules/boxes/module.json
        @contract
        --- source/modules/boxes/boxes.py
        class Box:
            @property
            def area(self): ...
            @area.setter
            def area(self, value): ...
        class Crate(Box):
            @Box.size.setter  <<< member-missing(size)
            def size(self, value): ...
        """
    )
