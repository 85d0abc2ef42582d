"""The same cases judge handlers in each real runtime."""

import json
import os

import pytest

from tests.support.handlers import add_module, by_case, failures, written_only
from tests.support.processes import require_program

PYTHON = """
    import asyncio, sys
    state = {"ready": False}
    def setup(): state["ready"] = True
    def health(): return {"ok": state["ready"]}
    async def add(input):
        print("@yanxi {}", end="")
        await asyncio.sleep(0)
        return {"sum": input["a"] + input["b"], "ready": state["ready"]}
    def refuse(input): return {"error": {"code": "NO", "message": "never"}}
    def boom(input):
        return {"x": [][3]}  # BOOM
    def count(input):
        for n in range(3):
            yield {"n": n}
    def leave(input): sys.exit(0)
"""
GO = """
    package calc
    import ("context"; "errors"; "fmt"; "os")
    var ready bool
    type pair struct{ A, B float64 }
    func Setup() error { ready = true; return nil }
    func Health() map[string]any { return map[string]any{"ok": ready} }
    func Add(_ context.Context, input pair) (map[string]any, error) {
        fmt.Print("@yanxi {}")
        return map[string]any{"sum": input.A + input.B, "ready": ready}, nil
    }
    func Refuse(input map[string]any) map[string]any { return map[string]any{"error": errors.New("never")} }
    func Boom(input map[string]any) map[string]any {
        return map[string]any{"x": input["absent"].(string)} // BOOM
    }
    func Count(input map[string]any) <-chan map[string]int {
        out := make(chan map[string]int)
        go func() { defer close(out); for n := range 3 { out <- map[string]int{"n": n} } }()
        return out
    }
    func leave(input map[string]any) map[string]any { os.Exit(0); return nil }
"""
TYPESCRIPT = """
    let ready = false;
    export async function setup() { ready = true; }
    export const health = () => ({ ok: ready });
    export async function add(input: any) {
      process.stdout.write("@yanxi {}");
      return { sum: input.a + input.b, ready };
    }
    export function refuse(input: any) { return { error: new Error("never") }; }
    export function boom(input: any) {
      return { x: input.absent.name }; // BOOM
    }
    export async function* count(input: any) { for (let n = 0; n < 3; n++) yield { n }; }
    export function leave(input: any) { process.exit(0); }
"""
JAVASCRIPT = TYPESCRIPT.replace(": any", "").replace("export ", "") + (
    "    module.exports = { setup, health, add, refuse, boom, count, leave };\n"
)
SOURCES = {"python": PYTHON, "go": GO, "typescript": TYPESCRIPT, "javascript": JAVASCRIPT}
PROGRAMS = {"python": "python3", "go": "go", "typescript": "tsx", "javascript": "node"}

ONE_AND_TWO = {"entry": "add", "input": {"a": 1, "b": 2}}
CASES = [
    {**ONE_AND_TWO, "expected": {"sum": 3, "ready": True}},
    {**ONE_AND_TWO, "expected": {"sum": 4}},
    {**ONE_AND_TWO, "expect_error": True},
    {"entry": "refuse", "expect_error": True},
    {"entry": "refuse"},
    {"entry": "boom", "expect_error": True},
    {"entry": "boom"},
    {"entry": "count", "expected": [{"n": 0}, {"n": 1}, {"n": 2}]},
    {"entry": "count", "expected": [{"n": 0}]},
    {"entry": "leave", "expect_error": True},
    {**ONE_AND_TWO, "expected": {"ready": True}},
]


@pytest.mark.parametrize("language", SOURCES)
def test_right_cases_pass_and_wrong_ones_fail(project, language):
    require_program(PROGRAMS[language])
    keys = {"language": language, "lifecycle": {"setup": "setup", "health": "health"}, **written_only()}
    add_module(project, SOURCES[language], ["add", "refuse", "boom", "count", "leave"], CASES, **keys)
    before = project.snapshot()

    found = by_case(failures(project))

    assert sorted(found) == [2, 3, 5, 7, 9, 10]
    assert {each.code for each in found.values()} == {"test-failed"}
    assert "`sum` is 3, but 4 was expected" in found[2].message
    assert project.read(found[2].path).split("\n")[found[2].span.line - 1].strip() == '"sum": 4'
    assert "never" in found[5].message
    (place,) = found[7].related
    assert "BOOM" in project.read(place.path).split("\n")[place.span.line - 1]
    assert "exited with status 0" in found[10].message
    assert {path: data for path, data in project.snapshot().items() if "schema_cache" not in path} == before


@pytest.mark.parametrize("language", SOURCES)
def test_a_missing_runtime_is_never_a_pass(project, language, monkeypatch, tmp_path):
    add_module(project, SOURCES[language], ["add"], CASES[:1], language=language, **written_only())
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)

    answer = project.call("module_validate", module="calc")

    assert answer.startswith("calc: not proven")
    assert "runtime-missing" in answer
    assert "1 case not run" in answer


GO_CALLER = """
    package {package}
    import (
        stock "{prefix}source/modules/stock"
    )
    func SaveOrder(input map[string]any) (map[string]any, error) {{ return stock.Level(input), nil }}
"""


@pytest.mark.parametrize(
    ("go_mod", "prefix", "package"), [("", "any/old/", "main"), ("shop", "shop/", "calc")]
)
def test_go_imports_modules_with_or_without_go_mod(project, go_mod, prefix, package):
    require_program("go")
    if go_mod:
        project.put("go.mod", f"module {go_mod}\n\ngo 1.21\n")
    level = 'package stock\nfunc Level(map[string]any) map[string]any { return map[string]any{"n": 5} }'
    add_module(project, level, ["level"], name="stock", language="go")
    cases = [{"entry": entry, "expected": {"n": 5}} for entry in ("save_order", "more.level")]
    source = GO_CALLER.format(package=package, prefix=prefix)
    add_module(project, source, ["save_order", "more.level"], cases, language="go", dependencies=["stock"])
    project.put("source/modules/calc/more/more.go", level.replace("stock", "more"))
    project.put("source/modules/calc/calc_test.go", f"package {package}\nfunc TestMain() {{ broken }}\n")
    project.put("source/modules/stock/stock_test.go", 'package stock\nimport _ "example.com/mock"\n')
    assert "4 cases passed (2 generated)" in project.call("module_validate", module="calc")
    assert failures(project) == []

    project.replace("source/modules/calc/calc.go", "nil }", "7 }")
    (found,) = failures(project)
    assert "could not be built" in found.message
    assert (found.related[0].path, found.related[0].span.line) == ("source/modules/calc/calc.go", 5)


def test_python_modules_keep_their_own_siblings(project):
    for name in ("calc", "stock"):
        project.put(
            f"source/modules/{name}/helpers.py", f"NAME = {name!r}\ndef own(input): return {{'a': NAME}}\n"
        )
    add_module(project, "import helpers\ndef level(input): return helpers.NAME", ["level"], name="stock")
    source = """
        from helpers import NAME
        from source.modules.stock.stock import level
        def both(input): return {"names": [NAME, level({})]}
    """
    cases = [
        {"entry": "both", "expected": {"names": ["calc", "stock"]}},
        {"entry": "helpers.own", "expected": {"a": "calc"}},
    ]
    add_module(project, source, ["both", "helpers.own"], cases, dependencies=["stock"])
    assert failures(project) == []


def test_python_runs_in_the_projects_environment_and_a_src_layout(project):
    import venv

    venv.create(project.root / ".venv", symlinks=os.name != "nt")
    (packages,) = project.root.glob(".venv/**/site-packages")
    (packages / "only_here.py").write_text("VALUE = 7\n")
    project.write("""
        --- .yanxi/project.json
        {"modules": ["src/shop/*"]}
        --- src/shop/__init__.py
        --- src/shop/cart/__init__.py
        from shop.cart.totals import total
        --- src/shop/cart/totals.py
        import only_here
        def total(input): return {"result": only_here.VALUE}
        --- src/shop/cart/module.json
        @contract interface={"entry": "total", "input_schema": {}, "output_schema": {"type": "integer"}}
    """)
    project.put("src/shop/cart/test_cases.json", json.dumps({"cases": [{"expected": 7}]}))

    answer = project.call("module_validate", module="cart")

    assert answer.startswith("cart: valid")
    assert "1 case passed" in answer
    assert "generated cases skipped: src/shop/cart/totals.py:1 imports the third-party `only_here`" in answer


@pytest.mark.parametrize("package", ["{}", '{"type": "module"}'])
def test_typescript_imports_other_modules_and_default_exports(project, package):
    require_program("tsx")
    project.put("package.json", package)
    level = "enum Size { Big = 5 }\nexport const level = (input: object) => ({ n: Size.Big });"
    add_module(project, level, ["level"], name="stock", language="typescript")
    source = 'import { level } from "../stock/stock";\nexport default (input: object) => level(input);'
    add_module(
        project, source, ["default"], [{"expected": {"n": 5}}], language="typescript", dependencies=["stock"]
    )
    assert failures(project) == []
