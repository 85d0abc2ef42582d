"""What a name can turn out to mean. Where nothing can be told, the answer is None."""

from msgspec import Struct

from yanxi.syntax.summaries import ItemKind


class _Target(Struct, frozen=True, array_like=True, gc=False, cache_hash=True):
    pass


class Symbol(_Target, frozen=True, tag=0):
    """An item of the project."""

    path: str
    name: str
    kind: ItemKind

    @property
    def own_name(self) -> str:
        return self.name.rpartition(".")[2]


class Unit(_Target, frozen=True, tag=1):
    """A file or package of the project, as a whole."""

    path: str


class External(_Target, frozen=True, tag=2):
    """Something outside the project, by its canonical dotted name."""

    name: str


class Missing(_Target, frozen=True, tag=3):
    """A name that a unit certainly lacks."""

    unit: str
    name: str


class UnknownMember(_Target, frozen=True, tag=4):
    """A member that was not found, and so may be any of that name."""

    name: str
    owner: Symbol | Unit | External | None = None
    """The receiver's type, where that is known, or a unit that may make names at run time."""


Target = Symbol | Unit | External | Missing | UnknownMember | None
