"""Parses Python, including some valid code that the grammar refuses.

Such code is respelt for the parser alone, byte for byte, so that every position stays true.
"""

import re

import tree_sitter_python
from tree_sitter import Node

from yanxi.syntax.grammar import Grammar

GRAMMAR = Grammar(tree_sitter_python.language)

_LAZY_IMPORT = re.compile(rb"^([ \t]*)(lazy[ \t]+)(import|from)\b", re.MULTILINE)
_TYPE_PARAMETERS = re.compile(rb"^[ \t]*(?:async[ \t]+)?(?:def|class|type)[ \t]+\w+[ \t]*\[", re.MULTILINE)
_PUNCTUATION = re.compile(rb"[\[\](){},=]")


def parse(text: bytes) -> tuple[Node, bool]:
    """The tree, and whether it is of the text as it stands."""
    root = GRAMMAR.parse(text)
    if not root.has_error:
        return root, True
    respelt = bytearray(_LAZY_IMPORT.sub(lambda match: match[1] + match[3] + b" " * len(match[2]), text))
    for heading in _TYPE_PARAMETERS.finditer(text):
        _blank_defaults(respelt, text, heading.end())
    if respelt != text and not (mended := GRAMMAR.parse(bytes(respelt))).has_error:
        return mended, False
    return root, True


def _blank_defaults(respelt: bytearray, text: bytes, start: int) -> None:
    """Turn the type parameters `[T = int, U = str]` into `[T, U]`."""
    depth = 0
    default_start = None
    for mark in _PUNCTUATION.finditer(text, start):
        if mark[0] in b"[({":
            depth += 1
        elif depth > 0:
            if mark[0] in b"])}":
                depth -= 1
        elif mark[0] == b"=":
            default_start = mark.start()
        else:
            if default_start is not None:
                default = slice(default_start, mark.start())
                respelt[default] = re.sub(rb"[^\n]", b" ", text[default])
            default_start = None
            if mark[0] != b",":
                return
