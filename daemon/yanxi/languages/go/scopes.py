"""Go's scopes, laid over a file's bytes, so that a name can be told from one that shadows it."""

from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from yanxi.languages.syntax import Source

Local = tuple[int, int, bytes, str]
"""The offsets between which a name is visible, the name, and its type if it is a method's receiver."""


class Locals:
    """Every name that is declared below the top level."""

    def __init__(self, source: Source, captures: dict[str, list[Node]]) -> None:
        self.found: list[Local] = []
        self.declared_at: set[int] = set()
        """The offsets of names that are declarations, and so no uses."""
        self._text = source.bytes
        self._offsets = [0]
        self._ends = [0]
        self._lay_out([*captures.get("function", ()), *captures.get("scope", ())])
        self._read_functions(source, captures)
        self._read_statements(captures)

    def scope_end(self, offset: int) -> int:
        """Where the innermost scope around an offset ends; 0 at the top level."""
        return self._ends[bisect_right(self._offsets, offset) - 1]

    def _lay_out(self, scopes: list[Node]) -> None:
        offsets, ends, open_ends = self._offsets, self._ends, [0]
        edges = sorted([(node.start_byte, -node.end_byte) for node in scopes])
        for start, negative_end in (*edges, (len(self._text) + 1, 0)):
            while 0 < open_ends[-1] <= start:
                offsets.append(open_ends.pop())
                ends.append(open_ends[-1])
            open_ends.append(-negative_end)
            offsets.append(start)
            ends.append(-negative_end)

    def _read_functions(self, source: Source, captures: dict[str, list[Node]]) -> None:
        bodies, receivers = {}, {}
        for function in captures.get("function", ()):
            if body := function.child_by_field_name("body"):
                bodies[function.end_byte] = body.start_byte
            name, owner, type_parameters = receiver_of(function)
            if name and owner:
                receivers[name.start_byte] = source.text(owner)
            for node in type_parameters:
                self._declare(node, function.start_byte, function.end_byte)
        for node in (*captures.get("parameter", ()), *filter(self._is_name, captures.get("unnamed", ()))):
            # A parameter is visible in the body alone, which `func f(url *url.URL)` relies on.
            start = node.start_byte
            end = self.scope_end(start)
            self._declare(node, bodies.get(end, end), end, receivers.get(start, ""))
        for node in captures.get("type_parameter", ()):
            opening = node.parent.parent if node.parent else None
            self._declare(node, (opening or node).start_byte, self.scope_end(node.start_byte))

    def _is_name(self, node: Node) -> bool:
        """In a long run such as `a, b, c, d, e, f, g, h, i, j int`, the grammar takes names for types."""
        parameters = (
            node.parent.parent if self._text.startswith(b",", node.end_byte) and node.parent else None
        )
        return bool(
            parameters and any(other.child_by_field_name("name") for other in parameters.named_children)
        )

    def _read_statements(self, captures: dict[str, list[Node]]) -> None:
        for statement in captures.get("short", ()):
            parts = statement.children
            if len(parts) > 2 and parts[1].type == ":=":
                end = self.scope_end(statement.start_byte)
                for node in parts[0].named_children:
                    self._declare(node, statement.end_byte, end)
        for spec in captures.get("value", ()):
            for node in spec.children_by_field_name("name"):
                self._declare(node, spec.end_byte, self.scope_end(spec.start_byte))
        for spec in captures.get("type", ()):
            for node in spec.children_by_field_name("name"):
                self._declare(node, spec.start_byte, self.scope_end(spec.start_byte - 1))
        for switch in captures.get("type_switch", ()):
            alias, value = switch.child_by_field_name("alias"), switch.child_by_field_name("value")
            if alias and value:
                self.declared_at.add(alias.start_byte)
                # The name is declared in each clause's body, so `case x.T:` still means the outer `x`.
                for colon, end in _clause_bodies(switch):
                    self._declare(alias, colon, end)

    def _declare(self, node: Node, visible_from: int, until: int, receiver_type: str = "") -> None:
        start = node.start_byte
        self.declared_at.add(start)
        if visible_from < until:
            self.found.append((visible_from, until, self._text[start : node.end_byte], receiver_type))


def receiver_of(function: Node) -> tuple[Node | None, Node | None, list[Node]]:
    """A method's receiver: its name, the name of its type, and the type parameters that it declares."""
    receiver = function.child_by_field_name("receiver")
    declared = _first_part(receiver) if receiver else None
    if declared is None:
        return None, None, []
    owner, type_parameters = declared.child_by_field_name("type"), []
    while owner and owner.type != "type_identifier":
        if arguments := owner.child_by_field_name("type_arguments"):
            type_parameters = arguments.named_children
        owner = _first_part(owner)
    return declared.child_by_field_name("name"), owner, type_parameters


def _first_part(node: Node) -> Node | None:
    return next((child for child in node.named_children if not child.is_extra), None)


def _clause_bodies(switch: Node) -> Iterator[tuple[int, int]]:
    for clause in switch.named_children:
        if clause.type in ("type_case", "default_case"):
            yield from ((part.end_byte, clause.end_byte) for part in clause.children if part.type == ":")
