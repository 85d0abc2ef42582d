"""What a call gives and what it expects, also where an operator such as `await` makes the call."""

from collections.abc import Sequence

from yanxi.semantics.classes import Declarations
from yanxi.semantics.signatures import without_receiver
from yanxi.semantics.targets import External
from yanxi.semantics.type_context import TypeContext
from yanxi.semantics.values import (
    PRELUDE,
    Function,
    Instance,
    Outside,
    Record,
    TypeObject,
    TypeVariable,
    Value,
    as_certain_as,
    builtin,
    either,
    infer_bindings,
    one_of,
    substituted,
    with_certainty,
    within_size,
)
from yanxi.syntax.bodies import RESULT
from yanxi.syntax.summaries import Item, Parameter


class CallTypes(TypeContext):
    def is_generic(self, callee: Value) -> bool:
        """Whether the result of a call may depend on its arguments."""
        if not isinstance(callee, Function) or not self.rules.is_static:
            return False
        return any(item.type_parameters for _, item in self.signatures(callee.symbol))

    def own_parameters(self, item: Item, is_bound: bool, is_member: bool) -> Sequence[Parameter] | None:
        """Those that a call fills: a receiver is among them only if the call has to give it."""
        parameters = item.parameters
        if parameters is None or item.kind != "method":
            return parameters
        if self.rules.is_structural and is_member and not is_bound:
            return (Parameter("", "positional"), *parameters)
        return without_receiver(item) if self.rules.receiver_is_a_parameter and is_bound else parameters

    def call_result(self, callee: Value, arguments: tuple[Value, ...]) -> Value:
        if isinstance(callee, TypeObject):
            return self._constructed(callee.instance)
        if isinstance(callee, External):
            if callee.name in self.rules.followed_classes:
                return callee
            is_class = bool(self.rules.constructors) and callee.name.rpartition(".")[2][:1].isupper()
            instance = (
                self.instance_of(callee) if is_class or callee.name in self.rules.prelude_names else None
            )
            # An outside type may stand for one of the project's, but an outside class makes its own.
            return instance or (Outside(callee) if is_class and self.rules.has_static_side else None)
        if isinstance(callee, Function):
            return self.result_of(callee, arguments, self.signatures(callee.symbol))
        signature = self._signature_of(callee)
        return signature[0] if signature else self.through_protocol("call", callee)

    def result_of(self, function: Function, arguments: tuple[Value, ...], signatures: Declarations) -> Value:
        results = []
        for path, item in _taking(signatures, len(arguments)):
            result = self.memo.ask(self.term, path, item.type, function.symbol)
            decorators = self.decorator_names(path, item)
            result = substituted(result, self._bindings(function, path, item, arguments))
            if not self.rules.value_decorators.isdisjoint(decorators):
                result = builtin("ContextManager", [self.through_protocol("element", result)])
            elif not self.rules.harmless_decorators.issuperset(decorators):
                is_awaitable = isinstance(result, Instance) and result.builtin_name in self.rules.awaitables
                result = None if is_awaitable else with_certainty(result, "likely")
            results.append(result)
        result = either(results)
        if isinstance(result, Instance) and result.arguments and len(set(results)) > 1:
            # Of `Promise<any>` and `Promise<Row>`, either may be the overload that is meant.
            result = with_certainty(result, "likely")
        return within_size(result)

    def expected_by(self, callee: Value, position: int, earlier: tuple[Value, ...] = ()) -> Value:
        """The declared type of a parameter or of the result. Where signatures differ, a union of theirs."""
        if position == RESULT and isinstance(callee, Function):
            return self.result_of(callee, (), self.signatures(callee.symbol))
        if (
            isinstance(callee, TypeObject)
            and isinstance(callee.instance, Instance)
            and self.rules.constructors
        ):
            callee = self.memo.ask(self.member, callee.instance, self.rules.constructors[0]).value
        if not isinstance(callee, Function):
            signature = self._signature_of(callee)
            return signature[position + 1] if len(signature) > position + 1 else None
        options = []
        for path, item in self.signatures(callee.symbol):
            parameters = self.own_parameters(item, callee.is_bound, callee.receiver is not None) or ()
            has_rest = bool(parameters) and parameters[-1].kind == "rest"
            if position < len(parameters) or has_rest:
                parameter = parameters[min(position, len(parameters) - 1)]
                declared = self.memo.ask(self.term, path, parameter.type, callee.symbol)
                options.append(substituted(declared, self._bindings(callee, path, item, earlier)))
        return as_certain_as(callee.receiver, one_of(options))

    def through_protocol(self, kind: str, operand: Value) -> Value:
        if isinstance(operand, Instance) and operand.builtin_name == "tuple":
            return either(operand.arguments)
        methods = self.rules.protocols.get(kind, ())
        value: Value = operand if methods and isinstance(operand, Instance | Record | TypeVariable) else None
        for name in methods:
            method = self.memo.ask(self.member, value, name).value if value is not None else None
            if not isinstance(method, Function):
                # Awaiting what is no promise gives it back.
                is_plain = (
                    kind == "await" and self.rules.has_static_side and isinstance(operand, Instance | Record)
                )
                return operand if is_plain and not self.memo.ask(self.member, operand, "then").value else None
            value = self.result_of(method, (), self.signatures(method.symbol))
        if isinstance(operand, Record) and len(operand.bases) > 1:
            # Another part of the intersection may add to its elements.
            return with_certainty(value, "likely")
        return as_certain_as(operand, value)

    def _bindings(
        self, function: Function, path: str, item: Item, arguments: tuple[Value, ...]
    ) -> dict[str, Value]:
        """What the type variables of one signature stand for: as given, or else as the arguments show."""
        bindings = dict(function.bindings)
        if item.type_parameters and self.rules.is_static:
            for parameter, argument in zip(item.parameters or (), arguments, strict=False):
                declared = self.memo.ask(self.term, path, parameter.type, function.symbol)
                infer_bindings(declared, self._as_declared(argument, declared), bindings)
        return bindings

    def _constructed(self, instance: Value) -> Value:
        if not isinstance(instance, Instance):
            return instance
        # `__new__` and a metaclass may return anything.
        if self.rules.receiver_is_a_parameter and self.classes.find_member(instance.cls, "__new__"):
            return with_certainty(instance, "likely")
        return instance

    def _signature_of(self, value: Value) -> tuple[Value, ...]:
        """The result and the parameters of a value that has a function type."""
        function = self._as_builtin(value, "function")
        if function is None:
            return ()
        # A call signature may be one of several, from bases, other declarations or an intersection's parts.
        if self.rules.has_static_side and function is not value:
            return tuple(with_certainty(part, "likely") for part in function.arguments)
        return tuple(as_certain_as(value, part) for part in function.arguments)

    def _as_declared(self, argument: Value, declared: Value) -> Value:
        """An array that is given for an `Iterable<T>` shows what `T` is."""
        if isinstance(declared, Instance) and declared.builtin_name:
            return self._as_builtin(argument, declared.builtin_name)
        return argument

    def _as_builtin(self, value: Value, name: str) -> Instance | None:
        """By inheritance, or as the only part of an intersection that is one."""
        if isinstance(value, Instance):
            return self.classes.as_ancestor(value, name)
        if not isinstance(value, Record):
            return None
        if not all(isinstance(base, Instance | Record) for base in value.bases):
            return None
        parts = [part for base in value.bases if (part := self._as_builtin(base, name))]
        return parts[0] if len(parts) == 1 else None


def _taking(overloads: Declarations, count: int) -> Declarations:
    """Those that have a parameter for each argument, and no more. All, if none has or no count is known."""
    fitting = tuple(declared for declared in overloads if len(declared[1].parameters or ()) == count)
    are_builtin = bool(overloads) and overloads[0][0] == PRELUDE
    return fitting if count and fitting and are_builtin else overloads
