"""`ScriptLowering`: the state of one walk over a TypeScript or JavaScript file.

The visitors are functions in the other files of this folder. Each registers with `visits`, and is given this
state as `walk`.
"""

import re
from typing import NamedTuple

from tree_sitter import Node

from yanxi.model.positions import Mark
from yanxi.syntax.bodies import LOOSE, UNKNOWN, Access, LineRanges, Role
from yanxi.syntax.builder import Lowering, Visitors
from yanxi.syntax.drafts import ItemDraft
from yanxi.syntax.facts import LiteralArgument
from yanxi.syntax.outlines import Definition
from yanxi.syntax.source import Source
from yanxi.syntax.summaries import EVERYTHING, Export

visits: "Visitors[ScriptLowering]" = Visitors()

TYPE_PREFIX = "<"
"""Types have names of their own: a parameter called `User` does not hide the type `User`."""

COMPONENT_INSTANCE = "this"
"""The class that holds the members of a component's options. No definition can have this name."""

DECLARED_THIS = "this"
"""The local that a function has if it declares the type of `this`."""

COMMONJS_NAMES = frozenset({"exports", "module", "define"})

_NO_CHECK = re.compile(rb"(?>\s+|(?://|#!)[^\n]*|/\*.*?\*/)*?//[/ \t]*@ts-nocheck\b", re.DOTALL)
"""The directive counts only among the comments that open a file."""

_CONVERTED = frozenset(
    """identifier shorthand_property_identifier this member_expression new_expression call_expression
    await_expression non_null_expression""".split()
)
TAKES_EXPECTATIONS = frozenset(
    """object array arrow_function function_expression parenthesized_expression ternary_expression
    binary_expression as_expression""".split()
)
"""The visitor of each of these starts with `take_expected`."""


class TypeTest(NamedTuple):
    """`variable instanceof Item`, or a call that may be of a type guard."""

    variable: str
    value: int
    """The variable's value before the test."""
    result: int


class ScriptLowering(Lowering):
    visitors = visits

    def __init__(
        self, source: Source, is_typed: bool, owners: dict[int, str], suppressed_lines: set[int]
    ) -> None:
        super().__init__(source)
        self.is_typed = is_typed
        self.owners = owners
        """By the id of its node, the item that `this` means in each top-level class and prototype method."""
        self.shapes: dict[int, ItemDraft] = {}
        """By the id of its node, what each declaration outside any function would be as an item."""
        self.reexports: list[Export] = []
        self.loaded_by: dict[int, int] = {}
        """For the id of each `require("a")` or `require("a").b`, the index of its import."""
        self.fields: list[Definition] = []
        """Those that a constructor's parameters declare, or that JavaScript sets on `this`."""
        self.arguments: list[LiteralArgument] = []
        self.error_codes: list[Mark] = []
        self.commonjs_names: list[tuple[Access, Node]] = []
        """Uses of `exports`, `module` and `define`. Those that turn out to be local do not count."""
        self.mutated: list[tuple[Access, Node]] = []
        """Names that a function assigns to, or whose value it changes in place."""
        self.top_level_roles: dict[str, set[Role]] = {}
        """How each name of the file is used by itself, with no member after it."""
        self.type_tests: dict[int, TypeTest] = {}
        """By the id of its node, each test of a variable in a condition of the current body."""
        self.awaited_calls: set[int] = set()
        """The ids of those that an `await` belongs to, where the grammar gives it to a part of them."""
        self.in_try = False
        self.in_condition = False
        self.may_assert = False
        self.is_static = False
        """Whether `this` is the class, and not an instance."""
        self.expected = UNKNOWN
        """The type that the context expects of the object literal or function that is lowered next."""
        self.allows_extra_keys = False
        """Whether the compiler lets an object literal here have keys that the expected type lacks."""
        self.context: LineRanges | None = None
        """The lines that a method here needs in order to be read by itself; None if it gets no body of its
        own."""
        self._suppressed_lines = suppressed_lines
        self._is_unchecked = is_typed and bool(_NO_CHECK.match(source.bytes))
        self._names_before_body = 0

    def shape(self, node: Node) -> ItemDraft:
        """Start the description of a declaration. It is kept only where it may become an item."""
        shape = ItemDraft("", "value")
        if not self.scope.is_in_function:
            self.shapes[node.id] = self.draft(shape)
        return shape

    def value_for(self, node: Node | None, expected: int) -> int:
        """Lower an expression of which something is expected."""
        if node is not None and node.type in TAKES_EXPECTATIONS:
            self.expected = expected
            return self.value(node)
        value = self.value(node)
        if node is not None and self.is_typed and node.type in _CONVERTED:
            self.add_conversion(value, expected, node)
        return value

    def loose_value_for(self, node: Node | None, expected: int) -> int:
        """As `value_for`, where the compiler lets a literal have more keys than are expected."""
        outer = self.allows_extra_keys
        self.allows_extra_keys = True
        value = self.value_for(node, expected)
        self.allows_extra_keys = outer
        return value

    def branch_value_for(self, node: Node, expected: int) -> int:
        """Lower one of several values. If another is `any`, the compiler checks none of them."""
        first_access = len(self.accesses)
        value = self.loose_value_for(node, expected)
        if expected != UNKNOWN:
            for access in self.accesses[first_access:]:
                if access.kind == "conversion" and access.arguments == (expected,):
                    access.number = LOOSE
        return value

    def returned_value(self, node: Node) -> int:
        """Lower what the current function returns."""
        function = self.scope.function
        if function.is_result_declared:
            return self.value_for(node, function.result)
        return self.loose_value_for(node, function.result)

    def take_expected(self) -> int:
        expected = self.expected
        self.expected = UNKNOWN
        return expected

    def narrow_if_guarded(self, argument: Node) -> None:
        """A function that is called in a condition may be a type guard, and one that asserts narrows too."""
        if self.in_condition or self.may_assert:
            self.narrow(argument)

    def note_type_test(self, test: Node, subject: Node, value: int, result: int) -> None:
        if subject.type == "identifier" and result != UNKNOWN:
            self.type_tests[test.id] = TypeTest(self.text(subject), value, result)

    def is_suppressed(self, node: Node) -> bool:
        """Whether a comment suppresses the compiler's errors on a node's first line."""
        return bool(self._suppressed_lines) and node.start_point[0] + 1 in self._suppressed_lines

    def is_suppressed_inside(self, node: Node) -> bool:
        """The same for any of its later lines."""
        return any(node.start_point[0] < line - 1 <= node.end_point[0] for line in self._suppressed_lines)

    def excuse_conversions(self, first_access: int) -> None:
        for access in self.accesses[first_access:]:
            if access.kind == "conversion":
                access.optional = True

    def end_body(self, function: Node | None = None, context: LineRanges | None = None) -> None:
        accesses = self.accesses
        if self._suppressed_lines:
            for access in accesses:
                if access.role and self.line_at(access.offset) in self._suppressed_lines:
                    access.optional = True
        if self._is_unchecked:
            # The compiler checks no types here. A function that is read by itself would not show that.
            self.narrowed.add(EVERYTHING)
            context = None
        self.settle_names()
        self.type_tests = {}
        # What CommonJS exports depends on all the uses of these names together.
        if any(access.kind == "name" for access, _ in self.commonjs_names[self._names_before_body :]):
            context = None
        self._names_before_body = len(self.commonjs_names)
        with_members = {access.operand for access in accesses if access.kind == "member"}
        for index, access in enumerate(accesses):
            if access.kind == "name" and index not in with_members:
                self.top_level_roles.setdefault(access.name, set()).add(access.role)
        super().end_body(function, context)
