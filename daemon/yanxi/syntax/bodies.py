"""A body: the names that one function uses, and how each value that it uses them on was reached.

The resolver reads bodies to find what each name means. A body is a list of accesses, in which each refers
only to earlier ones, so one pass resolves it. `cart.items[0].price` is four: a name, a member, an index and
a member. Positions are relative to the body's first line, so an edit elsewhere in the file leaves it equal,
and its result can be reused. The statements between functions make bodies too.
"""

from bisect import bisect_right
from itertools import accumulate
from typing import Literal

from msgspec import Struct, msgpack

from yanxi.model.positions import Span

UNKNOWN = -1
"""In place of an access's index: a value of which nothing is known."""

ASSERTION = 1
"""The `number` of a conversion that only asks whether a value like `arguments[0]` is of `operand`'s type."""

RESULT = -1
"""The `number` of an `expected` access that asks for a function's result, and not for a parameter."""

LOOSE = 2
"""The `number` of a member or a conversion that the compiler may not check, such as a key under `as`."""

SUBSCRIPT = 3
"""The `number` of a member that is written as a string in brackets. Only some types have such members."""

AS_TYPE = 4
"""The `number` of a name or a member that means a type, where a value could have that name too."""

AS_EITHER = 5
"""The same for one that means whichever of the two exists, as in a list of exports."""

DECLARATION = 6
"""The `number` of the conversion of a class to a type that it says it extends or implements."""

COPY = 1
"""The `number` of a record that is a literal, whose spreads replace the members of those before them."""

VOID = "void"
"""The `name` of a null type for which no argument need be given."""

GUARD = "guard"
"""The built-in class of the result of a type guard. Its type argument is the type that it tests for."""

AccessKind = Literal[
    # Roots.
    "name",  # A name that no function binds: a top-level definition, an import or a built-in.
    "import",  # `name` from the unit `source`; with no name, the unit as a whole.
    "alias",  # A local name for the import `operand`.
    "local",  # A local variable, whose value is `operand`.
    "self",  # An instance of the class `name`, or of a subclass.
    "own-class",  # The class `name` itself, or a subclass.
    "super",  # An instance of the class `name`, without that class's own members.
    "null",
    "literal",  # An instance of the built-in class `name`, which holds `arguments`.
    "builtin-type",  # The built-in class `name`, with the type arguments `arguments`.
    "type-parameter",  # The type variable `name`, whose bound is `operand`.
    "record",  # A value of a type with no name. Its `arguments` are keywords for fields, and spreads.
    # Steps from the value `operand`.
    "member",  # As the key of a Go literal, `number` is 1 where a local variable has this name too.
    "call",  # With `arguments`. Its `name` is a `Usage`, and in Go `number` results are taken.
    "new",  # The value of the call `operand`, which is certainly of a constructor.
    "index",  # A subscript, or the type arguments `arguments`.
    "slice",  # A part of a Go slice or array.
    "element",  # What a loop over it gives.
    "key",  # What a Go loop gives first.
    "part",  # Item `number` of a tuple, or of several results.
    "await",  # Also what a Go channel gives.
    "enter",  # What `with` gives.
    "instance",  # A value of the type `operand`: an annotation, a cast or a Go literal.
    "type-of",  # The type of the value `operand`.
    "pointer",  # A pointer to the value or type `operand`.
    "pointee",
    "either",  # Any one of `arguments`: a union, or a variable that is assigned several times.
    "likely",  # The value `operand`, though other code may have replaced it.
    "erased",  # The value `operand`, with each type variable in it taken to be about its bound.
    "narrowed",  # The value `operand`, where the test `arguments[0]` has passed, which may be a type guard.
    "argument",  # The value `operand` as an argument, with its own position.
    "partial",  # The value or type `operand`, of which only some members are required.
    "expected",  # What the function `operand` declares for its argument `number`, after `arguments`.
    "conversion",  # The value `operand`, used where a value like `arguments[0]` is wanted.
    # Only among the arguments of a call or a record.
    "keyword",
    "spread",  # Any number of arguments; `name` may say `keywords`, or the `results` of a Go call.
    # With the role `value`, a spread stands alone: `operand` goes into a value like `arguments[0]`, if any.
]

Role = Literal["", "read", "call", "base", "write", "import", "export", "key", "closing", "value"]
"""How a name is used; "" for an access that is not written out. An `export` is a string in `__all__`, and a
`key` names a field in a literal or a parameter in a call. A `closing` tag repeats the name of the opening
one. A `value` is an expression, and no name."""

Usage = Literal["", "dropped", "operand"]
"""What becomes of a call's result: it is not used, or arithmetic or a condition takes it."""

LineRanges = tuple[tuple[int, int], ...]


class Access(Struct, array_like=True, gc=False):
    kind: AccessKind
    operand: int = UNKNOWN
    name: str = ""
    offset: int = 0
    """In characters, from the start of the body's first line."""
    role: Role = ""
    arguments: tuple[int, ...] = ()
    number: int = 0
    optional: bool = False
    """The code expects that the name may be absent."""
    width: int = 0
    """How many characters it covers, where that is not the length of `name`."""
    source: str = ""


class FirstTest(Struct, frozen=True, array_like=True, gc=False):
    """Where a body first tests a variable or a member in one way. From there on, some options of its union
    may have been ruled out."""

    name: str
    place: int
    """The index of the next access."""
    field: str = ""
    """The member that the test reads, if it does not ask for the type itself."""


class Code(Struct, frozen=True, array_like=True, gc=False):
    """The content of a body."""

    accesses: list[Access]
    line_lengths: list[int]
    narrowed: tuple[str, ...] = ()
    """Variables and members whose type the body tests, so that they may have more members than declared."""
    first_tests: tuple[FirstTest, ...] = ()


class Body(Struct, frozen=True, array_like=True, gc=False):
    line: int
    digest: bytes
    """A hash of `encoded`."""
    encoded: bytes
    last_line: int = 0
    """Set for a function that can be read again by itself. It then has its lines to itself."""
    context: LineRanges = ()
    """The first and last of each run of other lines that such a reading needs, such as its class's
    heading."""
    is_plain: bool = False
    """The function gives its file nothing but this body, one item and that item's definition."""

    def decode(self) -> Code:
        return _decode_code(self.encoded)


class Positions:
    """Turns the offsets in a body into lines and columns."""

    def __init__(self, code: Code, first_line: int) -> None:
        self._line_starts = [0, *accumulate(code.line_lengths)]
        self._first_line = first_line

    def span(self, access: Access) -> Span:
        end = access.offset + (access.width or len(access.name))
        return Span(*self._place(access.offset), *self._place(end))

    def _place(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._line_starts, offset) - 1
        return self._first_line + row, offset - self._line_starts[row] + 1


_decode_code = msgpack.Decoder(Code).decode
