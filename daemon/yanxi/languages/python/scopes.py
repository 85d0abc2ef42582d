"""Python's scopes, laid over a file's bytes, so that a name can be told from one that shadows it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from tree_sitter import Node

LOCAL = -100
"""The origin of a name that a function binds to a value of its own."""

_PARAMETERS_WITH_A_NAME = ("default_parameter", "typed_default_parameter")
_NOT_NAMES = ("attribute", "subscript")


class Scope:
    __slots__ = ("end", "globals", "is_generator", "kind", "names", "node", "parent", "qualified", "start")

    def __init__(self, kind: str, node: Node, start: int) -> None:
        self.kind = kind
        """`module`, `class`, `function` or `anonymous`."""
        self.node = node
        self.start = start
        self.end = node.end_byte
        self.parent: Scope | None = None
        self.names: dict[bytes, int] = {}
        """The origin of each name that it binds."""
        self.globals: set[bytes] = set()
        self.qualified = ""
        """Its name as a `Definition`, where it is one."""
        self.is_generator = False

    def bind(self, name: bytes, origin: int = LOCAL) -> None:
        self.names[name] = origin if self.names.get(name, origin) == origin else LOCAL

    def binder(self, name: bytes) -> "Scope | None":
        """The scope that binds a name used here; None for the module or the built-ins."""
        scope = self
        while scope.parent is not None and name not in scope.globals:
            # The names of a class body are not seen from the functions in it.
            if name in scope.names and (scope is self or scope.kind != "class"):
                return scope
            scope = scope.parent
        return None


class Scopes:
    def __init__(self, root: Node, captures: dict[str, list[Node]]) -> None:
        self.module = Scope("module", root, 0)
        self.module.end += 1
        self.inner = [
            Scope(
                kind,
                node,
                (node.child_by_field_name("body") or node).start_byte
                if kind != "anonymous"
                else node.start_byte,
            )
            for kind in ("function", "class", "anonymous")
            for node in captures.get(kind, ())
        ]
        self.inner.sort(key=lambda scope: (scope.start, -scope.end))
        self._offsets = [0]
        self._owners = [self.module]
        current = self.module
        for scope in self.inner:
            current = self._leave(current, scope.start)
            scope.parent, current = current, scope
            self._offsets.append(scope.start)
            self._owners.append(scope)
        self._leave(current, self.module.end)

    def at(self, offset: int) -> Scope:
        return self._owners[bisect_right(self._offsets, offset) - 1]

    def _leave(self, scope: Scope, offset: int) -> Scope:
        while scope.parent is not None and scope.end <= offset:
            self._offsets.append(scope.end)
            self._owners.append(scope.parent)
            scope = scope.parent
        return scope


class Ranges:
    """Stretches of a file, which may nest."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self._edges: list[int] = []
        for start, end in sorted((node.start_byte, node.end_byte) for node in nodes):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(end, self._edges[-1])
            else:
                self._edges += (start, end)

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1


def targets_in(pattern: Node) -> Iterator[Node]:
    """The names, attributes and subscripts that an assignment to a pattern sets."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type == "identifier" or node.type in _NOT_NAMES:
            yield node
        else:
            pending += reversed(node.named_children)


def parameter_names(function: Node) -> Iterator[Node]:
    parameters = function.child_by_field_name("parameters")
    for node in parameters.named_children if parameters else ():
        if node.type in _PARAMETERS_WITH_A_NAME or node.type == "typed_parameter":
            node = node.named_children[0]
        yield from targets_in(node)


def captured_names(case: Node) -> Iterator[Node]:
    """The names that the patterns of a `case` bind."""
    pending = [child for child in case.named_children if child.type == "case_pattern"]
    while pending:
        node = pending.pop()
        children = node.named_children
        if node.type == "identifier":
            yield node
        elif node.type in ("class_pattern", "keyword_pattern"):
            pending += children[1:]
        elif node.type != "dotted_name" or len(children) == 1:
            pending += children
