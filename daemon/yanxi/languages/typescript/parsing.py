"""Parses a file, working round the valid code that the grammars refuse."""

import re
from collections.abc import Iterator
from functools import lru_cache

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Node

from yanxi.languages.syntax import Grammar

TYPESCRIPT_EXTENSIONS = (".ts", ".tsx", ".mts", ".cts")
JAVASCRIPT_EXTENSIONS = (".js", ".jsx", ".mjs", ".cjs")

IMPORT_TYPE = re.compile(
    rb"""\bimport\([ ]*["']([^"'\n]+)["'][ ]*(?:,[^()\n]*)?\)(?!\s*\.\s*(?:then|catch|finally)\b)"""
    rb"""(?:(?=\.([\w$]+))|(?=[>\[]))"""
)
"""`import("./a").B`. Where it is masked, the tree holds one identifier in place of the call."""

NAMELESS_DEFAULT = "function"
"""What `export default function ()` seems to be called where it is masked: the grammar wants it named."""

# The trees are walked, not queried: the walk knows its scope as it goes, and has nothing to compile.
_TYPESCRIPT = Grammar(tree_sitter_typescript.language_typescript, "")
_TSX = Grammar(tree_sitter_typescript.language_tsx, "")
_JAVASCRIPT = Grammar(tree_sitter_javascript.language, "")

# Each pattern's only group is blanked out.
_REFUSED_WORDS = [
    re.compile(pattern)
    for pattern in (
        rb"export\s+(type)\s*\*",
        rb"""from\s*["'][^"'\n]*["'][ \t]*((?:with|assert)\s*\{[^{}]*\})""",
        rb"import\s+(defer|source)\s+(?:\*|[\w$]+\s+from\b)",
        rb"(?:[<,\n]|\*/)[ \t]*(in\s+out|in|out) +(?=[\w$]+\s*(?:[,>=]|extends\b))",
        rb"[(,]\s*\{[\w$\s,:.]*\}(\?)\s*:",
        rb"keyof (readonly) ",
        rb"[\w$](<(?:[^<>`$]|<[^<>`$]*>){1,500}+>)`",
        rb"\n[ \t]+(global)\s*\{",
        rb"[\w$]<(<[^()\n]*>)\(",
    )
]
# Each match is overwritten with a plain name: keywords used as names, and escapes in template types.
_REFUSED_NAMES = re.compile(
    rb"""(?<=\()(?:any|string|number|boolean|object|unknown|symbol)(?=\)[ ]*=>)
    | \b(?:using|in)(?=\??:) | (?<=let[ ])as\b | \\[\\`]""",
    re.VERBOSE,
)
_USING_IN_A_LOOP = re.compile(rb"(\bfor\s*(?:await\s*)?\(\s*)((?:await )?using)(?= [\w$]+ of\b)")
# With no semicolon after an arrow function's body, the grammars index or call it with the next line.
_BRACKET_AFTER_A_BODY = re.compile(rb"\}\n\s*[ \t](?=[\[(])")
_NAMELESS_SIGNATURE = re.compile(rb"^export default function(?= ?[(<])", re.MULTILINE)
# Where members end with no semicolon, the grammar joins `<T>(a: T): T` to the type on the line before.
_GENERIC_SIGNATURE = re.compile(
    rb"""(?:[\w$)\]}"']|(?<!=)>)(?:[ \t]*//.*)?\n"""
    rb"""(?:\s*+(?://.*|/\*(?s:.*?)\*/))*+\s*([ \t])(?=<(?:\n|[\w$]))"""
)


def parse(source: bytes, extension: str) -> Node:
    """The best tree to be had. Its positions are those of `source`, which its text must be read from."""
    first = None
    for grammar, text in _attempts(source, extension):
        root = grammar.parse(text)
        if not root.has_error:
            return root
        if grammar is _grammar_for(extension):
            first = root
    assert first
    return first


@lru_cache(maxsize=4)
def needs_respelling(text: str) -> bool | None:
    """None where it parses as it is, but would be respelt along with a file that does not."""
    source = text.encode(errors="replace")
    if all(attempt == source for _, attempt in _attempts(source, ".ts")):
        return False
    return _TYPESCRIPT.parse(source).has_error or None


@lru_cache(maxsize=4)
def is_plain_javascript(text: str) -> bool:
    return not _JAVASCRIPT.parse(text.encode(errors="replace")).has_error


def _grammar_for(extension: str) -> Grammar:
    return _JAVASCRIPT if extension in JAVASCRIPT_EXTENSIONS else _TSX if extension == ".tsx" else _TYPESCRIPT


def _attempts(source: bytes, extension: str) -> Iterator[tuple[Grammar, bytes]]:
    grammar = _grammar_for(extension)
    yield grammar, source
    masked = _masked(source)
    if masked != source:
        yield grammar, masked
    if grammar is not _JAVASCRIPT and (ended := _with_members_ended(masked)) != masked:
        yield grammar, ended
    if (ended := _BRACKET_AFTER_A_BODY.sub(_end_with_a_semicolon, masked)) != masked:
        yield grammar, ended
    if grammar is _JAVASCRIPT:
        # Most of Flow's annotations read as TypeScript.
        yield _TSX, masked


def _with_members_ended(source: bytes) -> bytes:
    return _GENERIC_SIGNATURE.sub(_end_with_a_semicolon, source)


def _end_with_a_semicolon(found: re.Match[bytes]) -> bytes:
    return found[0][:-1] + b";"


def _masked(source: bytes) -> bytes:
    text = bytearray(source)
    for pattern in _REFUSED_WORDS:
        for found in pattern.finditer(source):
            text[found.start(1) : found.end(1)] = re.sub(rb"[^\n]", b" ", found[1])
    for found in IMPORT_TYPE.finditer(source):
        text[found.start() : found.end()] = b"_" * len(found[0])
    masked = _REFUSED_NAMES.sub(lambda found: b"_" * len(found[0]), bytes(text))
    masked = _USING_IN_A_LOOP.sub(lambda found: found[1] + b"const".rjust(len(found[2])), masked)
    return _NAMELESS_SIGNATURE.sub(b"function       ________", masked)
