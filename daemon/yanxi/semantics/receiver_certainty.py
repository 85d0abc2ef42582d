"""How far the type of a value in a body can be trusted, given the tests that the body makes of it.

`mismatches.py` asks, since a use of a value that may have been narrowed proves nothing.
"""

from collections.abc import Sequence
from typing import Literal

from yanxi.semantics.evaluation import Evaluation
from yanxi.semantics.values import Instance, Record, Super, TypeObject, TypeVariable, Value
from yanxi.syntax.bodies import UNKNOWN, Code
from yanxi.syntax.summaries import EVERYTHING

Receiver = Literal["exact", "declared", "self", "super", "likely"]
"""How the type of a receiver is known. All but an `exact` one may be of a subclass."""

_SAME_OPTION = ("local", "argument", "index", "element", "part", "call", "await", "likely", "expected")
"""The steps whose value is narrowed along with their operand, or is one of its elements."""
_PASSES_NARROWING_ON = (*_SAME_OPTION, "member")
"""A subclass may declare a narrower type for a member."""


def certainty_of(evaluation: Evaluation, index: int) -> Receiver:
    value = evaluation.values[index]
    if is_narrowed(evaluation.code, index):
        return "likely"
    if isinstance(value, TypeObject):
        value = value.instance
    if isinstance(value, Super):
        return "super"
    if isinstance(value, Record) and any(map(_is_uncertain, value.bases)):
        return "likely"
    if isinstance(value, TypeVariable):
        return "self" if value.certainty != "likely" else "likely"
    return value.certainty if isinstance(value, Instance | Record) else "exact"


def is_narrowed(code: Code, index: int) -> bool:
    """Whether the body tests a value's type anywhere."""
    return EVERYTHING in code.narrowed or _comes_from(code, index, code.narrowed, _PASSES_NARROWING_ON)


def is_tested_before(code: Code, union: int, member: str) -> bool:
    """Whether some options of a union may have been ruled out. A test of the member itself needs them all."""
    earlier = [test for test in code.first_tests if test.place <= union]
    names = [test.name for test in earlier if not member or test.field != member]
    return EVERYTHING in code.narrowed or _comes_from(code, union, names, _SAME_OPTION)


def is_tested_anywhere(code: Code, union: int) -> bool:
    names = [test.name for test in code.first_tests]
    return is_narrowed(code, union) or _comes_from(code, union, names, _SAME_OPTION)


def _comes_from(code: Code, index: int, names: Sequence[str], steps: Sequence[str]) -> bool:
    """Whether a value is one of some variables or members, or is reached from one by some kinds of step."""
    while names and index != UNKNOWN:
        access = code.accesses[index]
        is_receiver = access.kind in ("self", "own-class")
        if access.name in names or (is_receiver and not {"self", "cls", "this"}.isdisjoint(names)):
            return True
        if access.kind == "either":
            return any(_comes_from(code, option, names, steps) for option in access.arguments)
        is_a_method = access.kind == "member" and access.role == "call"
        index = access.operand if access.kind in steps or is_a_method else UNKNOWN
    return False


def _is_uncertain(part: Value) -> bool:
    """For a part of an intersection."""
    if isinstance(part, Record) and any(map(_is_uncertain, part.bases)):
        return True
    return isinstance(part, Instance | Record) and part.certainty == "likely"
