"""Where TypeScript and JavaScript imports lead, and that settings take effect live."""

import pytest

from tests.support.typescript import SHOP
from yanxi.semantics.imports import imports_of

MONOREPO = """
--- .gitignore
generated/
secret.ts
--- package.json
{"workspaces": ["packages/*", "!packages/left-out"], "dependencies": {"react": "^19", "@app/real": "1"}}
--- tsconfig.base.json
{
  // Comments and trailing commas are allowed; "/*" in a string is no comment.
  "compilerOptions": {"paths": {"@app/*": ["./nowhere/*", "./app/*"], "@app/deep/*": ["./app/folder/*"],},},
}
--- app/tsconfig.json
{"extends": ["@tsconfig/node20", "../tsconfig.base"], "compilerOptions": {"rootDirs": [".", "../overlay"]}}
--- app/package.json
{"imports": {"#own/*": "./folder/*.js", "#fs": {"node": "fs"}}, "dependencies": {"near": "file:../near"}}
--- app/a.ts
--- app/b.tsx
--- app/c.mts
--- app/both.js
--- app/both.d.ts
--- app/user.service.ts
--- app/folder.ts
--- app/folder/index.js
--- app/folder/inner.ts
--- app/logo.svg
--- app/data.json
--- app/secret.ts
--- app/vendor.min.js
--- app/Button.ios.tsx
--- app/generated/client.ts
--- overlay/merged.ts
--- near/package.json
{"name": "near", "main": "lib/start"}
--- near/lib/start.js
--- packages/cart/package.json
{"name": "@shop/cart", "exports": {
  ".": {"browser": "./src/browser.ts", "types": "./dist/index.d.ts", "import": "./dist/esm/index.mjs"},
  "./parts/*": "./dist/parts/*.js", "./parts/private": null, "./bundle": "./dist/all.js"}}
--- packages/cart/src/index.ts
--- packages/cart/src/browser.ts
--- packages/cart/src/parts/tax.ts
--- packages/cart/src/parts/private.ts
--- packages/plain/package.json
{"name": "plain", "main": "target/main.js"}
--- packages/plain/tsconfig.json
{"compilerOptions": {"rootDir": "code", "outDir": "target", "baseUrl": "code"}}
--- packages/plain/code/main.ts
--- packages/plain/code/util/text.ts
--- packages/left-out/package.json
{"name": "left-out"}
--- fixtures/react/package.json
{"name": "react"}
--- fixtures/react/index.js
"""

# The importing file, what it imports, and where that leads.
LOCATIONS = """
app/main.ts ./a project app/a.ts
app/main.ts ./a.js project app/a.ts
app/main.ts ./a.ts project app/a.ts
app/main.ts ./b.js project app/b.tsx
app/main.ts ./c.mjs project app/c.mts
app/main.ts ./both project app/both.d.ts
app/main.ts ./both.ts project app/both.d.ts
app/main.js ./both project app/both.js
app/main.ts ./user.service project app/user.service.ts
app/main.ts ./folder project app/folder.ts
app/main.ts ./folder/ project app/folder/index.js
app/folder/main.ts . project app/folder/index.js
app/main.ts ./logo.svg?url opaque app/logo.svg
app/main.js ./data opaque app/data.json
app/main.ts ./secret opaque app/secret.ts
app/main.js ./vendor.min.js opaque app/vendor.min.js
app/main.ts ./Button opaque app/Button.ios.tsx
app/main.ts ./generated/client opaque app/generated/client
app/main.ts ./merged project overlay/merged.ts
app/main.ts ./A unresolved ./A
app/main.ts ./gone.css unresolved ./gone.css
app/main.ts ../../outside third-party ../outside
app/main.ts node:test standard test
app/main.ts fs/promises standard fs/promises
app/main.ts react third-party react
app/main.ts left-out third-party left-out
app/main.ts @app/a project app/a.ts
app/main.ts @app/deep/inner project app/folder/inner.ts
app/main.ts @app/real third-party @app/real
app/main.ts @app/gone unresolved @app/gone
app/main.ts @/a project app/a.ts
app/main.ts @/gone unresolved @/gone
app/main.ts #own/inner project app/folder/inner.ts
app/main.ts #fs standard fs
app/main.ts #gone unresolved #gone
app/main.js near project near/lib/start.js
app/main.ts @shop/cart project packages/cart/src/index.ts
app/main.ts @shop/cart/parts/tax project packages/cart/src/parts/tax.ts
app/main.ts @shop/cart/bundle opaque packages/cart/package.json
app/main.ts @shop/cart/parts/gone unresolved @shop/cart/parts/gone
app/main.ts @shop/cart/parts/private unresolved @shop/cart/parts/private
app/main.ts @shop/cart/src/index unresolved @shop/cart/src/index
app/main.ts plain project packages/plain/code/main.ts
packages/plain/code/x.ts util/text project packages/plain/code/util/text.ts
packages/plain/code/x.ts util/gone unresolved util/gone
packages/plain/code/x.ts util standard util
packages/plain/code/x.ts @app/a third-party @app/a
"""


def location(project, path, source):
    project.put(path, f'import "{source}";\n')
    with project.workspace.fresh() as db:
        [(_, loaded)] = imports_of(db, path)
    return f"{loaded.kind} {loaded.unit}"


@pytest.mark.parametrize("as_windows_saves", [False, True])
def test_locations(project, as_windows_saves):
    project.write(MONOREPO)
    for path, content in project.snapshot().items() if as_windows_saves else ():
        project.put(path, b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
    rows = [row.split() for row in LOCATIONS.strip().split("\n")]
    found = [f"{path} {source} {location(project, path, source)}" for path, source, _, _ in rows]
    assert found == [" ".join(row) for row in rows]


def test_pnpm_workspaces_share_a_tsconfig(project):
    project.write("""
        --- pnpm-workspace.yaml
        packages:
          # Everything shared.
          - 'libs/**'
        catalog:
          - other/*
        --- libs/deep/config/package.json
        {"name": "@shop/config"}
        --- libs/deep/config/base.json
        {"extends": "./base.json", "compilerOptions": {"paths": {"~/*": ["${configDir}/code/*"]}}}
        --- other/thing/package.json
        {"name": "thing"}
        --- web/tsconfig.json
        {"references": [{"path": "./tsconfig.app.json"}]}
        --- web/tsconfig.app.json
        {"extends": "@shop/config/base.json"}
        --- web/code/a.ts
    """)
    assert location(project, "web/main.ts", "~/a") == "project web/code/a.ts"
    assert location(project, "web/main.ts", "thing") == "third-party thing"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{",
        "[]",
        "[" * 5000,
        '{"extends": 1, "references": [1], "compilerOptions": {"paths": {"a": 1}, "baseUrl": []}}',
        '{"name": 1, "exports": 1, "imports": [], "main": {}, "workspaces": 1, "dependencies": {"a": null}}',
    ],
    ids=range(6),
)
def test_malformed_settings_are_reported_and_relative_imports_are_still_checked(project, text):
    project.put("tsconfig.json", text)
    project.put("package.json", text)
    project.write(SHOP).put("app.ts", 'import { gone } from "./shop";\nimport "left-pad";\n')
    assert {finding.code for finding in project.diagnostics()} == {"config-invalid", "symbol-missing"}


def test_settings_take_effect_live(project):
    project.write(SHOP).check("""
        --- tsconfig.json
        {"extends": "./tsconfig.base.json"}
        --- tsconfig.base.json
        {"compilerOptions": {"paths": {"$shop": ["./store"]}}}
        --- shop/package.json
        {"name": "shop"}
        --- app.ts
        import { gone } from "$shop";  <<< import-unresolved($shop)
        import { lost } from "shop";
    """)
    project.replace("tsconfig.base.json", "store", "shop")
    project.put("package.json", '{"workspaces": ["shop"]}')
    assert [found.data["name"] for found in project.diagnostics()] == ["gone", "lost"]


def test_a_rename_marks_every_use_through_reexports(project):
    project.write(SHOP).check("""
        --- shop/api.ts
        export { reserve as hold } from "./index.js";
        --- app.tsx
        import * as api from "./shop/api";
        export const button = <a onClick={() => api.hold()} />;
        --- app.test.js
        const { reserve } = require("./shop");
        reserve();
    """)
    project.replace("shop/stock.ts", "reserve", "reserveItems")
    found = project.diagnostics()
    places = [("app.test.js", 1), ("app.test.js", 2), ("app.tsx", 2), ("shop/api.ts", 1)]
    assert [(one.path, one.span.line) for one in found] == places
    assert {one.data["suggestion"] for one in found} == {"reserveItems"}


def test_dependencies_and_side_effects(project):
    project.write(SHOP).check("""
        --- .yanxi/project.json
        {"modules": ["shop", "till"], "type_only_imports": "ignore"}
        --- till/module.json
        @contract language="javascript" constraints={"side_effects": false}
        --- till/index.ts
        import type { Item } from "../shop";
        import { type Shelf } from "../shop";
        let later: typeof import("../shop");
        export * from "../shop";  <<< dependency-undeclared(../shop)
        import fs, { readFileSync } from "node:fs";
        import router from "router";
        const { exec } = require("child_process");
        const seen = new Set();
        let count = 0;
        export function pay(fetch, list) {
          fs.promises.rm("a");  <<< side-effect(rm)
          readFileSync("a");  <<< side-effect(readFileSync)
          exec("ls");  <<< side-effect(exec)
          globalThis.fetch("/");  <<< side-effect(fetch)
          count++;  <<< side-effect(count)
          seen.add(1);  <<< side-effect(seen)
          fetch("exec()"), list.push(1), router.push("/"); // readFileSync()
        }
    """)
