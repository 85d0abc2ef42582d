import json

STRING, INTEGER, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}


def synced(project, language, files):
    project.write(
        f'--- source/modules/shop/module.json\n@contract language="{language}" interface={{"entries": {{}}}}'
    )
    project.write(files).call("module_sync", module="shop")
    assert "schema-invalid" not in [found.code for found in project.diagnostics()]
    return json.loads(project.read("source/modules/shop/module.json"))["interface"]["entries"]


def record(required, **properties):
    return {
        "type": "object",
        **({"required": required.split()} if required else {}),
        "properties": properties,
    }


def test_python_typed_dicts(project):
    entries = synced(
        project,
        "python",
        """
        --- source/modules/shop/shapes.py
        import typing as t
        class Base(t.TypedDict, total=False):
            note: str | None
            sku: t.Required[str]
        Receipt = t.TypedDict("Receipt", {"total": float})
        --- source/modules/shop/shop.py
        from typing import Literal, NotRequired, TypedDict
        from . import shapes
        class Order(shapes.Base):
            size: Literal["s", "m"]
            counts: NotRequired[dict[str, int]]
            parts: "list[Order]"
        class Plain:
            sku: str
        async def place(order: Order) -> shapes.Receipt: ...
        def loose(data: dict) -> shapes.Receipt: ...
        def plain(data: Plain): ...
        def pair(order: Order, count: int): ...
    """,
    )
    assert entries.pop("place") == {
        "input_schema": record(
            "sku size parts",
            note={"type": ["string", "null"]},
            sku=STRING,
            size={"enum": ["s", "m"]},
            counts={"type": "object", "additionalProperties": INTEGER},
            parts={"type": "array"},
        ),
        "output_schema": record("total", total=NUMBER),
    }
    assert entries == {"loose": {}, "pair": {}, "plain": {}}


def test_go_structs(project):
    entries = synced(
        project,
        "go",
        """
        --- source/modules/shop/shapes.go
        package shop
        type Base struct { SKU string `json:"sku"` }
        type Size int
        func (s Size) MarshalJSON() ([]byte, error) { return nil, nil }
        type Receipt struct { Net, Tax float64 }
        --- source/modules/shop/shop.go
        package shop
        import "context"
        type Order struct {
            Base
            // Optional.
            Count *int `json:"count"`
            Tags []string `json:"tags,omitempty"`
            Size Size `json:"size"`
            Secret string `json:"-"`
            hidden string
        }
        func Place(ctx context.Context, order Order) (*Receipt, error) { return nil, nil }
        func Loose(data map[string]any) map[string]any { return nil }
        func Pair(a, b Order) {}
    """,
    )
    assert entries.pop("Place") == {
        "input_schema": record(
            "sku size",
            sku=STRING,
            count={"type": ["integer", "null"]},
            tags={"type": ["array", "null"], "items": STRING},
            size={},
        ),
        "output_schema": record("Net Tax", Net=NUMBER, Tax=NUMBER),
    }
    assert entries == {"Loose": {}, "Pair": {}}


def test_typescript_interfaces(project):
    entries = synced(
        project,
        "typescript",
        """
        --- source/modules/shop/shapes.ts
        export interface Base { readonly sku: string }
        export type Receipt = { total: number };
        --- source/modules/shop/shop.ts
        import type { Base, Receipt } from "./shapes";
        interface Order extends Base {
          // Optional.
          note?: string | null;
          "gift-wrap": boolean | undefined;
          size: 's' | "m" | 3;
          parts: Array<Order>;
          when: Date;
        }
        export const place = async (order: Order): Promise<Receipt> => ({ total: 1 });
        export function loose(data: Record<string, unknown>) {}
        export function generic<Order>(order: Order) {}
    """,
    )
    assert entries.pop("place") == {
        "input_schema": record(
            "sku size parts when",
            sku=STRING,
            note={"type": ["string", "null"]},
            size={"enum": ["s", "m", 3]},
            parts={"type": "array"},
            when={},
            **{"gift-wrap": {"type": "boolean"}},
        ),
        "output_schema": record("total", total=NUMBER),
    }
    assert entries == {"generic": {}, "loose": {}}


def test_types_that_multiply_are_cut_off(project):
    levels = "".join(
        f"class T{n + 1}(TypedDict):\n    a: T{n}\n    b: T{n}\n    c: T{n}\n" for n in range(40)
    )
    source = f"from typing import TypedDict\nT0 = int\n{levels}def run(data: T40): ...\n"
    entries = synced(project, "python", f"--- source/modules/shop/shop.py\n{source}")
    assert 1000 < len(json.dumps(entries)) < 30_000
