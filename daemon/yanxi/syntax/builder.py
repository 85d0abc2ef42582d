"""Builds a file's bodies and items while a language walks its syntax tree.

A language subclasses `Lowering` and registers a visitor for each kind of node that it has to understand. A
visitor calls the methods here to open scopes, bind locals and add accesses, and returns the index of the
access that holds the node's value. Whether a name is local is settled when its body ends, since Python and
JavaScript let a name be used above the place that binds it.
"""

import re
from bisect import bisect_right, insort
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import msgpack
from msgspec.structs import replace
from tree_sitter import Node

from yanxi.syntax.bodies import (
    AS_TYPE,
    UNKNOWN,
    Access,
    AccessKind,
    Body,
    Code,
    FirstTest,
    LineRanges,
    Role,
    Usage,
)
from yanxi.syntax.drafts import ItemDraft, TermReader
from yanxi.syntax.facts import Import
from yanxi.syntax.packing import digest_of
from yanxi.syntax.scopes import Assignment, Branch, Local, Scope, ScopeKind
from yanxi.syntax.source import Source
from yanxi.syntax.summaries import EVERYTHING, Item, Term

_Lowering = TypeVar("_Lowering")
_Visitor = Callable[[_Lowering, Node], int]

_RECEIVERS = ("self", "own-class")
_START_OF_A_VALUE = re.compile(rb"[\w&*.\[\]]{1,80}")
_WORD = re.compile(r"[\w$#]+")


class Visitors(dict[str, _Visitor[_Lowering]], Generic[_Lowering]):
    """What to do at each kind of node. At any other kind, the walk goes on to the children."""

    def __call__(self, kinds: str) -> Callable[[_Visitor[_Lowering]], _Visitor[_Lowering]]:
        """A decorator that registers a visitor for some kinds, separated by spaces."""

        def register(visitor: _Visitor[_Lowering]) -> _Visitor[_Lowering]:
            self.update(dict.fromkeys(kinds.split(), visitor))
            return visitor

        return register

    def ignore(self, kinds: str) -> None:
        """Nodes of these kinds hold no names."""
        self(kinds)(lambda lowering, node: UNKNOWN)


class Lowering:
    visitors: ClassVar[Mapping[str, Callable[[Any, Node], int]]]
    hoists_names: ClassVar[bool] = True
    """Whether a name is visible in its whole scope, and not only below its declaration."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.scope = Scope("file")
        self.branch = Branch()
        self.accesses: list[Access] = []
        self.narrowed: set[str] = set()
        self._first_tests: dict[tuple[str, str], FirstTest] = {}
        self.bodies: list[Body] = []
        self.imports: list[Import] = []
        self.comments: list[Node] = []
        self._bytes = source.bytes
        self._line_lengths = [len(line) + 1 for line in source.string.split("\n")]
        self._line_starts = [0, *accumulate(self._line_lengths)]
        self._drafts: list[ItemDraft] = []
        self._finished_drafts = 0
        self._shared: dict[tuple[AccessKind, str, tuple[int, ...]], int] = {}
        self._pending_names: list[tuple[int, Scope, str]] = []
        self._pending_assignments: list[tuple[Scope, str, Assignment]] = []
        self._type_parameters: list[Local] = []

    # Walking.

    def value(self, node: Node | None) -> int:
        """Lower a node, and give the access that holds its value."""
        if node is None:
            return UNKNOWN
        visitor = self.visitors.get(node.type)
        if visitor:
            return visitor(self, node)
        self.visit_all(node.named_children)
        return UNKNOWN

    def inner_value(self, node: Node) -> int:
        """Lower all of a node's children, and give the value of the last that is no comment."""
        value = UNKNOWN
        for child in node.named_children:
            inner = self.value(child)
            if not child.is_extra:
                value = inner
        return value

    def visit_all(self, nodes: Sequence[Node]) -> None:
        """Lower nodes whose values are not needed."""
        visitors = self.visitors
        for node in nodes:
            kind = node.type
            if kind == "identifier" and self.text(node) in self.scope.names and self.scope.kind == "function":
                continue
            visitor = visitors.get(kind)
            if visitor:
                visitor(self, node)
            elif node.named_child_count:
                self.visit_all(node.named_children)

    def text(self, node: Node) -> str:
        return self._bytes[node.start_byte : node.end_byte].decode(errors="replace")

    def line_at(self, byte_offset: int) -> int:
        return bisect_right(self._line_starts, self.source.characters_before(byte_offset))

    # Accesses.

    def add(self, access: Access) -> int:
        self.accesses.append(access)
        return len(self.accesses) - 1

    def step(self, kind: AccessKind, operand: int, number: int = 0) -> int:
        """An access that is not written out, and means nothing unless its operand is known."""
        return UNKNOWN if operand == UNKNOWN else self.add(Access(kind, operand, number=number))

    def root(self, kind: AccessKind, name: str = "", *arguments: int) -> int:
        """An access that is the same throughout the body, such as `self`, a literal or a built-in type."""
        # Equal ones are shared, or a table of data would take an access for each row.
        index = self._shared.get((kind, name, arguments))
        if index is None:
            index = self.add(Access(kind, UNKNOWN, name, arguments=arguments))
            self._shared[kind, name, arguments] = index
        return index

    def either(self, options: Sequence[int]) -> int:
        if not options or UNKNOWN in options:
            return UNKNOWN
        return options[0] if len(options) == 1 else self.add(Access("either", arguments=tuple(options)))

    def member(self, operand: int, name: Node, role: Role = "read", optional: bool = False) -> int:
        start = name.start_byte
        spelling = self._bytes[start : name.end_byte].decode(errors="replace")
        self.accesses.append(Access("member", operand, spelling, start, role, (), 0, optional))
        return len(self.accesses) - 1

    def key(self, operand: int, name: Node, number: int = 0) -> int:
        """A member that is named by the key of a literal, or by a string. `number` may be `LOOSE` or
        `SUBSCRIPT`."""
        if operand == UNKNOWN:
            return UNKNOWN
        index = self.member(operand, name, "key")
        self.accesses[index].number = number
        return index

    def name(self, node: Node, role: Role = "read", prefix: str = "") -> int:
        """A use of a name. `prefix` sets apart a second namespace, such as that of types."""
        start = node.start_byte
        spelling = self._bytes[start : node.end_byte].decode(errors="replace")
        key = prefix + spelling if prefix else spelling
        local = self.scope.names.get(key) if self.hoists_names else self.scope.find(key)
        is_fixed = local is not None and local.scope.parent is not None and not local.narrowings
        declared = local.declared if local is not None and is_fixed else None
        # Any other use keeps an access with the variable's name, to be matched with `narrowed`.
        if declared is not None and (
            not self.hoists_names or declared == UNKNOWN or self.accesses[declared].kind in _RECEIVERS
        ):
            return declared
        if self.hoists_names and self.scope.parent is not None:
            # What an earlier body bound is used at once, since its accesses have to come before this one.
            local = local or self.scope.find(key)
            if local and local.term:
                return self.add_term(local.term)
            if local and local.member_of:
                return self.member(self.root("own-class", local.member_of), node, role)
            self._pending_names.append((len(self.accesses), self.scope, key))
        self.accesses.append(Access("name", UNKNOWN, spelling, start, role, (), AS_TYPE if prefix else 0))
        return len(self.accesses) - 1

    def call(self, callee: int, arguments: tuple[int, ...], optional: bool = False) -> int:
        if callee == UNKNOWN:
            return UNKNOWN
        self.accesses.append(Access("call", callee, "", 0, "", arguments, 0, optional))
        return len(self.accesses) - 1

    def add_conversion(self, value: int, wanted: int, place: Node, number: int = 0) -> int:
        """Note that a value is used where a type is wanted, which may be an interface.

        Gives an access with the same value. `place` is the value's expression, whose first words are marked.
        """
        if value == UNKNOWN or wanted == UNKNOWN or self.accesses[value].kind in ("null", "literal"):
            return value
        start, width = place.start_byte, self._marked_width(place)
        return self.add(Access("conversion", value, "", start, "value", (wanted,), number, width=width))

    def add_argument(self, value: int, place: Node) -> int:
        """Gives an access with the same value, whose position a finding about the argument can take."""
        start, width = place.start_byte, self._marked_width(place)
        return self.add(Access("argument", value, "", start, "value", width=width))

    def _marked_width(self, expression: Node) -> int:
        written = _START_OF_A_VALUE.match(self._bytes, expression.start_byte, expression.end_byte)
        return len(written[0]) if written else 1

    def add_import(self, imported: Import, place: Node) -> int:
        """Record an import, and give the access that holds what it imports."""
        self.imports.append(imported)
        name = "" if imported.name == EVERYTHING else imported.name
        access = Access("import", UNKNOWN, name, optional=imported.optional, source=imported.source)
        if not imported.implied:
            access.offset = place.start_byte
            access.role = "import"
            access.width = len(self.text(place))
        return self.add(access)

    def with_role(self, index: int, role: Role) -> int:
        """Say how the name that was just read is used."""
        if index != UNKNOWN and self.accesses[index].role == "read":
            self.accesses[index].role = role
        return index

    def mark_base(self, index: int) -> int:
        """Say that a type is a base. Its type arguments are not."""
        named = index
        while named != UNKNOWN and self.accesses[named].kind in ("index", "pointer"):
            named = self.accesses[named].operand
        self.with_role(named, "base")
        return index

    def drop_result(self, index: int) -> None:
        """Say that a value, if it has just come from a call, is not used."""
        self._set_usage(index, "dropped")

    def use_as_operand(self, index: int) -> int:
        """Say that a value, if it has just come from a call, is computed with or tested."""
        self._set_usage(index, "operand")
        return index

    def narrow(self, tested: Node) -> None:
        """Note that the body tests the type of a variable, a member or an element."""
        names = _WORD.findall(self.text(tested).partition("[")[0].partition("(")[0])
        for name in names[-1:]:
            self.narrowed.add(name)
            self.note_test(name)

    def note_tested_field(self, receiver: int, field: str) -> None:
        """Note that a condition reads a member of a value."""
        if receiver != UNKNOWN and self.accesses[receiver].name:
            self.note_test(self.accesses[receiver].name, field)

    def note_test(self, name: str, field: str = "") -> None:
        self._first_tests.setdefault((name, field), FirstTest(name, len(self.accesses), field))

    def add_term(self, term: Term | None) -> int:
        if term is None:
            return UNKNOWN
        operand = self.add_term(term.operand)
        arguments = tuple([self.add_term(argument) for argument in term.arguments])
        return self.add(
            Access(term.kind, operand, term.name, 0, "", arguments, term.number, source=term.source)
        )

    # Scopes and locals.

    def enter_scope(self, kind: ScopeKind) -> Scope:
        self.scope = Scope(kind, self.scope)
        return self.scope

    def leave_scope(self) -> None:
        assert self.scope.parent
        self.scope = self.scope.parent

    def enter_branch(self, is_loop: bool = False) -> Branch:
        """Returns the branch to give to `leave_branch`."""
        outer = self.branch
        self.branch = Branch((*outer.loop_starts, len(self.accesses)) if is_loop else outer.loop_starts)
        return outer

    def leave_branch(self, outer: Branch) -> None:
        self.branch.end = len(self.accesses)
        self.branch = outer

    def declare(self, name: str, value: int, scope: Scope | None = None) -> Local:
        """Bind a local that has this value wherever it is used."""
        local = (scope or self.scope).bind(name)
        local.declared = value
        return local

    def assign(self, name: str, value: int, scope: Scope | None = None) -> Local:
        """Bind a local whose value follows its assignments."""
        local = (scope or self.scope).bind(name)
        local.assignments.append(Assignment(len(self.accesses), value, self.branch))
        local.is_import = False
        return local

    def reassign(self, name: str, value: int) -> None:
        """Assign to a name that some enclosing scope may bind."""
        self._pending_assignments.append(
            (self.scope, name, Assignment(len(self.accesses), value, self.branch))
        )

    def narrow_to(self, name: str, value: int, test: int) -> None:
        """For the rest of the current branch, a local has what a test that passed shows of its value."""
        local = self.scope.find(name)
        if local is not None and not local.is_import:
            narrowed = self.add(Access("narrowed", value, arguments=(test,)))
            local.narrowings.append(Assignment(len(self.accesses), narrowed, self.branch))

    def bind_import(self, name: str, access: int, scope: Scope | None = None) -> None:
        """Uses of the name count as uses of what is imported, unless it is bound to something else too."""
        earlier = (scope or self.scope).names.get(name)
        is_only_imported = earlier is None or earlier.is_import
        self.assign(name, access, scope).is_import = is_only_imported

    def declare_type_parameter(self, key: str, name: str, bound: int) -> None:
        variable = self.add(Access("type-parameter", bound, name))
        self._type_parameters.append(self.declare(key, variable))

    # Items and bodies.

    def draft(self, item: ItemDraft) -> ItemDraft:
        self._drafts.append(item)
        return item

    @property
    def draft_count(self) -> int:
        return len(self._drafts)

    def add_lowered(self, body: Body, item: Item) -> None:
        """Take a function as an earlier reading gave it. Call it right after `end_body`."""
        self.bodies.append(body)
        self._drafts.append(ItemDraft(item.name, item.kind, finished=item))
        self._finished_drafts += 1

    def items(self) -> list[Item]:
        """Each distinct one that has a name, in source order. Call it after the last `end_body`."""
        return list(dict.fromkeys(draft.finished for draft in self._drafts if draft.finished and draft.name))

    def end_body(self, function: Node | None = None, context: LineRanges | None = None) -> None:
        """End the current body, and start another. No index of an access stays valid.

        `function` is the node that the body was made from, if it was made from just one. With `context`, that
        function means the same when it is read with only those other lines.
        """
        self.settle_names()
        terms = TermReader(self.accesses)
        for item in self._drafts[self._finished_drafts :]:
            item.finish(terms)
        self._finished_drafts = len(self._drafts)
        for local in self._type_parameters:
            local.term = terms.read(local.declared or 0)
            local.declared = None
        written = [access for access in self.accesses if access.role]
        if function and context is not None and self.source.has_own_lines(function):
            self._add_body(written, function.start_point[0], function.end_point[0] + 1, context)
        elif written:
            self._add_body(written, None, 0, ())
        self.accesses = []
        self.narrowed = set()
        self._first_tests = {}
        self._shared = {}
        self._type_parameters = []

    def forbid_splicing(self) -> None:
        """No function of this file can be read by itself."""
        self.bodies = [replace(body, last_line=0, context=(), is_plain=False) for body in self.bodies]

    def _set_usage(self, index: int, usage: Usage) -> None:
        if index != UNKNOWN and index == len(self.accesses) - 1 and self.accesses[index].kind == "call":
            self.accesses[index].name = usage

    def settle_names(self) -> None:
        """Turn each use of a name that has since been bound into a use of that local."""
        for scope, name, assignment in self._pending_assignments:
            local = scope.find(name)
            if local is not None and local.narrowings:
                insort(local.narrowings, assignment._replace(value=UNKNOWN), key=attrgetter("place"))
            if local is None or local.declared is not None:
                continue
            local.is_import = False
            if local.scope.function is scope.function:
                insort(local.assignments, assignment, key=attrgetter("place"))
            else:
                # A nested function may run at any time.
                local.declared = UNKNOWN
        for index, scope, key in self._pending_names:
            if local := scope.find(key):
                values = local.narrowed_at(index, scope) if local.narrowings else ()
                values = values or local.values_at(index, local.scope.function is not scope.function)
                _make_local(self.accesses[index], values, local.is_import)
        self._pending_names = []
        self._pending_assignments = []

    def _add_body(
        self, written: list[Access], first_row: int | None, last_line: int, context: LineRanges
    ) -> None:
        if not self.source.is_ascii:
            for access in written:
                access.offset = self.source.characters_before(access.offset)
        offsets = [access.offset for access in written]
        if first_row is None:
            first_row = bisect_right(self._line_starts, min(offsets)) - 1
        start = self._line_starts[first_row]
        for access in written:
            access.offset -= start
        rows_end = bisect_right(self._line_starts, max(offsets, default=start))
        line_lengths = self._line_lengths[first_row:rows_end]
        first_tests = tuple(self._first_tests.values())
        code = Code(self.accesses, line_lengths, tuple(sorted(self.narrowed)), first_tests)
        encoded = msgpack.encode(code)
        self.bodies.append(Body(first_row + 1, digest_of(encoded), encoded, last_line, context))


def _make_local(access: Access, values: tuple[int, ...], is_import: bool) -> None:
    """Turn a use of a name into a use of a local variable that has one of some values."""
    if is_import and values:
        access.kind = "alias"
        access.operand = values[0]
        return
    access.role = ""
    access.offset = 0
    if len(values) > 1:
        access.kind = "either"
        access.arguments = values
    else:
        access.kind = "local"
        access.operand = values[0] if values else UNKNOWN
