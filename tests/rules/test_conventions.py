"""`project-memory/conventions.json`."""

import json

import pytest

from yanxi.rules.verdict import all_diagnostics
from yanxi.semantics.conventions import saved_text

PATH = "project-memory/conventions.json"
MAIN = "source/modules/shop/shop.py"
NO_PRINT = {"id": "C1", "rule": "Log, never print.", "check": "forbidden_regex", "pattern": r"print\("}
SHOP = f"""
--- source/modules/shop/module.json
@contract
--- {MAIN}
def sell():
    print("sold")
"""


def found_in(project):
    return [(each.path, each.span.line, each.code, each.severity) for each in project.diagnostics()]


@pytest.mark.parametrize(
    ("language", "extension", "head"),
    [
        ("python", "py", "#"),
        ("go", "go", "package shop //"),
        ("typescript", "ts", "//"),
        ("javascript", "js", "//"),
    ],
)
def test_patterns_in_each_language(project, language, extension, head):
    owned = {"check": "regex", "pattern": r"Owner: \pL+", "severity": "error"}
    project.put(
        PATH, json.dumps([owned, {"check": "forbidden_regex", "pattern": "FIX.E", "severity": "info"}])
    )
    found = project.check(f"""
        --- source/modules/shop/module.json
        @contract language="{language}"
        --- source/modules/shop/shop.{extension}
        {head} 汉字😀 FIXME  <<< convention convention(FIXME)
    """)
    assert [each.severity for each in found] == ["error", "info"]
    assert not project.check(f"--- source/modules/shop/shop.{extension}\n{head} Owner: 销售\n")


def test_names_and_entry_counts(project):
    checks = [{"check": "module_name", "forbidden": ["SH*"]}, {"check": "entry_count", "max_entries": 1}]
    project.put(PATH, json.dumps(checks))
    project.check(f"""
        --- source/modules/shop/module.json
        {{"version": "1.0.0", "status": "active",
         "name": "shop",  <<< convention("shop")
         "interface": {{"description": "Sells.",
         "entries": {{"a": {{}}, "b": {{}}}}}}}}  <<< convention("entries")
        --- {MAIN}
        a = b = 1
    """)


def test_it_follows_the_conventions_and_holds_text_only_for_patterns(project):
    project.write(SHOP)
    assert not found_in(project)
    project.put(PATH, json.dumps([NO_PRINT]))
    [found] = project.diagnostics()
    assert (found.span.line, found.span.column, found.related[0].path) == (2, 5, PATH)
    assert found.message.startswith("C1: Log, never print.")
    project.put(MAIN, "\ufeff\r\n\r\n" + project.read(MAIN).replace("\n", "\r\n"))
    assert found_in(project) == [(MAIN, 4, "convention", "warning")]
    (project.root / PATH).unlink()
    with project.workspace.fresh() as db:
        assert not all_diagnostics(db)
        assert saved_text(db, MAIN) is None


def test_unsaved_text_is_what_its_editor_sees(project):
    project.write(SHOP).put(PATH, json.dumps([NO_PRINT]))
    with project.workspace.fresh({MAIN: "\n\n\nprint(1)\n"}) as db:
        assert [each.span.line for each in all_diagnostics(db)] == [4]
    assert found_in(project) == [(MAIN, 2, "convention", "warning")]


def test_an_ignore_comment_silences_it(project):
    project.write(SHOP).put(PATH, json.dumps([NO_PRINT]))
    project.replace(MAIN, '"sold")', '"sold")  # yanxi: ignore[convention]')
    assert not found_in(project)


@pytest.mark.parametrize(
    ("faulty", "said"),
    [
        ({"check": "regex", "pattern": "(?<=a)b"}, "not valid RE2"),
        ({"check": "regex", "pattern": "\ud800"}, "`pattern`"),
        ({"check": "regexp", "pattern": "a"}, "did you mean `regex`"),
        ({"check": "entry_count"}, "`max_entries`"),
        ({"check": "module_name", "forbidden": ["x"], "severity": "fatal"}, "`severity` must be"),
        ("no prints", "must be an object"),
    ],
)
def test_a_faulty_item_is_said_aloud_and_the_others_hold(project, faulty, said):
    project.write(SHOP).put(PATH, f"[\n{json.dumps(NO_PRINT)},\n{json.dumps(faulty)}\n]")
    assert found_in(project) == [(PATH, 3, "config-invalid", "error"), (MAIN, 2, "convention", "warning")]
    assert said in project.diagnostics()[0].message
    assert "the file" not in project.diagnostics()[0].message


@pytest.mark.parametrize("text", ["[{},]", '{"check": "regex"}', ""])
def test_a_broken_file_is_said_aloud(project, text):
    project.write(SHOP).put(PATH, text)
    assert found_in(project) == [(PATH, 1, "config-invalid", "error")]


def test_a_pattern_that_would_stall_a_backtracking_engine(project):
    project.write(SHOP).put(PATH, json.dumps([{"check": "forbidden_regex", "pattern": "(a+)+b"}]))
    project.put(MAIN, f"# {'a' * 100_000}\n# ab\n")
    assert found_in(project) == [(MAIN, 2, "convention", "warning")]
