"""Inheritance: a type's ancestors in its language's order, and the member that a name finds among them."""

from collections.abc import Callable
from typing import NamedTuple

from yanxi.semantics.names import Names
from yanxi.semantics.namespaces import MEMBERS_SUFFIX
from yanxi.semantics.targets import External, Symbol
from yanxi.semantics.values import PRELUDE, Instance, Outside, Record, TypeVariable, Value, substituted
from yanxi.syntax.summaries import Item, Term

_MOST_ANCESTORS = 100

Declarations = tuple[tuple[str, Item], ...]
"""All the items of one name, each with its file."""


class Ancestor(NamedTuple):
    type: Instance
    """Its type arguments are in terms of the type variables of the class whose ancestor it is."""
    depth: int = 0
    gives_methods: bool = True
    """A Go type has the fields of the type that it is made from, but not its methods."""
    is_behind_a_pointer: bool = False


class Lineage(NamedTuple):
    ancestors: tuple[Ancestor, ...]
    """The type itself comes first."""
    other_bases: tuple[Value, ...]
    """Those that are not named types of the project. None stands for one that is not known."""
    has_several_bases: bool
    """Whether any of the types has, so that one of `other_bases` may come before an ancestor."""


class Member(NamedTuple):
    symbol: Symbol
    declarations: Declarations
    ancestor: Ancestor


class Classes:
    def __init__(self, names: Names, type_named_by: Callable[[str, Term | None], Value]) -> None:
        self._names = names
        self._memo = names.memo
        self._rules = names.language.types
        self._type_named_by = type_named_by

    def declarations(self, symbol: Symbol) -> Declarations:
        return self._names.declared(self._names.home(symbol.path).members_unit, symbol.name).items

    def own_members(self, cls: Symbol) -> tuple[str, ...]:
        key = self._names.language.family, self._names.home(cls.path).members_unit
        members: tuple[str, ...] = self._memo.read(key, cls.name + MEMBERS_SUFFIX)
        return members

    def lineage(self, cls: Symbol) -> Lineage:
        return self._memo.ask(self._lineage, cls)

    def type_parameters(self, cls: Symbol) -> tuple[str, ...]:
        return self._memo.ask(self._type_parameters, cls)

    def bindings(self, instance: Instance) -> dict[str, Value]:
        if not instance.arguments:
            return {}
        return dict(zip(self.type_parameters(instance.cls), instance.arguments, strict=False))

    def find_member(self, cls: Symbol, name: str, skips_own: bool = False) -> Member | None:
        """The member that a type has under a name: its own, or the nearest ancestor's."""
        return self._memo.ask(self._find_member, cls, name, skips_own)

    def derives_from(self, cls: Symbol, base: Symbol) -> bool:
        """A type derives from itself too."""
        return any(ancestor.type.cls == base for ancestor in self.lineage(cls).ancestors)

    def as_ancestor(self, instance: Instance, builtin_name: str) -> Instance | None:
        """The built-in class that a value is an instance of, with its type arguments."""
        if instance.builtin_name == builtin_name:
            return instance
        for ancestor in self.lineage(instance.cls).ancestors:
            if ancestor.type.builtin_name == builtin_name:
                inherited = substituted(ancestor.type, self.bindings(instance))
                return inherited if isinstance(inherited, Instance) else None
        return None

    def bases(self, cls: Symbol) -> list[Value]:
        bases = []
        for path, item in self.declarations(cls):
            terms = (*item.bases, item.type) if "signature" in item.traits else item.bases
            bases += [self._type_named_by(path, term) for term in terms]
        return bases

    def _find_member(self, cls: Symbol, name: str, skips_own: bool) -> Member | None:
        # Most members are the class's own, and those are found even where its bases run in a circle.
        if not skips_own and (own := self._declared_member(Ancestor(self._own_type(cls)), name)):
            return own
        for ancestor in self.lineage(cls).ancestors[1:]:
            if member := self._declared_member(ancestor, name):
                return member
        return None

    def _declared_member(self, ancestor: Ancestor, name: str) -> Member | None:
        cls = ancestor.type.cls
        qualified = f"{cls.name}.{name}"
        declarations = self._names.declared(self._names.home(cls.path).members_unit, qualified).items
        if not declarations:
            return None
        # A method stays the definition where some code also assigns to its name.
        written = [
            declared for declared in declarations if "assigned" not in declared[1].traits
        ] or declarations
        path, item = written[-1]
        if item.kind == "method" and not ancestor.gives_methods:
            return None
        return Member(Symbol(path, qualified, item.kind), declarations, ancestor)

    def _own_type(self, cls: Symbol) -> Instance:
        return Instance(cls, tuple(TypeVariable(name) for name in self.type_parameters(cls)))

    def _type_parameters(self, cls: Symbol) -> tuple[str, ...]:
        """A Python class may leave them to its bases: `class Box(Generic[T])`."""
        names: list[str] = []
        for path, item in self.declarations(cls):
            if item.type_parameters:
                return item.type_parameters
            if not self._rules.receiver_is_a_parameter:
                continue
            for base in item.bases:
                arguments = [
                    self._type_named_by(path, term)
                    for term in (base.arguments if base else ())
                    if _is_a_name(term)
                ]
                variables = [value.name for value in arguments if isinstance(value, TypeVariable)]
                names = (
                    [*variables, *names]
                    if str(base).endswith(("Generic", "Protocol"))
                    else [*names, *variables]
                )
        return tuple(dict.fromkeys(names))

    def _lineage(self, cls: Symbol) -> Lineage:
        """Walked in a loop, so that a long chain or a circle of bases needs no stack."""
        own = Ancestor(self._own_type(cls))
        ancestors = {cls: own}
        parents: dict[Symbol, list[Symbol]] = {}
        other_bases: list[Value] = []
        has_several_bases = False
        queue = [own]
        for child in queue:
            parents[child.type.cls] = []
            is_underlying = any("underlying" in item.traits for _, item in self.declarations(child.type.cls))
            bases = self.bases(child.type.cls)
            has_several_bases = has_several_bases or len(bases) > 1
            for base in bases:
                if not isinstance(base, Instance) or len(ancestors) > _MOST_ANCESTORS:
                    other_bases.append(base if isinstance(base, Outside | Record) else None)
                    continue
                parents[child.type.cls].append(base.cls)
                if base.cls not in ancestors:
                    inherited = substituted(base, self.bindings(child.type))
                    assert isinstance(inherited, Instance)
                    gives_methods = (
                        not is_underlying or base.cls.kind == "interface" or base.cls.path == PRELUDE
                    )
                    is_behind_a_pointer = child.is_behind_a_pointer or base.is_pointer
                    ancestors[base.cls] = Ancestor(
                        inherited, child.depth + 1, gives_methods, is_behind_a_pointer
                    )
                    queue.append(ancestors[base.cls])
        if self._rules.member_order == "linearised":
            queue = [ancestors[ancestor] for ancestor in _linearised(cls, parents)]
        return Lineage(tuple(queue), tuple(dict.fromkeys(other_bases)), has_several_bases)


def outside_name(base: Value) -> str:
    if isinstance(base, Outside):
        return base.type.name
    return base.name if isinstance(base, External) else ""


def _is_a_name(term: Term | None) -> bool:
    return term is not None and term.kind in ("name", "member")


def _linearised(cls: Symbol, parents: dict[Symbol, list[Symbol]]) -> list[Symbol]:
    """Each class before its bases, and left before right. For a hierarchy that Python accepts, that is C3's
    order in all but contrived cases."""
    finished = []
    seen = {cls}
    stack = [(cls, list(parents[cls]))]
    while stack:
        pending = stack[-1][1]
        if not pending:
            finished.append(stack.pop()[0])
        elif (parent := pending.pop()) not in seen:
            seen.add(parent)
            stack.append((parent, list(parents[parent])))
    return finished[::-1]
