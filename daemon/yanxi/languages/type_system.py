"""`TypeSystem`: how a language's types behave, as data.

`semantics` reads it, and so needs no code for any one language.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class TypeSystem:
    prelude: str = ""
    """Source, in the language itself, that declares its built-in generic types and their common methods."""
    prelude_names: Mapping[str, str] = field(default_factory=dict)
    """The class of the prelude that a name from outside the project stands for."""
    prelude_functions: Mapping[str, str] = field(default_factory=dict)
    """The same for a function of the prelude."""
    table_class: str = ""
    """The class of the prelude whose entries are also its members. Its last type argument is their type."""
    protocols: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The methods that an `AccessKind` calls one after the other. Those of `get` make a descriptor."""
    member_order: Literal["linearised", "by-depth"] = "linearised"
    """Which base's member wins: by Python's method resolution order, or the least deeply embedded."""
    is_checked: bool = False
    """Whether a missing member or a wrong number of arguments is an error. In JavaScript neither is."""
    is_static: bool = False
    """Whether a compiler refuses a member that a variable's type lacks, whatever its value is at run time."""
    constructors: tuple[str, ...] = ()
    """The members that calling a class calls."""
    receiver_is_a_parameter: bool = False
    has_static_side: bool = False
    """Whether a class and its instances have separate members."""
    is_structural: bool = False
    """Whether a type satisfies an interface without naming it."""
    members_of_every_object: frozenset[str] = frozenset()
    members_of_every_class: frozenset[str] = frozenset()
    dynamic_member_hooks: tuple[str, ...] = ()
    """A class with one of these methods may have any member."""
    known_bases: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """Classes from outside the project, each with all the members that it gives to its subclasses."""
    bare_bases: frozenset[str] = frozenset()
    """Those of them that add no constructor either."""
    keyed_bases: frozenset[str] = frozenset()
    """The fields of a subclass of one of these are read by strings in brackets."""
    enum_bases: frozenset[str] = frozenset()
    """Calling a subclass of one of these looks a member up, and does not call the constructor."""
    abstract_markers: frozenset[str] = frozenset()
    """The bases and metaclasses under which a class with an abstract method cannot be instantiated."""
    common_member_names: frozenset[str] = frozenset()
    """Names that widely used libraries give their members too."""
    builtin_members: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For some classes of the prelude, all the members that they have besides those of every object."""
    field_constructors: Mapping[str, Literal["strict", "lenient", "keywords"]] = field(default_factory=dict)
    """The decorators and bases that make a constructor from a class's fields, and how that takes
    arguments."""
    harmless_decorators: frozenset[str] = frozenset()
    """Those from outside the project that leave a signature, or a class's members, as they are."""
    value_decorators: frozenset[str] = frozenset()
    """Those that keep the parameters, and change the result."""
    followed_classes: frozenset[str] = frozenset()
    """Classes from outside the project whose methods have known side effects, such as `pathlib.Path`."""
    untyped_packages: tuple[str, ...] = ()
    """Prefixes of the outside types that say nothing of a value, such as `typing.Any`."""
    awaitables: tuple[str, ...] = ()
    """The classes of the prelude that an async function returns."""
    has_type_names: bool = False
    """Whether a type and a value can have one name, and be two things."""

    def outside_type_may_have(self, type_name: str, member: str) -> bool:
        """Whether a built-in or a library's type is likely to have a member of some name."""
        members = self.builtin_members.get(type_name, self.common_member_names)
        return member in members or member in self.members_of_every_object
