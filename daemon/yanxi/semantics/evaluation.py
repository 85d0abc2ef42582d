"""Resolves the accesses of one file's bodies, and keeps track of what each body read."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from yanxi.semantics.memo import MemoAnswer
from yanxi.semantics.namespaces import NamespaceEntry
from yanxi.semantics.targets import Missing, Target, UnknownMember
from yanxi.semantics.type_context import NO_MEANING, UNKNOWN_PACKAGE, Field, Meaning
from yanxi.semantics.value_types import Types
from yanxi.semantics.values import Instance, Value
from yanxi.syntax.bodies import SUBSCRIPT, Access, AccessKind, Code

_Result = TypeVar("_Result")

_STEPS_OF_THE_FILE = ("self", "own-class", "super")


class Evaluation:
    """What one body's accesses mean. Each list has one more element than there are accesses, for
    `UNKNOWN`."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.targets: list[Target] = [None] * (len(code.accesses) + 1)
        self.values: list[Value] = [None] * (len(code.accesses) + 1)


class FileEvaluator:
    def __init__(self, types: Types, path: str, bit_of: Callable[[NamespaceEntry], int]) -> None:
        """`bit_of` gives the bit that stands for an entry which the file reads."""
        self.types = types
        self.path = path
        self.reads = 0
        """The bits of the entries that the current body has read."""
        self._bit_of = bit_of
        self._answers: dict[Hashable, tuple[Any, int]] = {}
        self._names: dict[str, tuple[Meaning, int]] = {}
        self._unknown_members: dict[str, UnknownMember] = {}

    def ask(self, unknown: _Result, function: Callable[..., _Result], *arguments: Hashable) -> _Result:
        """Call a method of `Types`, or a function like one, on behalf of the current body."""
        key = (function, arguments)
        known = self._answers.get(key)
        if known is None:
            known = self._answers[key] = self._with_bits(
                self.types.memo.answer(unknown, function, *arguments)
            )
        self.reads |= known[1]
        result: _Result = known[0]
        return result

    def evaluate(self, code: Code) -> Evaluation:
        evaluation = Evaluation(code)
        targets, values = evaluation.targets, evaluation.values
        types, ask = self.types, self.ask
        member, step = types.member, types.evaluate
        for index, access in enumerate(code.accesses):
            kind = access.kind
            if kind == "name":
                targets[index], values[index] = self._name(access.name)
            elif kind == "member":
                receiver = values[access.operand]
                if receiver is not None:
                    meaning = ask(None, member, receiver, access.name)
                    targets[index], values[index] = meaning or ask(
                        NO_MEANING, member, receiver, access.name, False
                    )
                    if access.role == "key" or receiver is UNKNOWN_PACKAGE:
                        self._correct(evaluation, index, access)
                elif access.role != "key" and not isinstance(targets[access.operand], Missing):
                    targets[index] = self._unknown_member(access.name)
            elif kind in ("local", "conversion", "argument"):
                values[index] = values[access.operand]
            elif kind == "alias":
                targets[index], values[index] = targets[access.operand], values[access.operand]
            elif kind == "import":
                imported = self.path, access.source, access.name, access.optional
                meaning = ask(None, types.imported, *imported)
                targets[index], values[index] = meaning or (ask(None, types.names.imported, *imported), None)
            elif kind == "narrowed":
                value, test = values[access.operand], values[access.arguments[0]]
                values[index] = ask(value, types.narrowed, value, test) if test else value
            elif kind == "either":
                values[index] = types.union([values[option] for option in access.arguments])
            elif kind == "record":
                parts = [code.accesses[argument] for argument in access.arguments]
                fields = [Field(part.name, values[part.operand], part.kind == "spread") for part in parts]
                values[index] = types.record(fields, None, access.number)
            elif kind not in ("keyword", "spread"):
                operand = values[access.operand]
                if operand is None and access.operand >= 0 and kind != "type-parameter":
                    continue
                arguments = (
                    tuple([values[argument] for argument in access.arguments]) if access.arguments else ()
                )
                if kind in ("call", "expected"):
                    values[index] = self._call(kind, operand, arguments, access.number)
                else:
                    path = self.path if kind in _STEPS_OF_THE_FILE else ""
                    values[index] = ask(
                        None, step, path, kind, access.name, operand, arguments, access.number
                    )
        return evaluation

    def _name(self, name: str) -> Meaning:
        known = self._names.get(name)
        if known is None:
            answer = self.types.memo.answer(None, self.types.name, self.path, name)
            meaning, bits = self._with_bits(answer)
            if meaning is None:
                # Its type could not be followed to the end, but the name still means what it does.
                in_file = self.types.memo.answer(None, self.types.names.in_file, self.path, name)
                target, target_bits = self._with_bits(in_file)
                meaning = Meaning(target, None)
                bits |= target_bits
            known = self._names[name] = meaning, bits
        self.reads |= known[1]
        return known[0]

    def _call(self, kind: AccessKind, callee: Value, arguments: tuple[Value, ...], number: int) -> Value:
        """Only a generic function's types depend on its arguments, so most calls share one answer."""
        if arguments and not self.ask(False, self.types.is_generic, callee):
            arguments = ()
        return self.ask(None, self.types.step, kind, callee, arguments, number if kind == "expected" else 0)

    def _correct(self, evaluation: Evaluation, index: int, access: Access) -> None:
        receiver = evaluation.values[access.operand]
        if receiver is UNKNOWN_PACKAGE:
            # The name before the dot may be that of a third-party package.
            evaluation.targets[access.operand] = None
        elif access.number == SUBSCRIPT:
            if not self.ask(False, self.types.is_keyed_by_members, receiver):
                evaluation.targets[index] = None
                evaluation.values[index] = self.ask(None, self.types.step, "index", receiver, (), 0)
        elif isinstance(receiver, Instance) and self.ask(False, self.types.is_keyed_by_values, receiver):
            evaluation.targets[index] = None if access.number else self._name(access.name).target
            evaluation.values[index] = self.ask(None, self.types.step, "index", receiver, (), 0)

    def _unknown_member(self, name: str) -> UnknownMember:
        target = self._unknown_members.get(name)
        if target is None:
            target = self._unknown_members[name] = UnknownMember(name)
        return target

    def _with_bits(self, answer: MemoAnswer[_Result]) -> tuple[_Result, int]:
        bits = 0
        for entry in answer.reads:
            bits |= self._bit_of(entry)
        return answer.result, bits
