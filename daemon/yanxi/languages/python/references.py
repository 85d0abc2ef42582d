"""Reads the names that a Python file uses, leaving out those that a function binds for itself."""

import re
from collections.abc import Collection, Iterator
from operator import attrgetter

from tree_sitter import Node

from yanxi.languages.python.imports import Guards
from yanxi.languages.python.scopes import LOCAL, Ranges, Scope, Scopes
from yanxi.languages.syntax import Source
from yanxi.model.facts import FILE_SCOPE, OWN_TYPE, UNKNOWN_RECEIVER, Mark, Reference, Role
from yanxi.model.positions import Span, name_span

# The parser has vouched for the first name, so a pattern can take the rest far faster than a tree walk.
_NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_DOTTED = re.compile(rb"(%s(?:\s*+\.\s*+%s)*+)[ \t]*+(\()?" % (_NAME, _NAME))
_PART = re.compile(_NAME)
_PATH_METHOD = re.compile(rb"\.(open|read_text|read_bytes|write_text|write_bytes|mkdir|unlink|rmdir|touch)\(")
_MUTATORS = frozenset(
    {
        "add",
        "append",
        "clear",
        "discard",
        "extend",
        "insert",
        "pop",
        "popitem",
        "remove",
        "setdefault",
        "update",
    }
)
_ONLY_READS = re.compile(rb"\s*\)\s*(?:\.get\(|\.items\(|\.keys\(|\.values\(|\[[^\]\n]*\](?!\s*=[^=]))")
_OWN_MODULE = re.compile(rb"\s*\[\s*__name__\s*\]")
_ENVIRONMENT = ("os.environ", "environ")
_CHANGES_IMPORTING = frozenset(
    f"{owner}.{method}"
    for owner in ("sys.meta_path", "__path__")
    for method in ("append", "extend", "insert")
)
_EXPORTING_DECORATORS = ("global_enum", "enum.global_enum")


class ReferenceReader:
    def __init__(
        self, source: Source, scopes: Scopes, guards: Guards, bound_at: set[int], assigned: dict[int, Node]
    ) -> None:
        self.makes_names = False
        """Whether the file adds to its own top-level names at run time."""
        self.makes_submodules = False
        """Whether it changes how imports are found, and so may have submodules that are no files."""
        self.touches_all = False
        self._extends_all_in_a_function = False
        self.mutations: list[Mark] = []
        """Top-level names whose value a function changes in place."""
        self._source = source
        self._scopes = scopes
        self._guards = guards
        self._bound_at = bound_at
        self._assigned = assigned
        self._found: list[tuple[Reference, Node]] = []
        self._resolved_calls: set[int] = set()

    def read(self, captures: dict[str, list[Node]]) -> tuple[Reference, ...]:
        text, scope_at = self._source.bytes, self._scopes.at
        bases = Ranges(
            filter(None, (node.child_by_field_name("superclasses") for node in captures.get("class", ())))
        )
        seen = self._bound_at
        for node in captures.get("use", ()):
            start = node.start_byte
            if start in seen:
                continue
            seen.add(start)
            scope = scope_at(start)
            name = text[start : node.end_byte]
            binder = scope.binder(name)
            origin = binder.names[name] if binder else FILE_SCOPE
            if origin != LOCAL:
                self._read_dotted(node, scope, binder, origin, bases)
        for node in captures.get("method", ()):
            if node.end_byte not in self._resolved_calls:
                span = self._source.span(node)
                self._found.append(
                    (
                        Reference(self._source.text(node), span.line, span.column, "call", UNKNOWN_RECEIVER),
                        node,
                    )
                )
        # A function that lists a new name in `__all__`, in a file that sets attributes, is adding it.
        self.makes_names |= self._extends_all_in_a_function and any(self.calls_named(("setattr",)))
        return tuple(sorted((reference for reference, _ in self._found), key=attrgetter("line", "column")))

    def calls_named(self, names: Collection[str]) -> Iterator[tuple[Reference, Node]]:
        """The calls of some dotted names, in source order, each with its `call` node."""
        chosen = [found for found in self._found if found[0].name in names and found[0].role == "call"]
        for reference, node in sorted(chosen, key=lambda found: found[1].start_byte):
            while node.type != "call" and node.parent:
                node = node.parent
            yield reference, node

    def _read_dotted(
        self, node: Node, scope: Scope, binder: Scope | None, origin: int, bases: Ranges
    ) -> None:
        source, start = self._source, node.start_byte
        found = _DOTTED.match(source.bytes, start)
        if found is None:
            return
        spelt, end = found[1], found.end(1)
        name = spelt.decode(errors="replace")
        role: Role = "call" if found[2] else "read"
        assigned = self._assigned.get(start)
        if assigned and (assigned.end_byte == end or name in _ENVIRONMENT):
            role = "write"
        elif start in bases and role == "read" and _is_base(node):
            role = "base"
        parts: tuple[Span, ...] = ()
        if origin == OWN_TYPE or not name.replace(".", "_").isidentifier():
            parts = self._part_spans(node, spelt)
            name = "".join(name.split())
        if origin == OWN_TYPE and binder and binder.parent:
            if len(parts) != 2 or "." in binder.parent.qualified:
                return
            name = f"{binder.parent.qualified}.{name.partition('.')[2]}"
        elif origin == FILE_SCOPE:
            self._notice(name, role, scope, node, found.end(), assigned is not None)
        if role == "call" and (origin == OWN_TYPE or "." in name):
            self._resolved_calls.add(end)
        row, column = node.start_point
        optional = self._guards.may_be_absent(name, start)
        self._found.append(
            (Reference(name, row + 1, source.column(start, column), role, origin, optional, parts), node)
        )
        if role == "call" and name in ("Path", "pathlib.Path"):
            self._read_path_method(node)

    def _notice(self, name: str, role: Role, scope: Scope, node: Node, end: int, is_assigned: bool) -> None:
        """Note the uses of a top-level name that say something about the whole file."""
        text = self._source.bytes
        first, _, method = name.partition(".")
        if role == "call" and (name == "globals" or (scope.kind == "module" and name in ("vars", "locals"))):
            is_tested = text[max(node.start_byte - 3, 0) : node.start_byte] == b"in "
            is_bare = text[end : end + 1] == b")"
            self.makes_names |= is_bare and not is_tested and not _ONLY_READS.match(text, end)
        elif name == "sys.modules":
            # The key may be the file's own name spelt out, or that of a submodule.
            self.makes_names |= (is_assigned and scope.kind == "module") or bool(_OWN_MODULE.match(text, end))
            self.makes_submodules |= is_assigned
        elif name in _CHANGES_IMPORTING:
            self.makes_submodules = True
        elif (
            (name == "exec" and scope.kind == "module")
            or name in _EXPORTING_DECORATORS
            or method.endswith("._convert_")
            or method == "_convert_"
        ):
            self.makes_names = True
        elif first == "__all__":
            self.touches_all = True
            self._extends_all_in_a_function |= scope.kind == "function" and method in _MUTATORS
        elif scope.kind != "module" and (is_assigned or (role == "call" and method in _MUTATORS)):
            self.mutations.append(Mark(first, self._source.span(node)))

    def _read_path_method(self, node: Node) -> None:
        """`Path(name).write_text(...)` is as sure a use of `Path.write_text` as any."""
        first, call = self._found[-1][0], node
        while call.type != "call" and call.parent:
            call = call.parent
        if method := _PATH_METHOD.match(self._source.bytes, call.end_byte):
            end, name = self._source.span(call), method[1].decode()
            places = [first.part_span(index) for index in range(first.name.count(".") + 1)]
            parts = (*places, name_span(end.end_line, end.end_column + 1, name))
            self._resolved_calls.add(method.end(1))
            self._found.append(
                (
                    Reference(
                        f"{first.name}.{name}", first.line, first.column, "call", first.origin, True, parts
                    ),
                    node,
                )
            )

    def _part_spans(self, node: Node, spelt: bytes) -> tuple[Span, ...]:
        row, first_column = node.start_point
        spans = []
        for part in _PART.finditer(spelt):
            offset = part.start()
            line_start = spelt.rfind(b"\n", 0, offset) + 1
            byte_column = offset - line_start if line_start else first_column + offset
            column = self._source.column(node.start_byte + offset, byte_column)
            spans.append(
                name_span(row + 1 + spelt.count(b"\n", 0, offset), column, part[0].decode(errors="replace"))
            )
        return tuple(spans)


def _is_base(node: Node) -> bool:
    """Whether a name among a class's arguments is a base itself, and not a keyword or a type argument."""
    while (
        node.parent
        and node.parent.type in ("attribute", "subscript")
        and node.parent.start_byte == node.start_byte
    ):
        node = node.parent
    return bool(node.parent and node.parent.parent and node.parent.parent.type == "class_definition")
