"""Turns the names that a walk met into references, once every scope knows what it binds."""

import re
from operator import attrgetter

from tree_sitter import Node

from yanxi.languages.syntax import Source
from yanxi.languages.typescript.imports import ImportReader
from yanxi.languages.typescript.scopes import TYPE_PREFIX, Scope
from yanxi.model.facts import FILE_SCOPE, OWN_TYPE, UNKNOWN_RECEIVER, Mark, Reference, Role

Use = tuple[list[Node], Scope, Role, bool]
"""The parts of a dotted name, where it stands, its role, and whether it names a type."""

_MUTATORS = frozenset("add clear delete pop push set shift splice unshift".split())
COMMONJS_NAMES = frozenset({b"exports", b"module", b"define"})
_TESTED = re.compile(rb"\s*(?:\|\||&&|\?\?|\?\.\(|\?\s|[!=]==?\s*(?:undefined|null)\b)")
_TESTING = (b"typeof ", b"!")


class ReferenceReader:
    def __init__(self, source: Source, imports: ImportReader, is_typed: bool) -> None:
        self.found: list[Reference] = []
        self.global_writes: list[Mark] = []
        self.commonjs: list[tuple[str, Node, Role]] = []
        """Each use of `exports`, `module` or `define`, with the node of its last part."""
        self._source = source
        self._imports = imports
        self._is_typed = is_typed

    def read(self, uses: list[Use]) -> None:
        source, text, add = self._source, self._source.bytes, self.found.append
        for parts, scope, role, is_type in uses:
            first = parts[0]
            start = first.start_byte
            spelt = text[start : first.end_byte]
            origin = scope.origin(TYPE_PREFIX + spelt if is_type else spelt)
            if origin < FILE_SCOPE:
                if role == "call" and len(parts) > 1:
                    self.add_method_call(parts[-1])
                continue
            if spelt[-1:] == b")":
                self._imports.read_masked_type(first)
                continue
            if len(parts) == 1:
                row, column = first.start_point
                reference = Reference(spelt.decode(), row + 1, source.column(start, column), role, origin)
                add(reference)
            else:
                reference = self.add_dotted(spelt.decode(), parts, role, origin)
            if origin != FILE_SCOPE:
                continue
            if spelt in COMMONJS_NAMES:
                self.commonjs.append((reference.name, parts[-1], role))
            elif role != "read" and scope.in_function:
                head, _, method = reference.name.partition(".")
                if role == "write" or (role == "call" and method in _MUTATORS):
                    self.global_writes.append(Mark(head, source.span(first)))

    def add_dotted(self, head: str, parts: list[Node], role: Role, origin: int) -> Reference:
        """`head` is what the first part is called, which need not be how it is spelt."""
        source, start, end = self._source, parts[0].start_byte, parts[-1].end_byte
        name = ".".join([head, *map(source.text, parts[1:])])
        spans = () if source.bytes[start:end] == name.encode() else tuple(map(source.span, parts))
        optional = not self._is_typed and role == "read" and self._is_tested(start, end)
        row, column = parts[0].start_point
        reference = Reference(name, row + 1, source.column(start, column), role, origin, optional, spans)
        self.found.append(reference)
        return reference

    def add_own_member(self, parts: list[Node], own_type: str | None, role: Role) -> None:
        if own_type and len(parts) == 2:
            self.add_dotted(own_type, parts, role, OWN_TYPE)
        elif role == "call":
            self.add_method_call(parts[-1])

    def add_method_call(self, name: Node) -> None:
        row, column = name.start_point
        column = self._source.column(name.start_byte, column)
        self.found.append(Reference(self._source.text(name), row + 1, column, "call", UNKNOWN_RECEIVER))

    def in_order(self) -> list[Reference]:
        return sorted(self.found, key=attrgetter("line", "column"))

    def _is_tested(self, start: int, end: int) -> bool:
        """JavaScript may ask whether a name is there, where TypeScript would refuse to compile."""
        text = self._source.bytes
        is_condition = text.endswith(b"if (", 0, start) and text.startswith(b")", end)
        return is_condition or text.endswith(_TESTING, 0, start) or bool(_TESTED.match(text, end))
