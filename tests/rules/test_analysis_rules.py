"""Stage 4, in every language."""

import json

import pytest

from tests.support.projects import contract

SCRIPT_EFFECTS = """
        import { writeFileSync as save, constants } from "node:fs";
        import * as children from "child_process";
        import path from "node:path";
        import { router } from "web-framework";
        let count = 0;
        // save("x") and fetch("y") in a comment
        export function run(open) {
          save("out.txt", "fetch(url)");  <<< side-effect(save)
          children.exec("ls");  <<< side-effect(exec)
          fetch("/rates");  <<< side-effect(fetch)
          count += 1;  <<< side-effect(count)
          router.push("/home");
          return open(path.join("a", "b"), constants);
        }
        export function shadowed(fetch, count) { count = fetch("x"); return count; }
"""

SIDE_EFFECTS = {
    "python": """
        --- source/modules/calc/calc.py
        import os, shutil, subprocess as sp
        from pathlib import Path
        from urllib.request import urlopen as get
        SEEN, total = [], 0
        SEEN.append("at import, once")
        def run(target: sp.Popen, names):
            "open('x') and sp.run() in a docstring"  # os.remove("x")
            global total
            total += 1  <<< side-effect(total)
            SEEN.append(1)  <<< side-effect(SEEN)
            open("rates.json")  <<< side-effect(open)
            sp.run(["ls"])  <<< side-effect(run)
            get("/rates")  <<< side-effect(get)
            Path("a").write_text("b")  <<< side-effect(write_text)
            target.read_bytes()  <<< side-effect(read_bytes)
            os.environ["A"] = "b"  <<< side-effect(environ)
            names.remove(os.path.join("a", os.environ["A"]))
            raise shutil.Error()
        def shadowed(open, total):
            total += open("x")
        --- source/modules/calc/test_calc.py
        open("fixture.json")
    """,
    "go": """
        --- source/modules/calc/calc.go
        package calc
        import (
            web "net/http"
            "os"
            "os/exec"
            "strings"
        )
        var count int
        // os.Remove("x") in a comment
        func Run(request *web.Request) string {
            os.WriteFile("out.txt", nil, 0o600)  <<< side-effect(WriteFile)
            web.Get("/rates")  <<< side-effect(Get)
            exec.Command("ls")  <<< side-effect(Command)
            count++  <<< side-effect(count)
            return strings.ToUpper("os.Remove(x)")
        }
        func Shadowed(count int) int { count++; return count }
    """,
    "typescript": "\n        --- source/modules/calc/calc.ts" + SCRIPT_EFFECTS,
    "javascript": "\n        --- source/modules/calc/calc.js" + SCRIPT_EFFECTS,
}

SCRIPT_HANDLERS = """
        export async function* follow(request) { yield request; }
        export function gather(request) {
          function* inner() { yield 1; }
          if (request.a) return { error: { code: "KNOWN" } };
          if (request.b) return { error: { code: "UNKNOWN" } };  <<< error-undeclared("UNKNOWN")
          return { code: "NO_ERROR", note: 'error: { code: "TEXT" }', inner };
        }
"""

HANDLERS = {
    "python": """
        --- source/modules/feed/feed.py
        async def follow(request):
            yield request
        def gather(request):
            def inner():
                yield 1
            if request["a"]:
                return {"error": {"code": "KNOWN"}}
            if request["b"]:
                return {"error": {"code": "UNKNOWN"}}  <<< error-undeclared("UNKNOWN")
            return {"code": "NO_ERROR"}  # {"error": {"code": "COMMENT"}}
    """,
    "go": """
        --- source/modules/feed/feed.go
        package feed
        func Follow(request map[string]any) <-chan map[string]any { return nil }
        func Gather(request map[string]any) map[string]any {
            if request["a"] != nil {
                return map[string]any{"error": map[string]any{"code": "KNOWN"}}
            }
            return map[string]any{"error": map[string]any{"code": "UNKNOWN"}}  <<< error-undeclared("UNKNOWN")
        }
    """,
    "typescript": "\n        --- source/modules/feed/feed.ts" + SCRIPT_HANDLERS,
    "javascript": "\n        --- source/modules/feed/feed.js" + SCRIPT_HANDLERS,
}

UNMANAGED = {
    "python": """
        --- legacy/__init__.py
        --- legacy/old.py
        def convert(): ...
        --- source/modules/app/app.py
        import json, legacy
        from legacy.old import convert  <<< import-unmanaged(legacy.old)
        --- source/modules/app/test_app.py
        from legacy.old import convert
    """,
    "go": """
        --- go.mod
        module example.com/shop
        --- legacy/old.go
        package legacy
        func Convert() {}
        --- source/modules/app/app.go
        package app
        import "example.com/shop/legacy"  <<< import-unmanaged
        func Run() { legacy.Convert() }
    """,
    "typescript": """
        --- legacy/old.ts
        export function convert() {}
        --- legacy/rates.json
        {}
        --- source/modules/app/app.ts
        import { convert } from "../../../legacy/old";  <<< import-unmanaged
        import rates from "../../../legacy/rates.json";
    """,
    "javascript": """
        --- legacy/old.js
        exports.convert = function () {};
        --- source/modules/app/app.js
        const { convert } = require("../../../legacy/old");  <<< import-unmanaged
    """,
}


@pytest.mark.parametrize("language", SIDE_EFFECTS)
def test_side_effects_come_from_facts_and_only_where_promised(project, language):
    path = "source/modules/calc/module.json"
    project.put(path, contract("calc", language=language, constraints={"side_effects": False}))
    found = project.check(SIDE_EFFECTS[language])
    assert {each.data["effect"] for each in found} == {"files", "network", "processes", "globals"}
    assert {each.related[0].path for each in found} == {path}
    project.put(path, contract("calc", language=language))
    assert not project.diagnostics()


@pytest.mark.parametrize("language", HANDLERS)
def test_streaming_and_error_codes(project, language):
    project.write(HANDLERS[language])
    found = project.check(f"""
        --- source/modules/feed/module.json
        {{"name": "feed", "version": "1.0.0", "status": "active", "language": "{language}",
         "errors": {{"KNOWN": "It is listed."}},
         "interface": {{"description": "Follows a log.", "entries": {{
           "follow": {{"streaming": true}},
           "gather": {{"streaming": true}}  <<< streaming-mismatch("streaming")
         }}}}}}
    """)
    assert all(each.related for each in found)
    project.put("source/modules/feed/module.json", contract("feed", language=language))
    assert not project.diagnostics()


def test_a_function_may_pass_a_generator_on(project):
    entries = {name: {"streaming": True} for name in ("follow", "alias")}
    project.put("source/modules/feed/module.json", contract("feed", interface={"entries": entries}))
    assert not project.check("""
        --- source/modules/feed/feed.py
        from collections.abc import Iterator
        def follow(request) -> Iterator[dict]:
            return iter(request["lines"])
        alias = follow
    """)


@pytest.mark.parametrize("language", UNMANAGED)
def test_importing_code_that_is_in_no_module(project, language):
    project.put("source/modules/app/module.json", contract("app", language=language))
    [found] = project.check(UNMANAGED[language])
    assert found.related[0].path.startswith("legacy/old.")
    project.put(".yanxi/project.json", json.dumps({"modules": ["source/modules/*", "legacy"]}))
    assert "import-unmanaged" not in {each.code for each in project.diagnostics()}
