"""Valid code from published packages that once gave a false alarm."""


def test_syntax_that_the_grammars_refuse(project):
    project.check("""
        --- stock.ts
        export function reserve() {}
        --- loops.ts
        import * as stock from "./stock";
        export async function run(handles) {
          for (using handle of handles) stock.gone(handle);  <<< symbol-missing(gone)
          for await (await using stock of handles) stock.shadowed();
        }
        --- bare.js
        import * as stock from "./stock"
        export function run(items) {
          const show = (item) => {
            return item
          }

          [...items, 1].forEach(stock.gone)  <<< symbol-missing(gone)
        }
    """)


def test_imports_are_mapped_past_a_manifest_that_only_sets_the_type(project):
    project.check("""
        --- package.json
        {"imports": {"#core/*": "./src/core/*"}}
        --- src/package.json
        {"type": "module"}
        --- src/core/options.ts
        export const a = 1;
        --- src/main.ts
        import { a, b } from "#core/options";  <<< symbol-missing(b)
    """)
