"""What the parts of `value_types.Types` share.

A member's type is a declaration, which may hold a call, which may be of a member. So the parts ask one
another, through the abstract methods here.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

from yanxi.semantics.classes import Classes, Declarations, outside_name
from yanxi.semantics.names import Names
from yanxi.semantics.targets import External, Symbol, Target
from yanxi.semantics.values import Function, Value
from yanxi.syntax.summaries import Item, Term


class Meaning(NamedTuple):
    target: Target
    value: Value


NO_MEANING = Meaning(None, None)
UNKNOWN_PACKAGE = External("")
"""The value of a missing name that may be one which a third-party package gives itself."""


class Field(NamedTuple):
    """An argument of a record."""

    name: str
    value: Value
    is_spread: bool


class TypeContext(ABC):
    def __init__(self, names: Names) -> None:
        self.names = names
        self.memo = names.memo
        self.rules = names.language.types
        self.classes = Classes(names, self.type_named_by)

    @abstractmethod
    def value_of(self, target: Target) -> Value: ...

    @abstractmethod
    def own_instance(self, path: str, name: str) -> Value: ...

    @abstractmethod
    def symbol_value(self, symbol: Symbol) -> Value: ...

    @abstractmethod
    def term(self, path: str, term: Term | None, origin: Symbol | None) -> Value: ...

    @abstractmethod
    def type_named_by(self, path: str, term: Term | None) -> Value: ...

    @abstractmethod
    def member(self, receiver: Value, name: str, with_value: bool = True) -> Meaning: ...

    @abstractmethod
    def instance_of(self, value: Value) -> Value: ...

    @abstractmethod
    def through_protocol(self, kind: str, operand: Value) -> Value: ...

    @abstractmethod
    def result_of(
        self, function: Function, arguments: tuple[Value, ...], signatures: Declarations
    ) -> Value: ...

    def signatures(self, symbol: Symbol) -> Declarations:
        """The items that a call of a function may mean: its overloads, or each of its definitions."""
        declarations = self.classes.declarations(symbol)
        # A static method and an instance's may have one name, and overloads of their own.
        overloaded_sides = {"static" in item.traits for _, item in declarations if "overload" in item.traits}
        return tuple(
            (path, item)
            for path, item in declarations
            if "overload" in item.traits or ("static" in item.traits) not in overloaded_sides
        )

    def decorator_names(self, path: str, item: Item) -> list[str]:
        """Each decorator's name if it is from outside the project, and otherwise ""."""
        names = []
        for term in item.decorators:
            named = term.operand if term and term.kind == "call" else term
            names.append(outside_name(self.memo.ask(self.term, path, named, None)))
        return names
