"""Invalid source is an error. Valid source never is, and source that is in doubt is a warning."""

import pytest

INVALID = [
    ("a.py", "def price(sku: str -> int:\n    return 1\n", 1),
    ("a.py", "x = 1\n  y = 2\n", 2),
    ("a.py", "def f():\nreturn 1\n", 2),
    ("a.py", "class A:\n    x = 1\n      y = 2\n", 3),
    ("a.py", "if x:\n    a()\n     b()\n", 3),
    ("a.py", "x =\nprint(1)\n", 1),
    ("a.py", "if x\n    pass\n", 1),
    ("a.py", "class Box[T = int]: ...\nx = f'{d['k']}'\ny = = 2\n", 3),
    ("a.py", '"""\nprint x\n"""\ny = = 2\n', 4),
    ("a.py", "<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> other\n", 1),
    ("a.go", "package a\n\nfunc Price(sku string int { return 1 }\n", 3),
    ("a.go", 'package a\n\nvar s = "open\n', 3),
    ("a.go", "package a\n\nfunc F() {\n\tx :=\n}\n", 4),
    ("a.go", "func F() {}\n", 1),
    ("a.ts", "const r = /[(]/, t = `${`}`} (`;\nfunction price(sku: string { return 1 }\n", 2),
    ("a.ts", "export function f() {\n  return 1;\n}\n}\n", 4),
    ("a.js", "const a = 1;\n/* open\n", 2),
    ("a.js", "const a = 1;\nconst b = `open\n", 2),
    ("a.tsx", "const a = <p>It's :)</p>;\nfunction f( {}\n", 2),
]

VALID_PYTHON = [
    "class Box[T = int]: ...\n",
    "class Box[\n    T: (int, str) = int,\n    *Rest = *tuple[int],\n]: ...\n",
    "type Pair[T = int] = tuple[T, T]\n",
    "lazy import json\nlazy from os import path\n",
    "def f():\n    return (1 +\n2)\n",
    "flat = [*part for part in parts]\n",
    "x = 1; y = (\n    2); z = 3\n",
    "if x: a(); b()\n",
    "def f():\n        # a comment\n    a()\n  # another\n    b()\n",
]
NEWER_PYTHON = """
name = f"{row["name"]}"
text = t"{name!r} {
    name
}"
type Id = int
def first[T](items: list[T]) -> T: ...
try:
    pass
except KeyError, OSError:
    pass
call(keyword =
     1)
"""

IN_DOUBT = [
    ("a.py", "print 'old'\nx = ur'a' <> 0777 `b`\nraise Error, 'x' if\n"),
    ("a.py", "from {{ cookiecutter.name }} import app\n"),
    ("a.py", "%matplotlib inline\n"),
    ("a.go", "package a\n\nfunc F() { future syntax }\n"),
    ("a.ts", "const a = b |> c(%);\n"),
    ("a.tsx", "const a = <p>:( <b</p>;\n"),
    ("a.js", "if (a) /[(]/.test(b) |> c;\n"),
    ("tests/fixtures/a.py", "def f(:\n"),
]


@pytest.mark.parametrize(("path", "text", "line"), INVALID)
def test_invalid_source_is_an_error_at_its_place(project, path, text, line):
    project.put(path, text)
    assert [(d.code, d.severity, d.span.line) for d in project.diagnostics()] == [
        ("syntax-error", "error", line)
    ]


@pytest.mark.parametrize("text", VALID_PYTHON)
def test_valid_python_of_any_version_has_no_finding(project, text):
    project.put("a.py", text)
    project.put("b.py", text + NEWER_PYTHON)
    assert project.diagnostics() == ()


@pytest.mark.parametrize(("path", "text"), IN_DOUBT)
def test_source_that_may_be_meant_is_only_a_warning(project, path, text):
    project.put(path, text)
    assert [(d.code, d.severity) for d in project.diagnostics()] == [("source-unparsed", "warning")]
