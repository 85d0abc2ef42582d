"""A JSON file with the place of every key and value. `json` judges it; tree-sitter only locates."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from yanxi.model.facts import Mark
from yanxi.model.positions import START_OF_FILE, Span
from yanxi.model.source_text import SourceText

Pointer = tuple[str | int, ...]

DEEPEST_NESTING = 100
_LANGUAGE = Language(tree_sitter_json.language())
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[\[\]{}]')


class Document(NamedTuple):
    """The text of a file that is not source, with LF line ends, or why it could not be read."""

    text: str
    problem: str = ""


class Member(NamedTuple):
    key: Span | None
    value: Span


@dataclass(frozen=True)
class JsonDocument:
    text: str
    value: Any = field(default=None, compare=False)
    problem: Mark | None = None

    def span(self, *pointer: str | int) -> Span:
        """The name to mark for a pointer: its key, or its value in a list; else the nearest that exists."""
        member = self._nearest(pointer)
        return member.key or _first_line(member.value) if member else START_OF_FILE

    def value_span(self, *pointer: str | int) -> Span:
        """The value at a pointer where it fits on a line; else as `span`."""
        member = self.members.get(pointer)
        return member.value if member and member.value.line == member.value.end_line else self.span(*pointer)

    @cached_property
    def members(self) -> dict[Pointer, Member]:
        """Every value's place, parents before children."""
        if self.problem:
            return {}
        source = SourceText(self.text)
        root = Parser(_LANGUAGE).parse(source.bytes).root_node
        members: dict[Pointer, Member] = {}

        def visit(node: Node, pointer: Pointer, key: Span | None) -> None:
            members[pointer] = Member(key, source.span(node))
            if node.type == "array":
                for index, child in enumerate(node.named_children):
                    visit(child, (*pointer, index), None)
            elif node.type == "object":
                for pair in node.named_children:
                    name, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
                    if name and value and not name.has_error:
                        visit(value, (*pointer, json.loads(source.text(name))), source.span(name))

        if root.named_children:
            visit(root.named_children[0], (), None)
        return members

    def _nearest(self, pointer: Pointer) -> Member | None:
        prefixes = (pointer[:length] for length in range(len(pointer), -1, -1))
        return next((self.members[prefix] for prefix in prefixes if prefix in self.members), None)


def read_json(document: Document) -> JsonDocument:
    text = document.text
    if document.problem:
        return JsonDocument(text, problem=Mark(document.problem, START_OF_FILE))
    try:
        _refuse_deep_nesting(text)
        value = json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse_constant)
    except json.JSONDecodeError as raised:
        error = _past_a_trailing_comma(raised)
        place = Span(error.lineno, error.colno, error.lineno, error.colno + 1)
        return JsonDocument(text, problem=Mark(f"not valid JSON: {_explain(error)}", place))
    except _RepeatedKeyError as repeat:
        return JsonDocument(text, problem=Mark(str(repeat), _last_key(text, repeat.key)))
    except ValueError as refusal:
        return JsonDocument(text, problem=Mark(f"not valid JSON: {refusal}", START_OF_FILE))
    return JsonDocument(text, value)


class _RepeatedKeyError(ValueError):
    def __init__(self, key: str) -> None:
        super().__init__(f"the key `{key}` appears twice in one object; keep one")
        self.key = key


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise _RepeatedKeyError(key)
        result[key] = value
    return result


def _last_key(text: str, key: str) -> Span:
    """Of all keys spelt so, the one whose object already holds another."""
    source = SourceText(text)
    pending = [Parser(_LANGUAGE).parse(source.bytes).root_node]
    while pending:
        node = pending.pop()
        keys = [pair.child_by_field_name("key") for pair in node.named_children if pair.type == "pair"]
        same = [found for found in keys if found and source.text(found)[1:-1] == key]
        if len(same) > 1:
            return source.span(same[-1])
        pending += node.named_children
    return START_OF_FILE


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"`{name}` is not a JSON number")


def _refuse_deep_nesting(text: str) -> None:
    if text.count("[") + text.count("{") <= DEEPEST_NESTING:
        return
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > DEEPEST_NESTING:
            raise json.JSONDecodeError(f"nested deeper than {DEEPEST_NESTING} levels", text, token.start())


def _past_a_trailing_comma(error: json.JSONDecodeError) -> json.JSONDecodeError:
    """Python 3.13 blames the comma and earlier ones the bracket. The finding must be the same on all."""
    if not error.msg.startswith("Illegal trailing comma"):
        return error
    return json.JSONDecodeError(
        error.msg, error.doc, len(error.doc) - len(error.doc[error.pos + 1 :].lstrip())
    )


def _explain(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "the file is empty"
    if after.startswith(("//", "/*", "#")):
        return "comments are not allowed"
    if after.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "it holds a merge conflict"
    if before.endswith(",") and after.startswith(("}", "]")):
        return "remove the comma before this bracket"
    return error.msg[0].lower() + error.msg[1:]


def _first_line(span: Span) -> Span:
    return span if span.line == span.end_line else Span(span.line, span.column, span.line, span.column + 1)
