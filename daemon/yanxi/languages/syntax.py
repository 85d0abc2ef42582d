"""The tree-sitter plumbing that the languages share."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from yanxi.model.facts import Mark
from yanxi.model.positions import Span, name_span

_LONGEST_SUMMARY = 300
_IGNORE_COMMENT = re.compile(r"yanxi:\s*ignore\s*\[([^\]\n]*)\]", re.IGNORECASE)
_CHECKPOINT_BYTES = 1024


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
        """The nodes under each capture name, in no promised order."""
        return QueryCursor(self._query).captures(root)

    @cached_property
    def _language(self) -> Language:
        return Language(self._load())

    @cached_property
    def _query(self) -> Query:
        return Query(self._language, self._query_text)


class Source:
    """A text as UTF-8, which turns tree-sitter's byte positions into characters."""

    def __init__(self, text: str) -> None:
        self.bytes = text.encode(errors="replace")
        self.is_ascii = text.isascii()

    def text(self, node: Node) -> str:
        return self.bytes[node.start_byte : node.end_byte].decode(errors="replace")

    def column(self, offset: int, byte_column: int) -> int:
        if self.is_ascii:
            return byte_column + 1
        if byte_column <= _CHECKPOINT_BYTES:
            return self._characters(offset - byte_column, offset) + 1
        return self._characters_before(offset) - self._characters_before(offset - byte_column) + 1

    def span(self, node: Node) -> Span:
        row, column = node.start_point
        end_row, end_column = node.end_point
        return Span(
            row + 1, self.column(node.start_byte, column), end_row + 1, self.column(node.end_byte, end_column)
        )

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
            for found in _IGNORE_COMMENT.finditer(line):
                for code in re.finditer(r"[^,\s]+", found[1]):
                    column = (1 if row else start.column) + found.start(1) + code.start()
                    yield Mark(code[0].lower(), name_span(start.line + row, column, code[0]))

    def _characters(self, start: int, end: int) -> int:
        return len(self.bytes[start:end].translate(None, _CONTINUATION_BYTES))

    def _characters_before(self, offset: int) -> int:
        block = offset // _CHECKPOINT_BYTES
        return self._checkpoints[block] + self._characters(block * _CHECKPOINT_BYTES, offset)

    @cached_property
    def _checkpoints(self) -> list[int]:
        """Running character counts, which keep a file that is one long line from taking quadratic time."""
        counts = [0]
        for start in range(0, len(self.bytes), _CHECKPOINT_BYTES):
            counts.append(counts[-1] + self._characters(start, start + _CHECKPOINT_BYTES))
        return counts


def one_line(text: str) -> str:
    """The text with its white space folded, cut where it is too long for a card."""
    folded = " ".join(text.split())
    return folded if len(folded) <= _LONGEST_SUMMARY else folded[: _LONGEST_SUMMARY - 1] + "…"


def first_paragraph(documentation: str) -> str:
    return one_line(re.split(r"\n[ \t]*\n", documentation.strip(), maxsplit=1)[0])


_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
