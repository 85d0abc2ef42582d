"""Parsing with tree-sitter, and walking trees of any allowed depth."""

import sys
import threading
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from tree_sitter import Language, Node, Parser, Range

_Result = TypeVar("_Result")

DEEPEST_SYNTAX = 10_000
_CALLS_PER_LEVEL = 6
_recursion_limit_lock = threading.Lock()


class Grammar:
    """A grammar, loaded on first use."""

    def __init__(self, load: Callable[[], object]) -> None:
        self._load = load
        self._threads = threading.local()

    def parse(self, source: bytes) -> Node:
        # A parser keeps state while it runs without the GIL, so each thread has its own.
        if not hasattr(self._threads, "parser"):
            self._threads.parser = Parser(self._language)
        parser: Parser = self._threads.parser
        return parser.parse(source).root_node

    def parse_part(self, source: bytes, part: Node) -> Node:
        """Parse only the text of a node, such as a quoted annotation. Positions stay those of the file."""
        extent = Range(part.start_point, part.end_point, part.start_byte, part.end_byte)
        return Parser(self._language, included_ranges=[extent]).parse(source).root_node

    @cached_property
    def _language(self) -> Language:
        return Language(self._load())


def walk_deeply(root: Node, walk: Callable[[], _Result]) -> _Result:
    """Run a recursive walk of a tree. Raises `RecursionError` if the tree is deeper than `DEEPEST_SYNTAX`.

    The few trees that pass Python's usual limit are walked again with a higher one. That is safe while the
    walk calls only Python functions, which take no room on the C stack, so it must not recurse through `map`
    or a generator.
    """
    try:
        return walk()
    except RecursionError:
        if _is_too_deep(root):
            raise
    with _recursion_limit_lock:
        usual_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(usual_limit + _CALLS_PER_LEVEL * DEEPEST_SYNTAX)
        try:
            return walk()
        finally:
            sys.setrecursionlimit(usual_limit)


def children(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def _is_too_deep(root: Node) -> bool:
    pending = [(root, DEEPEST_SYNTAX)]
    while pending:
        node, room = pending.pop()
        if room < 0:
            return True
        pending += [(child, room - 1) for child in node.children if child.descendant_count >= room]
    return False
