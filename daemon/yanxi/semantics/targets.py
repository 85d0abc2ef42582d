"""What a name can turn out to be. Where nothing can be told, the answer is None."""

from msgspec import Struct

from yanxi.model.facts import DefinitionKind


class Symbol(Struct, frozen=True, gc=False):
    """A definition in the project."""

    path: str
    name: str
    kind: DefinitionKind


class Unit(Struct, frozen=True, gc=False):
    """A file or package of the project, as a whole."""

    path: str


class External(Struct, frozen=True, gc=False):
    """Something outside the project, by its canonical dotted name."""

    name: str


class Missing(Struct, frozen=True, gc=False):
    """A name that a unit certainly lacks."""

    unit: str
    name: str


Target = Symbol | Unit | External | Missing | None
