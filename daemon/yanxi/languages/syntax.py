"""The tree-sitter plumbing that the languages share."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from yanxi.model.facts import Mark
from yanxi.model.positions import name_span
from yanxi.model.source_text import SourceText

DEEPEST_SYNTAX = 10_000

_LONGEST_SUMMARY = 300
_IGNORE_COMMENT = re.compile(r"yanxi:\s*ignore\s*\[([^\][\n]*)\]", re.IGNORECASE)


class Grammar:
    """A grammar and its query, compiled on first use."""

    def __init__(self, load: Callable[[], object], query: str) -> None:
        self._load = load
        self._query_text = query
        self._threads = threading.local()

    def parse(self, source: bytes) -> Node:
        # A parser keeps state while it runs without the GIL, so each thread has its own.
        if not hasattr(self._threads, "parser"):
            self._threads.parser = Parser(self._language)
        parser: Parser = self._threads.parser
        return parser.parse(source).root_node

    def captures(self, root: Node) -> dict[str, list[Node]]:
        """The nodes under each capture name, in no promised order. Raises `RecursionError` if too deep."""
        _refuse_deep_nesting(root)
        return QueryCursor(self._query).captures(root)

    @cached_property
    def _language(self) -> Language:
        return Language(self._load())

    @cached_property
    def _query(self) -> Query:
        return Query(self._language, self._query_text)


class Source(SourceText):
    """Source code, and what every language reads from it in the same way."""

    def ignores(self, comments: Iterable[Node]) -> tuple[Mark, ...]:
        """The rule codes that `yanxi: ignore[a, b]` comments name."""
        if not re.search(rb"(?i)yanxi:", self.bytes):
            return ()
        marks = (mark for comment in comments for mark in self._ignores_in(comment))
        return tuple(sorted(marks, key=lambda mark: mark.span))

    def syntax_error(self, root: Node) -> Mark:
        """The first place where the parser lost its way."""
        node = root
        while not node.is_missing and (child := next((c for c in node.children if c.has_error), None)):
            node = child
        span = self.span(node)
        if span.end_line > span.line:
            span = name_span(span.line, span.column, self.text(node).partition("\n")[0])
        return Mark(f"syntax error: expected `{node.type}`" if node.is_missing else "syntax error", span)

    def _ignores_in(self, comment: Node) -> Iterator[Mark]:
        start = self.span(comment)
        for row, line in enumerate(self.text(comment).split("\n")):
            yield from ignores_in_line(line, start.line + row, 1 if row else start.column)


def ignores_in_line(text: str, line: int, first_column: int) -> Iterator[Mark]:
    for found in _IGNORE_COMMENT.finditer(text):
        for code in re.finditer(r"[^,\s]+", found[1]):
            yield Mark(
                code[0].lower(), name_span(line, first_column + found.start(1) + code.start(), code[0])
            )


def one_line(text: str) -> str:
    """The text with its white space folded, cut where it is too long for a card."""
    folded = " ".join(text.split())
    return folded if len(folded) <= _LONGEST_SUMMARY else folded[: _LONGEST_SUMMARY - 1] + "…"


def first_paragraph(documentation: str) -> str:
    return one_line(re.split(r"\n[ \t]*\n", documentation.strip(), maxsplit=1)[0])


def _refuse_deep_nesting(root: Node) -> None:
    """A query takes quadratic time in the depth of a tree, and in a run of brackets that are never closed."""
    waiting = [(root, DEEPEST_SYNTAX)]
    while waiting:
        node, room = waiting.pop()
        if room < 0 or (node.is_error and node.child_count - node.named_child_count > room):
            raise RecursionError
        if node.descendant_count > room:
            waiting += [(child, room - 1) for child in node.children if child.descendant_count >= room]
