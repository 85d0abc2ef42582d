"""Lexical scopes, and which assignments to a local variable can reach a use of it.

Every language lowers through these. Places are indexes into the accesses of the body that is being built.
"""

from bisect import bisect_right
from operator import attrgetter
from typing import Literal, NamedTuple

from yanxi.syntax.bodies import UNKNOWN
from yanxi.syntax.summaries import Term

ScopeKind = Literal["file", "class", "function", "comprehension", "block"]

_STILL_OPEN = 1 << 60
_MOST_ASSIGNMENTS_FOLLOWED = 16


class Branch:
    """Code that may be skipped, such as the body of an `if`."""

    __slots__ = ("end", "loop_starts")

    def __init__(self, loop_starts: tuple[int, ...] = ()) -> None:
        self.end = _STILL_OPEN
        self.loop_starts = loop_starts
        """Where each loop around it begins."""


class Assignment(NamedTuple):
    place: int
    value: int
    branch: Branch


class Local:
    """A name that a scope binds."""

    __slots__ = (
        "assignments",
        "declared",
        "is_import",
        "is_parameter",
        "member_of",
        "narrowings",
        "scope",
        "term",
    )

    def __init__(self, scope: "Scope") -> None:
        self.scope = scope
        self.declared: int | None = None
        """Its value wherever it is used, as its declared type gives. Assignments then do not matter."""
        self.assignments: list[Assignment] = []
        self.narrowings: list[Assignment] = []
        """The values that tests give it, each for a branch. UNKNOWN, for an assignment, ends those before."""
        self.is_import = False
        self.is_parameter = False
        self.term: Term | None = None
        """Its value in later bodies, which a class's type parameter needs."""
        self.member_of = ""
        """The class in whose own statements this name means a member."""

    def values_at(self, place: int, in_nested_function: bool) -> tuple[int, ...]:
        """Each value that it may have at a place; none where that cannot be told."""
        if self.declared is not None:
            return (self.declared,) if self.declared < place else ()
        if len(self.assignments) > _MOST_ASSIGNMENTS_FOLLOWED:
            return ()
        earlier = [assignment for assignment in self.assignments if assignment.place <= place]
        later = self.assignments[len(earlier) :]
        if in_nested_function:
            # The function may be called after any of the assignments.
            return () if later else tuple(assignment.value for assignment in earlier)
        values = []
        certain_from = -1
        for assignment in reversed(earlier):
            values.append(assignment.value)
            if place < assignment.branch.end:
                certain_from = assignment.place
                break
        for assignment in later:
            # A loop that holds the use brings a later value back to it, unless it assigns first.
            if any(certain_from <= start <= place for start in assignment.branch.loop_starts):
                return ()
        return () if UNKNOWN in values else tuple(values)

    def narrowed_at(self, place: int, user: "Scope") -> tuple[int, ...]:
        """The value that a test has given it for a use in some scope; none if no test holds there."""
        count = bisect_right(self.narrowings, place, key=attrgetter("place"))
        if user.function is not self.scope.function:
            # A nested function may run after any assignment, and a hoisted one before the test.
            following = self.narrowings[count : count + _MOST_ASSIGNMENTS_FOLLOWED]
            if any(later.value == UNKNOWN for later in following) or user.is_hoisted_in(self.scope):
                return ()
        for narrowing in reversed(self.narrowings[max(count - _MOST_ASSIGNMENTS_FOLLOWED, 0) : count]):
            if narrowing.value == UNKNOWN:
                return ()
            if place < narrowing.branch.end:
                return (narrowing.value,)
        return ()


class Scope:
    __slots__ = (
        "function",
        "globals",
        "is_generator",
        "is_hoisted",
        "is_result_declared",
        "kind",
        "names",
        "nonlocals",
        "owner",
        "parent",
        "result",
        "returns",
    )

    def __init__(self, kind: ScopeKind, parent: "Scope | None" = None) -> None:
        self.kind = kind
        self.parent = parent
        self.names: dict[str, Local] = {}
        self.globals: frozenset[str] = frozenset()
        """Names that a `global` statement leaves to the file."""
        self.nonlocals: frozenset[str] = frozenset()
        self.function: Scope = self if parent is None or kind == "function" else parent.function
        """The nearest function, or else the file."""
        self.owner: str = parent.owner if parent else ""
        """The item that `self` or `this` is an instance of; "" where that is not known."""
        self.result = UNKNOWN
        """What a function is to return: the type that it declares, or that its context expects."""
        self.is_result_declared = False
        self.returns: list[int] = []
        self.is_generator = False
        self.is_hoisted = False
        """A function that can be called above the place where it is written."""

    @property
    def is_in_function(self) -> bool:
        return self.function.kind == "function"

    def is_hoisted_in(self, outer: "Scope") -> bool:
        """Whether it is, or is inside, a hoisted function that an enclosing scope holds."""
        scope: Scope | None = self
        while scope is not None and scope is not outer:
            if scope.is_hoisted:
                return True
            scope = scope.parent
        return False

    def bind(self, name: str) -> Local:
        local = self.names.get(name)
        if local is None:
            local = self.names[name] = Local(self)
        return local

    def find(self, name: str) -> Local | None:
        """None for a name of the file or a built-in. Those are left to the resolver."""
        scope = self
        sees_class = True
        while scope.parent is not None:
            if name in scope.names and (sees_class or scope.kind != "class"):
                return scope.names[name]
            if scope.kind != "block":
                if name in scope.globals:
                    return None
                # The names of a class body are not seen from the functions in it.
                sees_class = False
            scope = scope.parent
        return None
