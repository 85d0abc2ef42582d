"""`expect_error` is met by the handler's own failure, and by nothing else."""

import re

import pytest

from tests.support.handlers import add_module, by_case, failures, written_only
from tests.support.processes import require_program

PYTHON = """
    import json
    def own_raise(input): raise ImportWarning("no")
    def own_key(input): return input["sku"]
    def own_attribute(input): return input.get("sku").strip()
    def own_name_in_text(input): return eval("nope")
    def own_syntax_in_text(input): return eval("1 +")
    def bad_import(input): import absent_package
    def bad_imported_name(input): from json import absent
    def bad_name(input): return absent(input)
    def bad_member(input): return json.absent(input)
    def bad_loading(input): import raising
    def bad_syntax(input): import garbled
    def bad_stream(input):
        class Stream:
            def __next__(self): return {}
        return Stream()
"""
JAVASCRIPT = """
    const { gone } = require("node:path");
    exports.own_throw = (input) => { throw new ReferenceError("no"); };
    exports.own_property = (input) => input.sku.trim();
    exports.own_method = (input) => input.trim();
    exports.own_parsing = (input) => JSON.parse("{");
    exports.own_name_in_text = (input) => eval("nope");
    exports.own_rejection = async (input) => { await null; throw new Error("no"); };
    exports.bad_require = (input) => require("absent-package");
    exports.bad_import = (input) => import("./absent.mjs");
    exports.bad_name = (input) => absent(input);
    exports.bad_imported_name = (input) => gone(input);
    exports.bad_loading = (input) => require("./raising.js");
    exports.bad_syntax = (input) => require("./garbled.js");
    exports.bad_stream = (input) => ({ [Symbol.asyncIterator]: 1 });
"""
TYPESCRIPT = """
    import { gone } from "./other";
    export function own_throw(input: any) { throw new Error("no"); }
    export function own_property(input: any) { return input.sku.trim(); }
    export function bad_imported_name(input: any) { return gone(input); }
    export function bad_name(input: any) { return absent(input); }
    export function bad_import(input: any) { return import("./absent"); }
"""
GO = """
    package calc
    import "errors"
    func own_error(input map[string]any) (any, error) { return nil, errors.New("no") }
    func own_panic(input map[string]any) any { return input["sku"].(string) }
    func bad_stream(input map[string]any) chan<- int { return make(chan int) }
"""
BESIDE = {
    "python": {"raising.py": "raise ValueError('no')", "garbled.py": "def ("},
    "javascript": {"raising.js": "throw new Error('no');", "garbled.js": "function ("},
    "typescript": {"other.ts": "export const kept = 1;"},
    "go": {},
}


@pytest.mark.parametrize(
    ("language", "program", "source"),
    [
        ("python", "python3", PYTHON),
        ("javascript", "node", JAVASCRIPT),
        ("typescript", "tsx", TYPESCRIPT),
        ("go", "go", GO),
    ],
    ids=list(BESIDE),
)
def test_broken_code_meets_no_expectation(project, language, program, source):
    require_program(program)
    names = re.findall(r"\b(?:own|bad)_\w+", source)
    cases = [{"entry": name, "expect_error": True} for name in names]
    add_module(project, source, names, cases, language=language, **written_only())
    for name, text in BESIDE[language].items():
        project.put(f"source/modules/calc/{name}", text)

    failed = [names[number - 1] for number in sorted(by_case(failures(project)))]

    assert failed == [name for name in names if name.startswith("bad")]


def test_a_case_may_name_the_failed_import_that_it_expects(project):
    cases = [
        {"expected": {"error": f"ModuleNotFoundError: No module named '{name}'"}}
        for name in ("absent", "other")
    ]
    add_module(project, "def load(input): import absent", ["load"], cases, **written_only())
    assert list(by_case(failures(project))) == [2]


def test_broken_code_does_not_count_as_a_strict_refusal(project):
    source = "def add(input): return {} if 'a' in input and input['a'] == 1 and len(input) == 1 else refuse()"
    schema = {
        "type": "object",
        "required": ["a"],
        "properties": {"a": {"const": 1}},
        "additionalProperties": False,
    }
    add_module(project, source, {"add": {"input_schema": schema, "strict": True}})
    (found,) = failures(project)
    assert "is broken, and did not refuse the input: it raised NameError" in found.message
