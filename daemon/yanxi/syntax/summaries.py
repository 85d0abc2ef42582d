"""A summary: the items that a file declares, and the names that it imports and exports.

Resolving one file reads the summaries of others, and never their bodies. A summary holds no positions and
no comments, so most edits leave it equal, and invalidation stops there.
"""

from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from yanxi.syntax.bodies import AccessKind

ItemKind = Literal["function", "method", "class", "interface", "type", "value"]
TYPE_KINDS = ("class", "interface", "type")

EVERYTHING = "*"
DEFAULT = "default"
WHOLE_UNIT = "="
"""As an export's name, what importing the unit as a whole gives (`module.exports = Cart`). As its `local`,
the unit as a whole."""
NO_IMPORT = -1

ParameterKind = Literal["positional", "either", "keyword", "rest", "keywords"]
"""How an argument reaches it. `rest` takes any further positional arguments, and `keywords` any keywords."""

Trait = Literal[
    "abstract",
    "alias",  # A type that is another name for its `type`, or a field that is given by another name.
    "annotated",  # A variable or field whose type is declared.
    "assigned",  # A field that a method sets on `self`.
    "async",
    "class-method",
    "component-member",  # It is declared in a component's options, and a mixin could supply it instead.
    "default",  # A field that has a first value.
    "embedded",  # A Go field that is named for its type.
    "enum",  # A TypeScript enum.
    "keyword-only",  # A field that a generated constructor takes only by name.
    "not-in-constructor",
    "optional",  # A member that an implementation may leave out.
    "overload",  # One signature among several, with no code of its own.
    "override",  # A member that is marked as replacing one of a base.
    "pointer-receiver",
    "property",
    "setter",
    "signature",  # A type that is also a function or a table, as its `type` says.
    "static",
    "underlying",  # A Go type that has the fields of its base, but not its methods.
]


class Term(Struct, frozen=True, array_like=True, gc=False):
    """A type, or a value whose type is evident, as an expression. It is an `Access` with no position."""

    kind: AccessKind
    name: str = ""
    operand: "Term | None" = None
    arguments: "tuple[Term | None, ...]" = ()
    number: int = 0
    source: str = ""

    def __str__(self) -> str:
        """The dotted name that it starts with."""
        if self.kind == "member":
            return f"{self.operand}.{self.name}"
        return str(self.operand) if self.operand and self.kind != "type-parameter" else self.name


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    name: str
    kind: ParameterKind
    type: Term | None = None
    optional: bool = False


class Item(Struct, frozen=True, array_like=True, gc=False):
    """A top-level name, or a member, which is named `Type.member`. Overloads are separate items."""

    name: str
    kind: ItemKind
    public: bool = True
    """Meant for other modules: no underscore in Python, a capital in Go, exported in TypeScript."""
    type: Term | None = None
    """What a variable holds, what a function returns, or what an alias stands for."""
    parameters: tuple[Parameter, ...] | None = None
    """Without the receiver, unless the language spells it as one. None where they are not known."""
    traits: tuple[Trait, ...] = ()
    complete: bool = False
    """Whether all its own members are among the items."""
    bases: tuple[Term | None, ...] = ()
    """What it extends or embeds, and so has the members of."""
    interfaces: tuple[Term | None, ...] = ()
    """What it says that it implements."""
    type_parameters: tuple[str, ...] = ()
    decorators: tuple[Term | None, ...] = ()
    """Those that are not already among its `traits`. A metaclass counts as one."""

    @property
    def parent(self) -> str:
        """The name of the item that it is a member of; "" at the top level."""
        return self.name.rpartition(".")[0]

    @property
    def own_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_protocol(self) -> bool:
        """Whether it is a Python class that any value with its members is an instance of."""
        return self.kind == "class" and any(str(base).rpartition(".")[2] == "Protocol" for base in self.bases)


class ImportedName(Struct, frozen=True, array_like=True, gc=False):
    """An `Import` of the file's facts, without its position."""

    source: str
    name: str
    alias: str | None
    top_level: bool
    optional: bool


class Export(Struct, frozen=True, array_like=True, gc=False):
    """A name offered to other files, in a language where that is spelt out."""

    name: str
    """`EVERYTHING` passes on all the names of the import at `origin`."""
    local: str = ""
    """The top-level name behind it, dotted or not; "" when `origin` gives it or it has no name."""
    origin: int = NO_IMPORT
    """An index into the file's imports."""


class Summary(Struct, frozen=True, array_like=True, dict=True):
    items: tuple[Item, ...] = ()
    imports: tuple[ImportedName, ...] = ()
    exports: tuple[Export, ...] | None = None
    """None where every top-level name is on offer."""
    star_names: tuple[str, ...] | None = None
    """Python's `__all__`, where it is a plain list."""
    open_ended: bool = False
    """The file may define names that are not listed: it makes them at run time, or did not parse."""

    @cached_property
    def items_by_name(self) -> dict[str, list[Item]]:
        by_name: dict[str, list[Item]] = {}
        for item in self.items:
            by_name.setdefault(item.name, []).append(item)
        return by_name

    @cached_property
    def member_names(self) -> dict[str, list[str]]:
        """By the name of their parent, in the order of their declarations. Those only assigned come last."""
        by_parent: dict[str, list[str]] = {}
        declared = [item.name for item in self.items if "assigned" not in item.traits]
        for name in dict.fromkeys((*declared, *self.items_by_name)):
            parent, dot, member = name.rpartition(".")
            if dot:
                by_parent.setdefault(parent, []).append(member)
        return by_parent

    @cached_property
    def items_by_parent(self) -> dict[str, list[Item]]:
        """The first item of each name, in source order. The top level is under ""."""
        siblings: dict[str, list[Item]] = {}
        for name, items in self.items_by_name.items():
            if not name.endswith(EVERYTHING):
                siblings.setdefault(items[0].parent, []).append(items[0])
        return siblings

    @cached_property
    def imports_by_alias(self) -> dict[str | None, list[ImportedName]]:
        """The top-level ones. Under None are those that bind whatever name their source gives itself."""
        by_alias: dict[str | None, list[ImportedName]] = {}
        for imported in self.imports:
            if imported.top_level and imported.alias != "":
                by_alias.setdefault(imported.alias, []).append(imported)
        return by_alias

    @cached_property
    def exports_by_name(self) -> dict[str, Export]:
        return {export.name: export for export in self.exports or ()}


def in_export_order(exports: Iterable[Export]) -> tuple[Export, ...]:
    """Each once, in an order that does not depend on where in the file they stand."""
    return tuple(sorted(set(exports), key=attrgetter("name", "origin", "local")))
