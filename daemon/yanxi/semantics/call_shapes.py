"""Reads the `CallShape` of a call from a body: how many arguments it has, and which keywords."""

from collections.abc import Callable

from yanxi.semantics.signatures import CallShape
from yanxi.syntax.bodies import UNKNOWN, Access, Code


def call_shape(code: Code, callee: Access) -> CallShape | None:
    """The arguments that a name is called with; None if it is not called."""
    call = call_of(code, callee)
    return shape_of(call, code.accesses, lambda index: 0) if call else None


def call_of(code: Code, callee: Access) -> Access | None:
    for access in code.accesses:
        if access.kind == "call" and not access.optional:
            called = code.accesses[access.operand]
            has_type_arguments = called.kind == "index" and code.accesses[called.operand] is callee
            if called is callee or (has_type_arguments and callee.role == "call"):
                return access
    return None


def shape_of(call: Access, accesses: list[Access], result_count: Callable[[int], int]) -> CallShape:
    positional = 0
    keywords = []
    has_more_positional = has_more_keywords = False
    for index in call.arguments:
        argument = accesses[index] if index != UNKNOWN else None
        if argument is None or argument.kind not in ("keyword", "spread"):
            positional += 1
        elif argument.kind == "keyword":
            keywords.append(argument.name)
        elif argument.name == "keywords":
            has_more_keywords = True
        elif argument.name == "results" and (count := result_count(argument.operand)):
            positional += count
        else:
            has_more_positional = True
    return CallShape(positional, tuple(keywords), has_more_positional, has_more_keywords, call.number)
