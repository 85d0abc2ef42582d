"""Whether the declarations prove that a call of a function or a class cannot work."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from yanxi.semantics.classes import Lineage, outside_name
from yanxi.semantics.closed_types import ClosedTypes
from yanxi.semantics.signatures import CallFault, CallShape, call_fault, result_count, results_fault
from yanxi.semantics.targets import Symbol
from yanxi.semantics.values import (
    NULL,
    PRELUDE,
    Function,
    Instance,
    TypeObject,
    TypeVariable,
    Value,
)
from yanxi.syntax.bodies import VOID
from yanxi.syntax.summaries import Item, Parameter, Term

_VOID = Term("null", VOID)


class CallVerdict(NamedTuple):
    kind: Literal["call", "implementation"]
    definition: Symbol
    fault: CallFault
    is_certain: bool


class Conformance(ClosedTypes):
    """As in its base, `Memo` can keep the answer of each public method."""

    def call_verdict(self, callee: Value, shape: CallShape) -> CallVerdict | None:
        if isinstance(callee, Function):
            verdict = self._function_verdict(
                callee.symbol, callee.is_bound, callee.receiver is not None, shape
            )
            return verdict._replace(is_certain=False) if verdict and self._may_be_hidden(callee) else verdict
        own = callee.instance if isinstance(callee, TypeObject) and self._rules.constructors else None
        instance = own.bound if isinstance(own, TypeVariable) else own
        if not isinstance(instance, Instance) or instance.cls.kind != "class" or instance.cls.path == PRELUDE:
            return None
        verdict = self._constructor_verdict(instance.cls, shape)
        if verdict is None and own is instance and instance.certainty == "exact":
            return self._abstract_verdict(instance.cls)
        return verdict

    def undeclared_fields(self, cls: Symbol, keywords: tuple[str, ...]) -> tuple[str, ...]:
        """A library's constructor may take fields as keywords, as that of a Django model does."""
        if any(self._classes.find_member(cls, name) for name in self._rules.constructors):
            return ()
        return tuple(keyword for keyword in keywords if not self._classes.find_member(cls, keyword))

    def is_async(self, function: Symbol) -> bool:
        return all("async" in item.traits for _, item in self._classes.declarations(function))

    def result_count(self, callee: Value) -> int:
        """Of a Go call; 0 where it is not known."""
        if isinstance(callee, TypeObject):
            return 1
        counts = (
            {result_count(item) for _, item in self.types.signatures(callee.symbol)}
            if isinstance(callee, Function)
            else set()
        )
        return counts.pop() if len(counts) == 1 else 0

    def _parameters_to_fill(
        self, path: str, item: Item, is_bound: bool, is_member: bool
    ) -> Sequence[Parameter] | None:
        parameters = self.types.own_parameters(item, is_bound, is_member)
        if not parameters or not self._rules.has_static_side:
            return parameters
        return [
            replace(parameter, optional=True) if self._may_be_void(path, parameter.type) else parameter
            for parameter in parameters
        ]

    def _may_be_void(self, path: str, declared: Term | None) -> bool:
        """The argument for `void` can be left out, and a type variable or an alias may stand for it."""
        named = declared.operand if declared else None
        if named is None:
            return False
        options = [named, *_options(named)]
        alias = self.types.names.in_file(path, named.name) if named.kind == "name" else None
        if isinstance(alias, Symbol) and alias.kind == "type":
            options += _options(self._classes.declarations(alias)[-1][1].type)
        if any(option and (option.kind == "type-parameter" or option == _VOID) for option in options):
            return True
        return named.kind == "name" and self._memo.ask(self.types.term, path, declared, None) is NULL

    def _may_be_hidden(self, method: Function) -> bool:
        """Whether a base from outside the project may have a member of this name that comes first."""
        if not isinstance(method.receiver, Instance):
            return False
        lineage = self._classes.lineage(method.receiver.cls)
        if not lineage.has_several_bases or all(
            outside_name(base) in self._rules.bare_bases for base in lineage.other_bases
        ):
            return False
        owner = method.symbol.name.rpartition(".")[0]
        depth = next((ancestor.depth for ancestor in lineage.ancestors if ancestor.type.cls.name == owner), 0)
        # Go refuses two embedded members of one name at the same depth.
        return depth > (1 if self._rules.is_structural else 0)

    def _function_verdict(
        self, function: Symbol, is_bound: bool, is_member: bool, shape: CallShape
    ) -> CallVerdict | None:
        if function.path == PRELUDE:
            return None
        # In Python, the function that runs is the one that follows the overloads.
        declarations = (
            self.types.signatures(function) if self._rules.is_static else self._classes.declarations(function)
        )
        faults = []
        is_certain = self._rules.is_checked
        for path, item in declarations:
            parameters = self._parameters_to_fill(path, item, is_bound, is_member)
            if parameters is None:
                return None
            fault = call_fault(parameters, shape) or (results_fault(item, shape) if shape.results else None)
            if fault is None:
                return None
            faults.append(fault)
            is_certain = is_certain and self._keeps_its_parameters(path, item)
        home = self.types.names.home(function.path)
        # A name that is imported as well as defined may be either, and a TypeScript file may call JavaScript.
        is_certain = is_certain and not self.types.names.declared(function.path, function.name).bindings
        is_certain = is_certain and home.language == self.types.names.language.name
        is_certain = is_certain and not self.types.names.openness(home.unit).may_define_more
        return CallVerdict("call", function, faults[-1], is_certain) if faults else None

    def _constructor_verdict(self, cls: Symbol, shape: CallShape) -> CallVerdict | None:
        lineage = self._classes.lineage(cls)
        initialiser, *others = self._rules.constructors
        if not self._rules.enum_bases.isdisjoint(map(outside_name, lineage.other_bases)):
            return None
        if any(self._classes.find_member(cls, name) for name in others):
            return None
        is_plain = all(self._is_plain_class(ancestor.type.cls) for ancestor in lineage.ancestors)
        for ancestor in lineage.ancestors:
            symbol = ancestor.type.cls
            if symbol.path == PRELUDE:
                return None
            member = self._classes.find_member(symbol, initialiser)
            if member and member.ancestor.depth == 0:
                verdict = (
                    self._function_verdict(member.symbol, True, True, shape)
                    if member.symbol.kind == "method"
                    else None
                )
                # A base from outside the project may come before this one.
                is_first = ancestor.depth == 0 or self._has_only_bare_bases(lineage)
                return (
                    verdict._replace(is_certain=verdict.is_certain and is_plain and is_first)
                    if verdict
                    else None
                )
            if style := self._field_constructor(symbol):
                parameters = self._fields_as_parameters(symbol, style)
                fault = call_fault(parameters, shape) if parameters is not None else None
                return CallVerdict("call", symbol, fault, is_plain and style == "strict") if fault else None
        fault = call_fault((), shape) if self._has_only_bare_bases(lineage) else None
        return CallVerdict("call", cls, fault, is_plain and self._rules.is_checked) if fault else None

    def _abstract_verdict(self, cls: Symbol) -> CallVerdict | None:
        """Python refuses to make an instance of a class that still has an abstract method."""
        lineage = self._classes.lineage(cls)
        outside = {outside_name(base) for base in lineage.other_bases}
        decorators = {
            name for ancestor in lineage.ancestors for name in self._decorators_of(ancestor.type.cls)
        }
        if self._rules.abstract_markers.isdisjoint(outside | decorators):
            return None
        is_certain = self._has_only_bare_bases(lineage) and self._memo.ask(self._lists_its_members, cls)
        for name in dict.fromkeys(self.member_names(Instance(cls))):
            member = self._classes.find_member(cls, name)
            if member and all("abstract" in item.traits for _, item in member.declarations):
                text = f"does not implement the abstract `{member.symbol.name}`, so it cannot be instantiated"
                return CallVerdict("implementation", member.symbol, CallFault(text), is_certain)
        return None

    def _field_constructor(self, cls: Symbol) -> str:
        """How a class's constructor is made from its fields; "" if it is not."""
        styles = self._rules.field_constructors
        if any("not-in-constructor" in item.traits for _, item in self._classes.declarations(cls)):
            return ""
        makers = [*self._decorators_of(cls), *map(outside_name, self._classes.lineage(cls).other_bases)]
        return next((styles[maker] for maker in makers if maker in styles), "")

    def _fields_as_parameters(self, cls: Symbol, style: str) -> list[Parameter] | None:
        lineage = self._classes.lineage(cls)
        if any(outside_name(base) not in self._rules.known_bases for base in lineage.other_bases):
            return None
        parameters: dict[str, Parameter] = {}
        for ancestor in reversed(lineage.ancestors):
            symbol = ancestor.type.cls
            if not self._field_constructor(symbol):
                continue
            by_keyword = style == "keywords" or any(
                "keyword-only" in item.traits for _, item in self._classes.declarations(symbol)
            )
            for name in self._classes.own_members(symbol):
                member = self._classes.find_member(symbol, name)
                items = (
                    [item for _, item in member.declarations if "assigned" not in item.traits]
                    if member
                    else []
                )
                traits = {trait for item in items for trait in item.traits}
                if "alias" in traits:
                    return None
                if name == "_":
                    by_keyword = True
                elif "not-in-constructor" in traits:
                    parameters.pop(name, None)
                elif "annotated" in traits and not (style == "keywords" and name.startswith("_")):
                    is_optional = (
                        "default" in traits
                        or len(items) > 1
                        or (name in parameters and parameters[name].optional)
                        or self._inherits_a_default(symbol, name)
                    )
                    is_keyword = by_keyword or "keyword-only" in traits
                    parameters[name] = Parameter(
                        name, "keyword" if is_keyword else "either", None, is_optional
                    )
        return list(parameters.values())

    def _inherits_a_default(self, cls: Symbol, name: str) -> bool:
        inherited = self._classes.find_member(cls, name, True)
        return inherited is not None and any("default" in item.traits for _, item in inherited.declarations)

    def _has_only_bare_bases(self, lineage: Lineage) -> bool:
        """Whether the bases from outside the project add neither members nor a constructor."""
        is_in_project = all(ancestor.type.cls.path != PRELUDE for ancestor in lineage.ancestors)
        return is_in_project and all(
            outside_name(base) in self._rules.bare_bases for base in lineage.other_bases
        )

    def _is_plain_class(self, cls: Symbol) -> bool:
        declarations = self._classes.declarations(cls)
        is_imported_too = bool(self.types.names.declared(cls.path, cls.name).bindings)
        is_open = self.types.names.openness(self.types.names.home(cls.path).unit).may_define_more
        return (
            len(declarations) == 1
            and not is_imported_too
            and not is_open
            and self._is_undecorated(*declarations[0])
        )

    def _decorators_of(self, cls: Symbol) -> list[str]:
        return [
            name
            for path, item in self._classes.declarations(cls)
            for name in self.types.decorator_names(path, item)
        ]

    def _keeps_its_parameters(self, path: str, item: Item) -> bool:
        known = self._rules.harmless_decorators | self._rules.value_decorators
        return known.issuperset(self.types.decorator_names(path, item))


def _options(union: Term | None) -> tuple[Term | None, ...]:
    return union.arguments if union and union.kind == "either" else ()
