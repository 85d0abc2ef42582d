"""Reads the uses of names in a Go file."""

import re
from operator import attrgetter

from tree_sitter import Node

from yanxi.languages.go.scopes import Local, Locals
from yanxi.languages.syntax import Source
from yanxi.model.facts import FILE_SCOPE, OWN_TYPE, UNKNOWN_RECEIVER, Mark, Reference, Role
from yanxi.model.positions import Span, name_span

PREDECLARED_TYPES = frozenset(
    """any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune
    string uint uint8 uint16 uint32 uint64 uintptr""".split()
)

_NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_COMMENT = rb"//[^\n]*+|/\*(?s:.*?)\*/"
_DOTTED = re.compile(
    rb"(%b(?:[ \t]*+\.(?:\s|%b)*+%b)*+)((?:\[[^\[\]\n]*+(?:\[\][^\[\]\n]*+)*+\])?[ \t]*+\()?"
    % (_NAME, _COMMENT, _NAME)
)
_PART = re.compile(rb"%b|(%b)" % (_COMMENT, _NAME))
_NOT_WORTH_KEEPING = frozenset(name.encode() for name in (*PREDECLARED_TYPES, "_"))
_MUTATING_CALLS = (b"\tdelete(", b" delete(", b"\tclear(", b" clear(")


class ReferenceReader:
    def __init__(self, source: Source, captures: dict[str, list[Node]], embedded_at: set[int]) -> None:
        self.writes: list[Mark] = []
        """Top-level variables that are assigned to or changed in place."""
        self._source = source
        self._captures = captures
        self._embedded_at = embedded_at
        self._found: list[Reference] = []
        self._resolved_calls: set[int] = set()
        self._assigned = {
            target.start_byte: target.end_byte
            for statement in captures.get("assignment", ())
            for target in _targets(statement)
        }

    def read(self, names: Locals) -> list[Reference]:
        """In source order."""
        text = self._source.bytes
        skipped = names.declared_at | self._field_keys()
        waiting = sorted(names.found, reverse=True)
        visible: dict[bytes, list[Local]] = {}
        read_until = 0
        for node in sorted(self._captures.get("use", ()), key=attrgetter("start_byte")):
            start = node.start_byte
            if start < read_until or start in skipped:
                continue
            while waiting and waiting[-1][0] <= start:
                local = waiting.pop()
                visible.setdefault(local[2], []).append(local)
            name = text[start : node.end_byte]
            shadows = visible.get(name)
            while shadows and shadows[-1][1] <= start:
                shadows.pop()
            if not shadows:
                if name not in _NOT_WORTH_KEEPING or text.startswith(b".", start + len(name)):
                    read_until = self._read_dotted(node, start, "")
            elif shadows[-1][3]:
                read_until = self._read_dotted(node, start, shadows[-1][3])
            elif text.startswith(b".", start + len(name)) and (dotted := _DOTTED.match(text, start)):
                # The grammar may take `local.field[i](x)` for a conversion, and `field` for a type.
                read_until = dotted.end(1)
        for node in self._captures.get("method", ()):
            if node.end_byte not in self._resolved_calls:
                row, column = node.start_point
                column = self._source.column(node.start_byte, column)
                self._found.append(
                    Reference(self._source.text(node), row + 1, column, "call", UNKNOWN_RECEIVER)
                )
        return sorted(self._found, key=attrgetter("line", "column"))

    def _field_keys(self) -> set[int]:
        """A bare key may name a field, unless the literal spells out that it is a map, slice or array."""
        keys = {node.start_byte for node in self._captures.get("key", ())}
        literals = self._captures.get("collection", ()) if keys else ()
        pending = [(node.child_by_field_name("type"), node.child_by_field_name("body")) for node in literals]
        while pending:
            spelt, body = pending.pop()
            if spelt and body:
                elements = body.named_children
                keys.difference_update([element.start_byte for element in elements])
                inner = spelt.child_by_field_name("value") or spelt.child_by_field_name("element")
                if inner and inner.type in ("map_type", "slice_type", "array_type"):
                    pending += ((inner, _untyped_literal(element)) for element in elements)
        return keys

    def _read_dotted(self, node: Node, start: int, own_type: str) -> int:
        """Returns the offset at which the dotted name ends."""
        source = self._source
        found = _DOTTED.match(source.bytes, start)
        if found is None:
            return start
        spelt, end = found[1], found.end(1)
        name = spelt.decode(errors="replace")
        row, byte_column = node.start_point
        column = source.column(start, byte_column)
        role: Role = "read"
        if found[2]:
            role = "call"
        elif start in self._embedded_at:
            role = "base"
        elif self._assigned.get(start) == end:
            role = "write"
        parts: tuple[Span, ...] = ()
        if not name.replace(".", "_").isidentifier():
            name, parts = self._spread_out(node, spelt)
        if own_type:
            receiver, _, member = name.partition(".")
            if not member or "." in member:
                return end
            dot = column + len(receiver)
            parts = parts or (Span(row + 1, column, row + 1, dot), name_span(row + 1, dot + 1, member))
            name = f"{own_type}.{member}"
        elif role != "call" and (start in self._assigned or source.bytes.endswith(_MUTATING_CALLS, 0, start)):
            self.writes.append(Mark(name, parts[0] if parts else name_span(row + 1, column, name)))
        if role == "call":
            self._resolved_calls.add(end)
        origin = OWN_TYPE if own_type else FILE_SCOPE
        self._found.append(Reference(name, row + 1, column, role, origin, False, parts))
        return end

    def _spread_out(self, node: Node, spelt: bytes) -> tuple[str, tuple[Span, ...]]:
        """A dotted name with white space or comments in it, and the place of each part."""
        row, first_column = node.start_point
        names, spans = [], []
        for part in _PART.finditer(spelt):
            if part[1]:
                offset = part.start()
                line_start = spelt.rfind(b"\n", 0, offset) + 1
                byte_column = offset - line_start if line_start else first_column + offset
                column = self._source.column(node.start_byte + offset, byte_column)
                names.append(part[1].decode(errors="replace"))
                spans.append(name_span(row + 1 + spelt.count(b"\n", 0, offset), column, names[-1]))
        return ".".join(names), tuple(spans)


def _untyped_literal(element: Node) -> Node | None:
    """The value of an element, where it is a literal that leaves its type to the enclosing one."""
    parts = (element.child_by_field_name("value") or element).named_children
    return next((part for part in parts if part.type == "literal_value"), None)


def _targets(assignment: Node) -> list[Node]:
    left = assignment.child(0) or assignment
    return left.named_children if left.type == "expression_list" else [left]
