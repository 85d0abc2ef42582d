"""The visitors for conditions and binary operators, and the types that a test shows in its branches."""

from itertools import islice

from tree_sitter import Node

from yanxi.languages.typescript.nodes import field, unwrapped
from yanxi.languages.typescript.script_lowering import ScriptLowering, visits
from yanxi.syntax.bodies import GUARD, UNKNOWN
from yanxi.syntax.trees import children

_ARITHMETIC = frozenset("+ - * / % ** < > <= >=".split())
_EQUALITY = ("==", "===", "!=", "!==")
_MOST_PARTS = 30
"""Each operand of a long chain of `&&` assumes those before it."""


@visits("binary_expression")
def _binary(walk: ScriptLowering, node: Node) -> int:
    expected = walk.take_expected()
    operator = field(node, "operator").type
    parts = node.named_children
    if operator in ("instanceof", "in"):
        walk.narrow(unwrapped(parts[0 if operator == "instanceof" else -1]))
    if operator not in ("||", "??", "&&"):
        values = []
        for part in parts:
            values.append(walk.value(part))
            if operator in _EQUALITY and part.type == "member_expression" and values[-1] != UNKNOWN:
                # The result may be kept in a variable, and tested later.
                member = walk.accesses[values[-1]]
                walk.note_tested_field(member.operand, member.name)
            elif operator in _ARITHMETIC:
                walk.use_as_operand(values[-1])
        if operator == "instanceof" and values[-1] != UNKNOWN:
            guard = walk.root("literal", GUARD, walk.step("instance", values[-1]))
            walk.note_type_test(node, parts[0], values[0], guard)
        return UNKNOWN
    outer_branch = walk.enter_branch()
    outer_condition = walk.in_condition
    walk.in_condition = True
    values = []
    for part in parts:
        walk.in_condition = outer_condition or part != parts[-1]
        if part == parts[-1] and operator != "??":
            assume(walk, parts[0], operator == "&&")
        values.append(walk.branch_value_for(part, expected if part == parts[-1] else UNKNOWN))
    walk.in_condition = outer_condition
    walk.leave_branch(outer_branch)
    return UNKNOWN if operator == "&&" or outer_condition else walk.either(values)


@visits("ternary_expression")
def _ternary(walk: ScriptLowering, node: Node) -> int:
    expected = walk.take_expected()
    condition, *options = node.named_children
    lower_condition(walk, condition)
    values: list[int] = []
    for option in options:
        if option.is_extra:
            walk.value(option)
            continue
        outer = walk.enter_branch()
        assume(walk, condition, not values)
        values.append(walk.branch_value_for(option, expected))
        walk.leave_branch(outer)
    return walk.either(values)


def lower_condition(walk: ScriptLowering, condition: Node | None) -> None:
    """A function that is called in a condition may be a type guard."""
    outer = walk.in_condition
    walk.in_condition = True
    walk.use_as_operand(walk.value(condition))
    walk.in_condition = outer


def assume(walk: ScriptLowering, condition: Node, is_true: bool) -> None:
    """For the rest of the current branch, narrow the variables that a lowered condition has tested."""
    pending = [(condition, is_true)] if walk.type_tests else []
    for node, holds in islice(pending, _MOST_PARTS):
        operator = field(node, "operator").type
        if node.id in walk.type_tests:
            if holds:
                walk.narrow_to(*walk.type_tests[node.id])
        elif node.type == "parenthesized_expression" or operator == "!":
            pending += [(part, holds != (operator == "!")) for part in children(node)]
        elif operator == ("&&" if holds else "||"):
            pending += [(part, holds) for part in children(node)]
