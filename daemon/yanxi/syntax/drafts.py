"""`ItemDraft`: an item whose types are still indexes of accesses in the body that is being built.

A lowering fills in drafts as it walks. When the body ends, `TermReader` turns the indexes into terms, so that
the summary does not depend on the body.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from yanxi.syntax.bodies import RESULT, UNKNOWN, Access
from yanxi.syntax.summaries import Item, ItemKind, Parameter, ParameterKind, Term, Trait

_LARGEST_TERM = 120
_LARGEST_NAMED_TYPE = 1500
"""An alias may list hundreds of fields, as that of a library's settings does."""


class ParameterDraft(NamedTuple):
    name: str
    kind: ParameterKind
    type: int = UNKNOWN
    optional: bool = False


@dataclass(slots=True)
class ItemDraft:
    """The fields are those of `Item`."""

    name: str
    kind: ItemKind
    public: bool = True
    type: int = UNKNOWN
    parameters: list[ParameterDraft] | None = None
    traits: list[Trait] = field(default_factory=list)
    complete: bool = False
    bases: Sequence[int] = ()
    interfaces: Sequence[int] = ()
    type_parameters: Sequence[str] = ()
    decorators: Sequence[int] = ()
    refine_type: Callable[[Term | None], Term | None] | None = None
    """Gives the item's type from the term of `type`, where the two differ."""
    finished: Item | None = None

    def finish(self, terms: "TermReader") -> None:
        term = terms.read(self.type, "alias" in self.traits)
        parameters = None
        if self.parameters is not None:
            parameters = tuple(
                [
                    Parameter(name, kind, terms.read(at), optional)
                    for name, kind, at, optional in self.parameters
                ]
            )
        self.finished = Item(
            self.name,
            self.kind,
            self.public,
            self.refine_type(term) if self.refine_type else term,
            parameters,
            tuple(self.traits),
            self.complete,
            tuple(map(terms.read, self.bases)),
            tuple(map(terms.read, self.interfaces)),
            tuple(self.type_parameters),
            tuple(map(terms.read, self.decorators)),
        )


class TermReader:
    """Turns accesses into terms. Each local is replaced by its value, and a call has no arguments."""

    def __init__(self, accesses: list[Access]) -> None:
        self._accesses = accesses
        self._room = 0
        self._keeps_type_arguments = True

    def read(self, index: int, is_alias: bool = False) -> Term | None:
        """A term that is too large loses its type arguments, and is None if that is not enough."""
        if index == UNKNOWN:
            return None
        room = _LARGEST_NAMED_TYPE if is_alias else _LARGEST_TERM
        for keeps_type_arguments in (True, False):
            self._room, self._keeps_type_arguments = room, keeps_type_arguments
            term = self._read(index)
            if self._room >= 0:
                return term
        return None

    def _read(self, index: int) -> Term | None:
        self._room -= 1
        if index == UNKNOWN or self._room < 0:
            return None
        access = self._accesses[index]
        kind = access.kind
        if kind == "name":
            return Term(kind, access.name)
        if kind in ("local", "alias", "narrowed"):
            return self._read(access.operand)
        if kind == "conversion" or (kind == "expected" and access.number != RESULT):
            return None
        operand = self._read(access.operand)
        if (
            operand is None
            and access.operand != UNKNOWN
            and kind not in ("keyword", "spread", "type-parameter")
        ):
            return None
        if kind == "call":
            return Term(kind, "", operand)
        if kind == "index" and not self._keeps_type_arguments:
            return Term(kind, "", operand, (None,) * len(access.arguments))
        arguments = tuple([self._read(argument) for argument in access.arguments])
        if kind == "either":
            return either_term(arguments)
        return Term(kind, access.name, operand, arguments, access.number, access.source)


def either_term(options: Sequence[Term | None]) -> Term | None:
    distinct = tuple(dict.fromkeys(options))
    if not distinct or None in distinct:
        return None
    return distinct[0] if len(distinct) == 1 else Term("either", arguments=distinct)


def if_evident(term: Term | None, is_construction: Callable[[Term], bool]) -> Term | None:
    """The term of what a function returns, provided that the function's own text shows its type.

    Following calls of other functions would make each summary depend on every edit of its bodies.
    """
    if term is None:
        return None
    options = term.arguments if term.kind == "either" else (term,)
    values = [option for option in options if option and option.kind != "null"]
    for value in values:
        is_field = value.kind == "member" and value.operand is not None and value.operand.kind == "self"
        is_made = value.kind == "call" and value.operand is not None and is_construction(value.operand)
        if not (is_field or is_made or value.kind in ("self", "instance", "new")):
            return None
    return either_term(values)
