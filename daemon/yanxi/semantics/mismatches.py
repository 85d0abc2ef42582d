"""Finds where a body's uses do not fit the definitions that they resolve to.

The resolver reports each mismatch with how sure it is. Rules turn them into findings, since only they can ask
the questions that concern the whole project, such as whether some subclass has the member.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Literal

from msgspec import Struct

from yanxi.model import paths
from yanxi.model.positions import Span
from yanxi.semantics.call_shapes import shape_of
from yanxi.semantics.conformance import Conformance
from yanxi.semantics.evaluation import Evaluation, FileEvaluator
from yanxi.semantics.implementations import UnmetMember, may_lack_members, unmet_members
from yanxi.semantics.member_gaps import NO_GAP, MemberGap, member_gap
from yanxi.semantics.receiver_certainty import (
    Receiver,
    certainty_of,
    is_narrowed,
    is_tested_anywhere,
    is_tested_before,
)
from yanxi.semantics.signatures import CallShape
from yanxi.semantics.targets import External, Symbol, Unit, UnknownMember
from yanxi.semantics.values import (
    Function,
    Instance,
    OneOf,
    Record,
    TypeObject,
    TypeVariable,
    Value,
    options_of,
)
from yanxi.syntax.bodies import ASSERTION, DECLARATION, LOOSE, SUBSCRIPT, UNKNOWN, Access, Positions

_ALL_MET: tuple[UnmetMember, ...] = ()
_NO_NAMES: tuple[str, ...] = ()
_OF_A_PROMISE = frozenset("then catch finally send throw close cr_code cr_frame cr_running cr_await".split())


class Mismatch(Struct, frozen=True, array_like=True, gc=False):
    kind: Literal["member", "key", "call", "implementation", "await"]
    span: Span
    name: str
    """The member that is missing, or what is called."""
    definition: Symbol | None
    """The type that lacks the member, the function that is called, or the member that is not implemented."""
    is_certain: bool
    """Whether the declarations alone show it, supposing that the receiver is of the type that it seems."""
    receiver: Receiver = "exact"
    text: str = ""
    """What is wrong, as the rest of a sentence that starts with `name`."""
    shape: CallShape | None = None
    keyword: str = ""
    """The keyword that is at fault, if one is."""
    is_write: bool = False
    given_type: Symbol | None = None
    """The type that does not implement `definition`."""
    is_shared: bool = False
    """The receiver is a union, and another of its options has the member."""
    given_member: Symbol | None = None
    """The method of `given_type` that does not fit `definition`, if it has one."""
    parts: tuple[Symbol, ...] = ()
    """The types that the receiver's type combines, and that lack the member too."""


class MismatchFinder:
    def __init__(self, evaluator: FileEvaluator, conformance: Conformance) -> None:
        self._ask = evaluator.ask
        self._folder = paths.parent(evaluator.path)
        self._conformance = conformance
        self._rules = evaluator.types.rules

    def mismatches(self, evaluation: Evaluation) -> tuple[Mismatch, ...]:
        """Their lines count from the body's first."""
        self._evaluation = evaluation
        self._accesses = evaluation.code.accesses
        targets, values = evaluation.targets, evaluation.values
        is_structural = self._rules.is_structural
        mismatches: list[Mismatch] = []
        for index, access in enumerate(self._accesses):
            kind = access.kind
            if access.optional:
                continue
            if kind == "member":
                target = targets[index]
                receiver = values[access.operand]
                if type(target) is UnknownMember and receiver is not None:
                    mismatches += self._of_member(access, target)
                elif type(receiver) is OneOf or (type(receiver) is Record and receiver.bases):
                    mismatches += self._of_combined_types(access)
                elif is_structural and type(target) is Symbol and not access.name[0].isupper():
                    mismatches += self._of_unexported(access, target)
            elif kind == "call":
                callee_type = type(values[access.operand])
                if callee_type in (Function, TypeObject):
                    mismatches += self._of_call(access, values[index])
                elif callee_type is OneOf:
                    mismatches += self._of_union_call(access)
                elif callee_type in (Instance, Record) and self._rules.is_static:
                    mismatches += self._of_arguments(access)
            elif kind == "conversion":
                mismatches += self._of_conversion(access, access.operand, values[access.arguments[0]])
        return tuple(mismatches)

    def _of_member(self, access: Access, target: UnknownMember) -> Iterator[Mismatch]:
        receiver = self._evaluation.values[access.operand]
        if isinstance(target.owner, External):
            is_promise = target.owner.name in self._rules.awaitables
            is_its_own = access.name in _OF_A_PROMISE or access.name in self._rules.members_of_every_object
            if is_promise and not is_its_own and not access.name.startswith("__"):
                yield from self._of_unawaited(self._call_behind(access.operand), is_certain=True)
            return
        parts = self._gap(access).owners if self._may_be_combined(receiver) else ()
        if not isinstance(target.owner, Unit) and self._ask(
            False, self._conformance.lacks_member, receiver, access.name, access.role == "key"
        ):
            certainty = (
                "likely"
                if access.number in (LOOSE, SUBSCRIPT)
                else certainty_of(self._evaluation, access.operand)
            )
            span = self._span(access)
            kind: Literal["key", "member"] = "key" if access.role == "key" else "member"
            is_write = access.role == "write"
            yield Mismatch(
                kind, span, access.name, target.owner, True, certainty, is_write=is_write, parts=parts
            )
        elif len(parts) > 1 or type(receiver) in (OneOf, Record):
            yield from self._of_combined_types(access)

    def _of_unexported(self, access: Access, member: Symbol) -> Iterator[Mismatch]:
        """A promoted member is left out, since it may only hide this package's member of that name."""
        receiver = self._evaluation.values[access.operand]
        if not isinstance(receiver, Instance) or paths.parent(member.path) == self._folder:
            return
        if member.name == f"{receiver.cls.name}.{access.name}":
            certainty = certainty_of(self._evaluation, access.operand)
            yield Mismatch("member", self._span(access), access.name, receiver.cls, True, certainty)

    def _of_combined_types(self, access: Access) -> Iterator[Mismatch]:
        """An option of a union that lacks the member counts, unless the code may have ruled it out."""
        owners, is_shared = self._gap(access)
        if not owners:
            return
        if is_shared and (access.role == "key" or self._may_be_told_apart(access.operand, access.name)):
            return
        span = self._span(access)
        yield Mismatch(
            "member", span, access.name, owners[0], False, "likely", is_shared=is_shared, parts=owners
        )

    def _gap(self, access: Access) -> MemberGap:
        receiver = self._evaluation.values[access.operand]
        return self._ask(NO_GAP, member_gap, self._conformance.types, receiver, access.name)

    def _may_be_combined(self, value: Value) -> bool:
        """Whether a type may be a union or an intersection, or inherit from one."""
        if isinstance(value, TypeVariable):
            value = value.bound
        return isinstance(value, OneOf | Record) or (
            isinstance(value, Instance) and self._rules.has_static_side
        )

    def _of_call(self, call: Access, result: Value) -> Iterator[Mismatch]:
        named = self._named_callee(call)
        if named is None:
            yield from self._of_arguments(call)
        if named is None or named.optional:
            return
        callee = self._evaluation.values[call.operand]
        shape = shape_of(call, self._accesses, self._result_count)
        if verdict := self._ask(None, self._conformance.call_verdict, callee, shape):
            keywords = [self._accesses[argument] for argument in call.arguments if argument != UNKNOWN]
            place = next(
                (
                    keyword
                    for keyword in keywords
                    if keyword.role == "key" and keyword.name == verdict.fault.keyword
                ),
                named,
            )
            is_dispatched = (
                named.kind == "member" and isinstance(callee, Function) and callee.receiver is not None
            )
            certainty = certainty_of(self._evaluation, named.operand if is_dispatched else call.operand)
            yield Mismatch(
                verdict.kind,
                self._span(place),
                named.name,
                verdict.definition,
                verdict.is_certain,
                certainty,
                verdict.fault.text,
                shape,
                verdict.fault.keyword,
            )
        elif self._rules.is_checked:
            yield from self._of_arguments(call)
            if shape.keywords and isinstance(callee, TypeObject) and isinstance(callee.instance, Instance):
                yield from self._of_fields(call, callee.instance.cls, shape)
        if call.name and isinstance(result, Instance) and result.builtin_name in self._rules.awaitables:
            # A promise that is dropped still runs, and a coroutine does not.
            yield from self._of_unawaited(
                call, is_certain=call.name == "operand" or not self._rules.has_static_side
            )

    def _of_fields(self, call: Access, cls: Symbol, shape: CallShape) -> Iterator[Mismatch]:
        undeclared = self._ask(_NO_NAMES, self._conformance.undeclared_fields, cls, shape.keywords)
        for argument in call.arguments:
            access = self._accesses[argument]
            if argument != UNKNOWN and access.kind == "keyword" and access.name in undeclared:
                yield Mismatch("key", self._span(access), access.name, cls, False, "likely")

    def _of_union_call(self, call: Access) -> Iterator[Mismatch]:
        """A call must fit each option, unless the code may have ruled some out."""
        named = self._named_callee(call)
        if named is None or named.optional:
            return
        shape = shape_of(call, self._accesses, self._result_count)
        options = options_of(self._evaluation.values[call.operand])
        verdicts = [self._ask(None, self._conformance.call_verdict, option, shape) for option in options]
        if None in verdicts and self._may_be_told_apart(named.operand, named.name):
            return
        for verdict in dict.fromkeys(verdicts):
            if verdict and verdict.kind == "call":
                span, text = self._span(named), verdict.fault.text
                yield Mismatch("call", span, named.name, verdict.definition, False, "likely", text, shape)

    def _of_arguments(self, call: Access) -> Iterator[Mismatch]:
        values = self._evaluation.values
        named = self._named_callee(call)
        if not self._rules.is_checked or (named and named.optional):
            return
        for position, argument in enumerate(call.arguments):
            access = self._accesses[argument] if argument != UNKNOWN else None
            if access is None or access.kind == "conversion":
                continue
            if access.kind == "spread":
                if access.name != "results":
                    return
                argument = access.operand
            place = access if access.kind == "argument" else named
            if place is None or place.optional or not may_lack_members(values[argument]):
                continue
            if not self._is_checked_in_place(argument):
                step = self._conformance.types.step
                wanted = self._ask(None, step, "expected", values[call.operand], (), position)
                yield from self._of_conversion(place, argument, wanted)

    def _is_checked_in_place(self, argument: int) -> bool:
        """Whether an argument is a literal or a function, whose parts have conversions of their own."""
        access = self._accesses[argument]
        if access.kind in ("argument", "likely"):
            return self._is_checked_in_place(access.operand)
        if access.kind == "either" and not access.name:
            return any(map(self._is_checked_in_place, access.arguments))
        return access.kind in ("record", "literal")

    def _of_conversion(self, place: Access, converted: int, wanted: Value) -> Iterator[Mismatch]:
        given = self._evaluation.values[converted]
        if given is None or type(wanted) not in (Instance, Record, Function) or given == wanted:
            return
        is_assertion = place.kind == "conversion" and place.number == ASSERTION
        if is_assertion and not (
            isinstance(given, Instance) and (given.is_pointer or given.cls.kind == "class")
        ):
            # A value of one interface may turn out to be of any other too.
            return
        if type(given) is OneOf and self._may_be_told_apart(converted):
            return
        options = options_of(given)
        is_declared = place.kind == "conversion" and place.number == DECLARATION
        faults = (
            self._ask(_ALL_MET, unmet_members, self._conformance, option, wanted, is_declared)
            for option in options
        )
        for unmet in chain.from_iterable(faults):
            yield Mismatch(
                "implementation",
                self._span(place),
                unmet.given_type.name if unmet.given_type else "",
                unmet.required,
                unmet.is_certain
                and place.number != LOOSE
                and not is_narrowed(self._evaluation.code, converted),
                text=unmet.text,
                given_type=unmet.given_type,
                given_member=unmet.given,
            )

    def _of_unawaited(self, call: Access | None, is_certain: bool) -> Iterator[Mismatch]:
        named = self._named_callee(call) if call else None
        callee = self._evaluation.values[call.operand] if call else None
        if (
            named
            and isinstance(callee, Function)
            and self._ask(False, self._conformance.is_async, callee.symbol)
        ):
            certainty = certainty_of(self._evaluation, named.operand) if named.kind == "member" else "exact"
            text = (
                "its result is dropped"
                if call and call.name == "dropped"
                else "its result is used as the value"
            )
            yield Mismatch("await", self._span(named), named.name, callee.symbol, is_certain, certainty, text)

    def _named_callee(self, call: Access) -> Access | None:
        callee = self._accesses[call.operand]
        if callee.kind == "index" and callee.operand != UNKNOWN:
            callee = self._accesses[callee.operand]
        return callee if callee.role == "call" else None

    def _call_behind(self, index: int) -> Access | None:
        while index != UNKNOWN and self._accesses[index].kind == "local":
            index = self._accesses[index].operand
        return self._accesses[index] if index != UNKNOWN and self._accesses[index].kind == "call" else None

    def _result_count(self, index: int) -> int:
        """0 where it is not known."""
        if index == UNKNOWN or self._accesses[index].kind != "call":
            return 0
        return self._ask(
            0, self._conformance.result_count, self._evaluation.values[self._accesses[index].operand]
        )

    def _may_be_told_apart(self, union: int, member: str = "") -> bool:
        """Where types are not declared, a later test too shows that the value may be another."""
        code = self._evaluation.code
        if self._rules.is_static:
            return is_tested_before(code, union, member)
        return is_tested_anywhere(code, union)

    def _span(self, access: Access) -> Span:
        return Positions(self._evaluation.code, 1).span(access)
