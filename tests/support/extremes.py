"""Projects that are extreme in one way each. A shape takes a count and gives the files of module `big`."""

import json

from tests.support.projects import contract
from tests.support.routers import PERL_TEMPLATE

FOLDER = "source/modules/big"

_ENDINGS = {"python": "py", "go": "go", "typescript": "ts", "perl": "pm"}


def module(language, source, others=(), **keys):
    opening = "package big\n" if language == "go" else ""
    template = {".yanxi/lang-templates/perl.json": PERL_TEMPLATE} if language == "perl" else {}
    return template | {
        f"{FOLDER}/module.json": contract("big", language=language, **keys),
        f"{FOLDER}/big.{_ENDINGS[language]}": opening + source,
        **{f"{FOLDER}/{name}": text for name, text in dict(others).items()},
    }


def each(count, text):
    """The text for each number, with `@` as that number and `§` as the next."""
    return "".join(text.replace("@", str(at)).replace("§", str(at + 1)) for at in range(count))


def with_file(path, text):
    return module("python", "def run(x): ...\n") | {path: text}


def with_contract(**keys):
    """On one line, since indentation would multiply the size of a deep value."""
    return with_file(f"{FOLDER}/module.json", json.dumps(json.loads(contract("big")) | keys))


def with_schemas(old, new):
    """A handler whose input schema has changed since the snapshot."""
    snapshot = {"version": "1.0.0", "interface": {"entries": {"run": {"input_schema": old}}}}
    files = with_contract(
        description="Does one job well.", interface={"entries": {"run": {"input_schema": new}}}
    )
    return files | {".yanxi/schema_cache/big.json": json.dumps(snapshot)}


def fan(depth, keyword, leaf):
    """Each level refers twice to the next, so the schema spelt out would double with each."""
    levels = {f"d{at}": {keyword: [{"$ref": f"#/$defs/d{at + 1}"}] * 2} for at in range(depth)}
    return {"$ref": "#/$defs/d0", "$defs": levels | {f"d{depth}": leaf}}


def product(count, keyword, most):
    choices = (
        [{"required": [f"a{at}"]}, {"required": [f"b{at}"], "maxProperties": most}] for at in range(count)
    )
    return {"allOf": [{keyword: pair} for pair in choices]}


def _listed(count, leaf):
    references = {f"p{at}": {"$ref": f"#/$defs/all/anyOf/{at}"} for at in range(count)}
    return {"properties": references, "$defs": {"all": {"anyOf": [leaf] * count}}}


_STRING, _NUMBER = {"type": "string"}, {"type": "number"}
_CONVENTIONS = "project-memory/conventions.json"

SOURCE = {
    "python one line": lambda n: module("python", "import os\nx = [" + each(n, "os.é@(), ") + "]\n"),
    "python statements in a line": lambda n: module("python", each(n, "a@ = 1; ") + "b = 2\n"),
    "python brackets": lambda n: module("python", "x = " + "[" * n + "]" * n + "\n"),
    "python open brackets": lambda n: module("python", "x = " + "(" * n + "\n"),
    "python nested calls": lambda n: module("python", "import os\nx = " + "os.f(" * n + ")" * n + "\n"),
    "python attributes": lambda n: module("python", "import os\nx = os" + ".a" * n + "\n"),
    "python call chain": lambda n: module("python", "import os\nx = os" + ".a()" * n + "\n"),
    "python sum": lambda n: module("python", "import os\nx = os.a" + " + os.a" * n + "\n"),
    "python lambdas": lambda n: module("python", "import os\nx = " + "lambda a: " * n + "os.a\n"),
    "python bases": lambda n: module("python", "class C0: y = 1\n" + each(n, "class C§(C@): x = C@.y\n")),
    "python missing names": lambda n: module(
        "python", each(n, "from .b import g@\n"), {"b.py": each(n, "def f@(): ...\n")}
    ),
    "python re-exports": lambda n: module(
        "python",
        "from .m0 import f\n",
        {f"m{at}.py": f"from .m{at + 1} import f\n" for at in range(n // 20)}
        | {f"m{n // 20}.py": "def f(): ...\n"},
    ),
    "python stars": lambda n: module(
        "python",
        "from .m0 import f\n",
        {f"m{at}.py": f"from .m{at + 1} import *\ng{at} = f()\n" for at in range(n // 20)}
        | {f"m{n // 20}.py": "def f(): ...\n"},
    ),
    "go one line": lambda n: module("go", 'import "os"\nvar x = []any{' + each(n, "os.É@(), ") + "}\n"),
    "go brackets": lambda n: module("go", "var x = " + "(" * n + "1" + ")" * n + "\n"),
    "go open brackets": lambda n: module("go", "var x = " + "(" * n + "\n"),
    "go blocks": lambda n: module("go", "func F() " + "{ a := F(); " * n + "}" * n + "\n"),
    "go attributes": lambda n: module("go", 'import "os"\nvar x = os' + ".A" * n + "\n"),
    "go call chain": lambda n: module("go", 'import "os"\nvar x = os' + ".A()" * n + "\n"),
    "go sum": lambda n: module("go", 'import "os"\nvar x = os.A' + " + os.A" * n + "\n"),
    "go embedding": lambda n: module(
        "go", "type T0 struct{}\n" + each(n, "type T§ struct{ T@ }\nfunc (t T§) M@() { t.M0() }\n")
    ),
    "typescript one line": lambda n: module(
        "typescript", 'import * as os from "os";\nconst x = [' + each(n, "os.é@(), ") + "];\n"
    ),
    "typescript brackets": lambda n: module("typescript", "const x = " + "[" * n + "]" * n + ";\n"),
    "typescript open brackets": lambda n: module("typescript", "const x = " + "(" * n + "\n"),
    "typescript blocks": lambda n: module("typescript", "function f() " + "{ let a = f();\n" * n + "}" * n),
    "typescript attributes": lambda n: module("typescript", 'import * as os from "os";\nos' + "\n.a" * n),
    "typescript call chain": lambda n: module("typescript", 'import * as os from "os";\nos' + "\n.a()" * n),
    "typescript union": lambda n: module("typescript", "export type T = 0" + each(n, "\n| A@")),
    "typescript bases": lambda n: module(
        "typescript", "class C0 {}\n" + each(n, "export class C§ extends C@ { m@() { this.m0(); } }\n")
    ),
    "typescript stars": lambda n: module(
        "typescript",
        'import { f } from "./m0";\n',
        {f"m{at}.ts": f'export * from "./m{at + 1}";\nexport const g{at} = 1;\n' for at in range(n // 20)}
        | {f"m{n // 20}.ts": "export function f() {}\n"},
    ),
    "perl one line": lambda n: module("perl", "use os;\n" + each(n, "sub f@ { os::g('é'); } ")),
    "unclosed ignores": lambda n: module("python", "# " + "yanxi: ignore[" * n + "\n"),
}

DOCUMENTS = {
    "contract missing entries": lambda n: module(
        "python", each(n, "def g@(): ...\n"), interface={"entries": {f"f{at}": {} for at in range(n)}}
    ),
    "contract wrong values": lambda n: with_contract(dependencies=list(range(n))),
    "contract deep and wide": lambda n: with_contract(
        dependencies=["none"], notes=json.loads("[" * 95 + ",".join(["0"] * n) + "]" * 95)
    ),
    "contract repeated key": lambda n: with_file(
        f"{FOLDER}/module.json", '{"a": {' + each(n, '"k@": {"z": 1}, ') + '"z": 1, "z": 2}}'
    ),
    "conventions": lambda n: with_file(_CONVENTIONS, json.dumps([{"check": "none"}] * n)),
    "schema enum": lambda n: with_schemas({"enum": list(range(n))}, {"enum": list(range(1, n))}),
    "schema references": lambda n: with_schemas(_listed(n // 2, _STRING), _listed(n // 2, _NUMBER)),
    "schema oneOf fan": lambda n: with_schemas(fan(n // 4, "anyOf", _STRING), fan(n // 4, "oneOf", _NUMBER)),
    "schema product": lambda n: with_schemas(product(n // 8, "anyOf", n), product(n // 8, "oneOf", n)),
    "schema tuple": lambda n: with_schemas(
        {"prefixItems": [_STRING] * n}, {"prefixItems": [_STRING] * (n - 1) + [_NUMBER]}
    ),
}
