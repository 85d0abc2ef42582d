"""The project that the TypeScript tests start from."""

SHOP = """
--- .yanxi/project.json
{"modules": ["shop"]}
--- shop/module.json
@contract language="typescript"
--- shop/index.ts
export * from "./stock";
--- shop/stock.ts
export function reserve() {}
export class Shelf {}
export interface Item {}
const hidden = 1;
"""
