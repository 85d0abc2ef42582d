"""Small projects whose uses depend on types in other files, and random edits to those types."""

import re

TYPED_PROJECTS = {
    "python": """
        --- shop/__init__.py
        from .base import *
        --- shop/base.py
        class Item:
            price: int
            def cost(self): ...
        class Base:
            def save(self) -> "Item": ...
            def size(self): ...
        def make() -> Base: ...
        --- shop/cart.py
        from shop import Base, Item, make
        class Cart(Base):
            items: list[Item]
            def __init__(self):
                self.other = make()
            def total(self):
                return self.save().cost(), self.other.size()
        shared = Cart()
        --- app.py
        from shop.cart import Cart, shared
        def pay(cart: Cart):
            for item in cart.items:
                item.cost()
            return cart.save().price
        def main():
            shared.total()
            return Cart().other.save()
    """,
    "go": """
        --- go.mod
        module example.com/shop
        --- base/item.go
        package base
        type Item struct{ Price int }
        type Saver interface{ Save() *Item }
        func Make() *Base { return nil }
        --- base/base.go
        package base
        type Base struct{ Items []Item }
        func (b *Base) Save() *Item { return nil }
        func (i Item) Cost() int { return i.Price }
        --- cart/cart.go
        package cart
        import "example.com/shop/base"
        type Cart struct{ *base.Base }
        var Shared = base.Make()
        var _ base.Saver = Cart{}
        func Total(c Cart) int {
            for _, item := range c.Items { item.Cost() }
            return c.Save().Price + Shared.Save().Cost()
        }
    """,
    "typescript": """
        --- src/base.ts
        export interface Item { price: number; cost(): number }
        export class Base { items: Item[] = []; save(): Item { return this.items[0]; } }
        export function make(): Base { return new Base(); }
        --- src/index.ts
        export * from "./base";
        export { Cart, shared } from "./cart";
        --- src/cart.ts
        import { Base, make } from "./base";
        export class Cart extends Base {
          other = make();
          total() {
            return this.save().cost() + this.other.save().price;
          }
        }
        export const shared = new Cart();
        --- src/app.ts
        import { Cart, shared, Item } from "./index";
        export function pay(cart: Cart, item: Item) {
          cart.items.map((each) => each.cost());
          return shared.total() + item.price;
        }
    """,
}
_NAME = re.compile(r"\b(?:item|base|cart|saver?|cost|price|make|shared|total|size|other)s?\b", re.IGNORECASE)


def edit_a_type(project, originals, chance):
    """Swap one name for another, drop or repeat a line, delete a file, or put one back as it was."""
    path = chance.choice(sorted(path for path in originals if path != "go.mod"))
    text = project.read(path) if (project.root / path).exists() else ""
    names, lines = list(_NAME.finditer(text)), text.split("\n")
    draw = chance.random()
    if draw < 0.35 or not names:
        project.put(path, originals[path])
    elif draw < 0.8:
        old, new = chance.choice(names), chance.choice(names)
        project.put(path, text[: old.start()] + new[0] + text[old.end() :])
    elif draw < 0.95:
        row = chance.randrange(len(lines))
        project.put(path, "\n".join([*lines[:row], *[lines[row]] * chance.choice([0, 2]), *lines[row + 1 :]]))
    else:
        (project.root / path).unlink()
