"""Reads Python's import statements, and the guards that make an import optional or type-only."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from yanxi.languages.python.literals import string_value
from yanxi.languages.python.scopes import Ranges
from yanxi.languages.syntax import Source
from yanxi.model.facts import EVERYTHING, Import

_IMPORT_FAILURE = re.compile(rb"\b(?:ImportError|ModuleNotFoundError|Exception|BaseException)\b")
_ABSENT_NAME = re.compile(rb"\b(?:AttributeError|NameError)\b")
_TYPE_CHECKING = re.compile(rb"\(?\s*(?:\w+\.)?TYPE_CHECKING\s*\)?")
_ASKS_FIRST = re.compile(rb"\b(?:hasattr|getattr)\(\s*(\w+)")
_EXPECTS_FAILURE = re.compile(rb"suppress\(|[rR]aises\w*\(")


class Guards:
    """The stretches of a file where something is allowed to be absent."""

    def __init__(self, source: Source, captures: dict[str, list[Node]]) -> None:
        imports, names, types = [], [], []
        asked: dict[str, list[Node]] = {}
        for node in captures.get("try", ()):
            caught = [
                clause.child_by_field_name("value")
                for clause in node.named_children
                if clause.type == "except_clause"
            ]
            text = b" ".join(source.slice(value) if value else b"BaseException" for value in caught)
            body = node.child_by_field_name("body") or node
            imports += [body] if _IMPORT_FAILURE.search(text) else []
            names += [body] if _ABSENT_NAME.search(text) else []
        for node in captures.get("with", ()):
            head = source.slice(node.named_children[0])
            if _EXPECTS_FAILURE.search(head):
                imports += [node] if _IMPORT_FAILURE.search(head) else []
                names += [node] if _ABSENT_NAME.search(head) else []
        if b"TYPE_CHECKING" in source.bytes or b"attr(" in source.bytes:
            for node in captures.get("if", ()):
                condition = source.slice(node.child_by_field_name("condition") or node)
                if _TYPE_CHECKING.fullmatch(condition):
                    types.append(node.child_by_field_name("consequence") or node)
                for owner in _ASKS_FIRST.findall(condition):
                    asked.setdefault(owner.decode(), []).append(node)
        self.optional_imports = Ranges(imports)
        self.type_only = Ranges(types)
        self._optional_names = Ranges(names)
        self._asked = {owner: Ranges(nodes) for owner, nodes in asked.items()}

    def may_be_absent(self, name: str, offset: int) -> bool:
        """Only an attribute can be: a name that an import lacks fails there, outside any such guard."""
        owner, dot, _ = name.partition(".")
        return bool(dot) and (offset in self._optional_names or offset in self._asked.get(owner, ()))


def read_statement(source: Source, node: Node, guards: Guards, top_level: bool) -> Iterator[Import]:
    def make(origin: Node, name: str, at: Node | None, alias: str, implied: bool = False) -> Import:
        spelt = "".join(source.text(origin).replace("\\", "").split())
        return Import(
            alias if implied else spelt,
            source.span(origin),
            name,
            source.span(at) if at else None,
            alias,
            top_level,
            node.start_byte in guards.type_only,
            node.start_byte in guards.optional_imports,
            implied,
        )

    module = node.child_by_field_name("module_name")
    if module and node.named_children[-1].type == "wildcard_import":
        yield make(module, EVERYTHING, None, "")
    for item in node.children_by_field_name("name"):
        name, alias = item.child_by_field_name("name") or item, item.child_by_field_name("alias")
        if module:
            yield make(module, source.text(name), name, source.text(alias or name))
        elif alias or name.named_child_count == 1:
            yield make(name, "", None, source.text(alias or name))
        else:
            yield make(name, "", None, "")
            yield make(name, "", None, source.text(name.named_children[0]), implied=True)


def read_call(source: Source, call: Node, guards: Guards) -> Import | None:
    """The import that `import_module("a.b")` or `__import__("a.b")` makes, where it is spelt out."""
    arguments = call.child_by_field_name("arguments")
    first, *others = (arguments.named_children if arguments else []) or [call]
    name = string_value(source, first)
    if not name or not all(part.isidentifier() for part in name.lstrip(".").split(".")):
        return None
    if name.startswith("."):
        anchor = others[0].child_by_field_name("value") or others[0] if others else first
        package = string_value(source, anchor) if others else None
        if package and not name.startswith(".."):
            name = package + name
        elif source.text(anchor) != "__package__":
            return None
    return Import(
        name, source.span(first), top_level=False, optional=call.start_byte in guards.optional_imports
    )
