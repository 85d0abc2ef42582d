"""What one source file says on its own, in terms that every language shares.

Facts depend on the file's bytes and extension alone, so they are cached by content. They are msgspec
structs because a project holds hundreds of thousands of them, and they cross process borders in bulk.
"""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from yanxi.model.positions import Span, name_span

DefinitionKind = Literal["function", "method", "class", "interface", "type", "value"]
Role = Literal["read", "call", "base", "write"]
EffectKind = Literal["files", "network", "processes", "globals"]

# Where a reference's first name comes from. A value from 0 up is an index into `Facts.imports`.
FILE_SCOPE = -1
"""No enclosing function binds it: a top-level definition, a top-level import or a built-in."""
OWN_TYPE = -2
"""A member of `self`, `this` or a Go receiver. The reference is named `Type.member`."""
UNKNOWN_RECEIVER = -3
"""A method called on a value of unknown type. The reference is named by the method alone."""

EVERYTHING = "*"
DEFAULT = "default"
WHOLE_UNIT = "="
"""As an export's name, what importing the unit as a whole gives (`module.exports = Cart`). As its `local`,
the unit as a whole."""

DECLARATION_ENDINGS = (".d.ts", ".d.mts", ".d.cts")
"""Files that describe code kept elsewhere. They offer what they define, and a default, without saying so."""


class Definition(Struct, frozen=True, array_like=True, gc=False):
    """A top-level name, or a member of a top-level type, which is named `Type.member`."""

    name: str
    kind: DefinitionKind
    span: Span
    """The name itself."""
    end_line: int
    signature: str = ""
    """On one line, as the language spells it: `def reserve(sku: str) -> int`."""
    doc: str = ""
    """The first paragraph of its documentation, on one line."""
    public: bool = True
    """Meant for other modules: no underscore in Python, a capital in Go, exported in TypeScript."""
    generator: bool = False
    """Yields its results one by one (in Go: returns a channel or an iterator)."""


class Import(Struct, frozen=True, array_like=True, gc=False):
    """One imported thing. A statement that imports three names gives three."""

    source: str
    """As written: `..stock.api`, `./totals.js`, `example.com/shop/stock`."""
    span: Span
    """The source."""
    name: str = ""
    """The name taken from the source; "" for the source as a whole, `EVERYTHING` for all its names."""
    name_span: Span | None = None
    alias: str | None = ""
    """The name it binds; "" for none, None for the name that the source gives itself (Go)."""
    top_level: bool = True
    """False inside a function, where references reach the import by its index."""
    type_only: bool = False
    optional: bool = False
    """The code expects that it may fail, so nothing is reported missing through it."""
    implied: bool = False
    """Binds a name but is no dependency of its own: the `a` of Python's `import a.b`."""


class Export(Struct, frozen=True, array_like=True, gc=False):
    """A name offered to other files, in a language where that is spelt out."""

    name: str
    """`EVERYTHING` passes on all the names of the import at `origin`."""
    local: str = ""
    """The top-level name behind it, dotted or not; "" when `origin` gives it or it has no name."""
    origin: int = FILE_SCOPE


def in_export_order(exports: Iterable[Export]) -> tuple[Export, ...]:
    """Each once, in an order that does not depend on where in the file they stand."""
    return tuple(sorted(set(exports), key=attrgetter("name", "origin", "local")))


class Reference(Struct, frozen=True, array_like=True, gc=False):
    """A use of a dotted name. Uses of local variables and parameters are left out."""

    name: str
    line: int
    column: int
    role: Role = "read"
    origin: int = FILE_SCOPE
    optional: bool = False
    """The code expects that the name may be absent."""
    parts: tuple[Span, ...] = ()
    """The place of each part, given only where the source does not read exactly as `name`."""

    def part_span(self, index: int) -> Span:
        if self.parts:
            return self.parts[index]
        names = self.name.split(".")
        return name_span(self.line, self.column + sum(len(name) + 1 for name in names[:index]), names[index])


class LiteralArgument(Struct, frozen=True, array_like=True, gc=False):
    """An object literal that is the only argument of the call whose reference starts at `line`, `column`."""

    line: int
    column: int
    span: Span
    fields: tuple[tuple[str, Span, str | None], ...]
    """Each key, the place of its value, and the value as JSON text (None unless wholly literal)."""
    complete: bool
    """False where a spread or a computed key may add more."""


class Mark(Struct, frozen=True, array_like=True, gc=False):
    """A word or sentence about a place."""

    text: str
    span: Span


class Facts(Struct, frozen=True, array_like=True, gc=False):
    definitions: tuple[Definition, ...] = ()
    """In source order, like the imports and references."""
    imports: tuple[Import, ...] = ()
    references: Sequence[Reference] = ()
    exports: tuple[Export, ...] | None = None
    """None where every top-level name is on offer."""
    star_names: tuple[str, ...] | None = None
    """Python's `__all__`, where it is a plain list."""
    package: str = ""
    """Go's package clause. In Python, `*` marks a file that installs an import hook."""
    doc: str = ""
    """The first paragraph of the file's or package's documentation, on one line."""
    open_ended: bool = False
    """It may define names that are not listed: it makes them at run time, or did not parse."""
    problem: Mark | None = None
    """Why the file, or a part of it, could not be read."""
    ignores: tuple[Mark, ...] = ()
    """Each rule code in a `yanxi: ignore[...]` comment."""
    arguments: tuple[LiteralArgument, ...] = ()
    error_codes: tuple[Mark, ...] = ()
    """Each literal `code` of an `error` object: `{"error": {"code": "OUT_OF_STOCK"}}`."""
    global_writes: tuple[Mark, ...] = ()
    """Each top-level variable that a function assigns to."""
