"""The value of a step from an operand, other than a member: an element, a cast, type arguments."""

from collections.abc import Sequence

from msgspec.structs import replace

from yanxi.semantics.call_types import CallTypes
from yanxi.semantics.classes import outside_name
from yanxi.semantics.targets import External, Symbol
from yanxi.semantics.type_context import Field
from yanxi.semantics.values import (
    NULL,
    Function,
    Instance,
    OneOf,
    Outside,
    Record,
    TypeObject,
    TypeVariable,
    Value,
    builtin,
    either,
    one_of,
    options_of,
    substituted,
    with_certainty,
    within_size,
)
from yanxi.syntax.bodies import COPY, GUARD, AccessKind


class StepTypes(CallTypes):
    def step(self, kind: AccessKind, operand: Value, arguments: tuple[Value, ...], number: int) -> Value:
        """The value of a step from an operand, other than a member."""
        if kind == "instance":
            return self.instance_of(operand)
        if isinstance(operand, OneOf):
            results = [
                self.memo.ask(self.step, kind, option, arguments, number) for option in operand.options
            ]
            if kind == "expected":
                # An argument that is a function is meant for the option that is one.
                results = [result for result in results if result is not None]
            return with_certainty(one_of(results), "likely")
        if kind == "call":
            return self.call_result(operand, arguments)
        if kind == "index" and (applied := self._apply(operand, arguments)) is not NULL:
            return applied
        if kind in ("pointer", "pointee"):
            return _pointer_step(kind, operand)
        if kind == "type-of":
            return None if operand is None else TypeObject(with_certainty(operand, "declared"))
        if kind == "erased":
            return substituted(operand, {})
        if kind == "partial":
            return with_certainty(operand, "likely")
        if kind == "likely":
            return (
                operand
                if self.rules.is_static and isinstance(operand, Instance)
                else with_certainty(operand, "likely")
            )
        if kind == "new":
            return Outside(operand) if isinstance(operand, External) else operand
        if kind == "slice":
            return _pointer_step("pointee", operand)
        if kind == "expected":
            return self.expected_by(operand, number, arguments)
        if kind == "part" and isinstance(operand, Instance) and operand.builtin_name in ("tuple", "results"):
            return operand.arguments[number] if number < len(operand.arguments) else None
        return self.through_protocol("element" if kind == "part" else kind, operand)

    def union(self, options: Sequence[Value]) -> Value:
        """What is known of a value, or a type, that is one of several. Go has no unions."""
        if self.rules.is_structural:
            return either(options)
        union = one_of(options)
        types = [option.instance for option in options_of(union) if isinstance(option, TypeObject)]
        is_a_type = isinstance(union, OneOf) and len(types) == len(union.options)
        return TypeObject(one_of(types)) if is_a_type else union

    def narrowed(self, value: Value, test: Value) -> Value:
        """What is known of a value that has passed a test, if the test's result is that of a type guard."""
        if not isinstance(test, Instance) or test.builtin_name != GUARD:
            return value
        shown = with_certainty(test.arguments[0], "likely")
        if not isinstance(shown, Instance | Record | OneOf):
            # It may be an option from outside the project.
            return None if isinstance(value, OneOf) else value
        if self._derives_from(value, shown):
            return with_certainty(value, "likely")
        if value is None or isinstance(value, OneOf) or self._derives_from(shown, value):
            return shown
        return Record((), (shown, value), None, "likely")

    def _derives_from(self, derived: Value, base: Value) -> bool:
        derived = derived.bound if isinstance(derived, TypeVariable) else derived
        base = base.bound if isinstance(base, TypeVariable) else base
        if not isinstance(derived, Instance) or not isinstance(base, Instance):
            return False
        return self.classes.derives_from(derived.cls, base.cls)

    def record(self, fields: Sequence[Field], origin: Symbol | None, number: int) -> Value:
        named = tuple((field.name, field.value) for field in fields if not field.is_spread)
        bases = tuple(field.value for field in fields if field.is_spread)
        record = Record(named, bases, origin, is_copy=number == COPY)
        # Each literal may spread the one before it twice.
        return within_size(record) if record.is_copy and any(bases) else record

    def instance_of(self, value: Value) -> Value:
        if isinstance(value, TypeObject):
            return with_certainty(value.instance, "declared")
        if isinstance(value, OneOf):
            return one_of([self._instance_of_option(option) for option in value.options])
        if isinstance(value, External):
            if prelude_name := self.rules.prelude_names.get(value.name):
                return builtin(prelude_name)
            if value.name in self.rules.followed_classes:
                return value
            return (
                Outside(value)
                if value.name and not value.name.startswith(self.rules.untyped_packages)
                else None
            )
        return value if value is NULL else None

    def _instance_of_option(self, option: Value) -> Value:
        """In a compiled language, a type from outside the project does not hide a union's other options."""
        instance = self.instance_of(option)
        if instance is None and isinstance(option, External) and self.rules.is_static:
            return Outside(option)
        return instance

    def _apply(self, generic: Value, arguments: tuple[Value, ...]) -> Value:
        """Type arguments given to a generic type or function. Gives NULL for any other operand."""
        given = tuple([self.instance_of(argument) for argument in arguments])
        if isinstance(generic, External):
            prelude_name = self.rules.prelude_names.get(generic.name)
            if prelude_name:
                return TypeObject(builtin(prelude_name, given))
            return generic if generic.name in self.rules.known_bases else None
        if isinstance(generic, Function):
            variables = self.classes.declarations(generic.symbol)[-1][1].type_parameters
            return replace(generic, bindings=(*generic.bindings, *zip(variables, given, strict=False)))
        if not isinstance(generic, TypeObject):
            return NULL
        if generic.variables:
            return substituted(
                TypeObject(generic.instance), dict(zip(generic.variables, given, strict=False))
            )
        instance = generic.instance
        if not isinstance(instance, Instance) or not arguments or instance.arguments:
            return None
        if self._is_indexed_by_name(instance.cls):
            return with_certainty(instance, "declared")
        applied = TypeObject(replace(instance, arguments=given))
        if self.rules.is_static or self.classes.type_parameters(instance.cls):
            return applied
        # A metaclass or `__class_getitem__` may give anything.
        return with_certainty(applied, "likely")

    def _is_indexed_by_name(self, cls: Symbol) -> bool:
        """Whether `State["OPEN"]` gives a member, as it does for a Python enum.

        A generic class is not asked for its bases, since they may have it as a type argument.
        """
        if not self.rules.enum_bases or self.classes.type_parameters(cls):
            return False
        outside = map(outside_name, self.classes.lineage(cls).other_bases)
        return not self.rules.enum_bases.isdisjoint(outside)


def _pointer_step(kind: AccessKind, operand: Value) -> Value:
    """The grammar reads the type in `(*T)(x)` as a dereference."""
    if isinstance(operand, TypeObject):
        return TypeObject(_pointer_step("pointer", operand.instance))
    if isinstance(operand, Instance):
        return replace(operand, is_pointer=kind == "pointer")
    return operand
