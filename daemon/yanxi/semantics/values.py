"""What is known of the value of an expression. Where nothing is, the answer is None.

Yanxi is no type checker. It follows a type just far enough to tell which definition a member means.
"""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from yanxi.semantics.targets import External, Symbol, Unit

PRELUDE = "<prelude>"
"""The path of the classes that a language's prelude declares."""
SELF = "<self>"
"""The name of the type variable that stands for a method's receiver."""

_MOST_OPTIONS = 12
_LARGEST_VALUE = 1000

Certainty = Literal["exact", "declared", "likely"]
"""An `exact` value was constructed here. A `declared` one may be of a subclass, and a `likely` one of any
type."""


class _Value(Struct, frozen=True, gc=False, cache_hash=True):
    pass


class Instance(_Value, frozen=True):
    """A value of a class, an interface or another named type."""

    cls: Symbol
    arguments: "tuple[Value, ...]" = ()
    certainty: Certainty = "declared"
    is_pointer: bool = False

    @property
    def builtin_name(self) -> str:
        return self.cls.name if self.cls.path == PRELUDE else ""

    def has_class_of(self, other: "Instance") -> bool:
        """Kinds do not count: the prelude may declare as an interface what `builtin` calls a class."""
        return (self.cls.path, self.cls.name) == (other.cls.path, other.cls.name)


class Record(_Value, frozen=True):
    """A value of a type that has no name, such as `{ sku: string }`."""

    fields: "tuple[tuple[str, Value], ...]"
    bases: "tuple[Value, ...]" = ()
    """What else it has the members of. None among them stands for any members."""
    origin: Symbol | None = None
    """The item in whose declaration the type is written."""
    certainty: Certainty = "declared"
    is_copy: bool = False
    """Its bases were spread into it, so that one's members replace another's, and do not add to them."""


class TypeVariable(_Value, frozen=True):
    name: str
    bound: "Value" = None
    certainty: Certainty = "declared"


class Outside(_Value, frozen=True):
    """A value of a type from outside the project."""

    type: External


class Null(_Value, frozen=True):
    pass


class TypeObject(_Value, frozen=True):
    """A class or another type, as a value."""

    instance: "Value"
    variables: tuple[str, ...] = ()
    """The type parameters of an alias."""


class Function(_Value, frozen=True):
    symbol: Symbol
    bindings: "tuple[tuple[str, Value], ...]" = ()
    """What the type variables in its signature stand for."""
    is_bound: bool = False
    """Whether its receiver has been given."""
    receiver: "Value" = None


class Super(_Value, frozen=True):
    """An instance of a class, without that class's own members."""

    cls: Symbol


class OneOf(_Value, frozen=True):
    """A value of a union, or a variable that is given values of several types."""

    options: "tuple[Value, ...]"
    """Two or more. None of them is unknown, null or itself a union."""


Value = (
    Instance
    | Record
    | TypeVariable
    | Outside
    | Null
    | TypeObject
    | Function
    | Super
    | OneOf
    | Unit
    | External
    | None
)

NULL = Null()


def builtin(name: str, arguments: Sequence[Value] = ()) -> Instance:
    return Instance(Symbol(PRELUDE, name, "class"), tuple(arguments))


def with_certainty(value: Value, certainty: Certainty) -> Value:
    """Nothing becomes more certain than it was."""
    if isinstance(value, TypeObject):
        return TypeObject(with_certainty(value.instance, certainty))
    if isinstance(value, TypeVariable) and certainty == "likely":
        return replace(value, certainty=certainty)
    if isinstance(value, Instance | Record) and value.certainty not in ("likely", certainty):
        return replace(value, certainty=certainty)
    return value


def as_certain_as(source: Value, value: Value) -> Value:
    """What is taken from a value that is only likely is only likely itself."""
    is_likely = isinstance(source, Instance | Record) and source.certainty == "likely"
    return with_certainty(value, "likely") if is_likely else value


def either(options: Sequence[Value]) -> Value:
    """What is known of a value that is one of several. Null does not count, since it has no members."""
    distinct = [option for option in dict.fromkeys(options) if option is not NULL]
    if not distinct:
        return NULL if options else None
    if len(distinct) == 1:
        return distinct[0]
    certainty: Certainty = "declared"
    if any(isinstance(option, Instance | Record) and option.certainty == "likely" for option in distinct):
        certainty = "likely"
    alike = {with_certainty(option, certainty) for option in distinct}
    if len(alike) == 1:
        return alike.pop()
    # An empty list takes the type of the other.
    full = [option for option in alike if not isinstance(option, Instance) or any(option.arguments)]
    classes = {option.cls if isinstance(option, Instance) else None for option in alike}
    return full[0] if len(full) == 1 and len(classes) == 1 else None


def one_of(options: Sequence[Value]) -> Value:
    """As `either`, but options that differ are kept. Code may have told them apart, so none is certain."""
    if (single := either(options)) is not None:
        return single
    present = [option for value in options for option in options_of(value) if option is not NULL]
    distinct = tuple(dict.fromkeys(with_certainty(option, "likely") for option in present))
    if not 0 < len(distinct) <= _MOST_OPTIONS or None in distinct:
        return None
    return OneOf(distinct) if len(distinct) > 1 else distinct[0]


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, OneOf) else (value,)


def substituted(value: Value, bindings: Mapping[str, Value]) -> Value:
    """A declared type with its variables filled in. One that has no binding gives way to its bound."""
    if isinstance(value, TypeVariable):
        given = bindings.get(value.name)
        if given is None:
            return with_certainty(substituted(value.bound, {}), "likely")
        if given == TypeVariable(value.name):
            # Inside its class, a type parameter stands for itself, and only its declaration has the bound.
            return value
        return with_certainty(given, "likely") if value.certainty == "likely" else given
    if isinstance(value, Instance):
        if not value.arguments:
            return value
        return replace(
            value, arguments=tuple([substituted(argument, bindings) for argument in value.arguments])
        )
    if isinstance(value, TypeObject):
        instance = substituted(value.instance, bindings)
        return TypeObject(instance) if instance is not None else None
    if isinstance(value, OneOf):
        return one_of([substituted(option, bindings) for option in value.options])
    if isinstance(value, Record):
        fields = tuple([(name, substituted(field, bindings)) for name, field in value.fields])
        return replace(
            value, fields=fields, bases=tuple([substituted(base, bindings) for base in value.bases])
        )
    return value


def infer_bindings(declared: Value, given: Value, bindings: dict[str, Value]) -> None:
    """Bind the type variables of a parameter's type by an argument's value."""
    if isinstance(declared, TypeVariable):
        if given is not None and given is not NULL and declared.name not in bindings:
            # A later argument may widen it.
            bindings[declared.name] = with_certainty(given, "likely")
    elif isinstance(declared, TypeObject) and isinstance(given, TypeObject):
        infer_bindings(declared.instance, given.instance, bindings)
    elif isinstance(declared, Instance) and isinstance(given, Instance) and declared.has_class_of(given):
        for declared_argument, given_argument in zip(declared.arguments, given.arguments, strict=False):
            infer_bindings(declared_argument, given_argument, bindings)


def within_size(value: Value) -> Value:
    """A type that has grown too large loses its type arguments, and is unknown if it has none."""
    if not _is_too_large(value):
        return value
    if not isinstance(value, Instance):
        return None
    return replace(value, arguments=(None,) * len(value.arguments))


def _is_too_large(value: Value) -> bool:
    parts = [value]
    for part in parts:
        if isinstance(part, Instance):
            parts += part.arguments
        elif isinstance(part, Record):
            parts += (*part.bases, *(field for _, field in part.fields))
        elif isinstance(part, OneOf):
            parts += part.options
        elif isinstance(part, TypeObject):
            parts.append(part.instance)
        if len(parts) > _LARGEST_VALUE:
            return True
    return False
