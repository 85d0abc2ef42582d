"""The visitors for conditions and binary operators."""

from tree_sitter import Node

from yanxi.languages.typescript.nodes import field, unwrapped
from yanxi.languages.typescript.script_lowering import ScriptLowering, visits
from yanxi.syntax.bodies import UNKNOWN

_ARITHMETIC = frozenset("+ - * / % ** < > <= >=".split())


@visits("binary_expression")
def _binary(walk: ScriptLowering, node: Node) -> int:
    expected = walk.take_expected()
    operator = field(node, "operator").type
    parts = node.named_children
    if operator in ("instanceof", "in"):
        walk.narrow(unwrapped(parts[0 if operator == "instanceof" else -1]))
    if operator not in ("||", "??", "&&"):
        for part in parts:
            value = walk.value(part)
            if operator in _ARITHMETIC:
                walk.use_as_operand(value)
        return UNKNOWN
    outer_branch = walk.enter_branch()
    outer_condition = walk.in_condition
    walk.in_condition = True
    values = []
    for part in parts:
        walk.in_condition = outer_condition or part != parts[-1]
        values.append(walk.branch_value_for(part, expected if part == parts[-1] else UNKNOWN))
    walk.in_condition = outer_condition
    walk.leave_branch(outer_branch)
    return UNKNOWN if operator == "&&" or outer_condition else walk.either(values)


@visits("ternary_expression")
def _ternary(walk: ScriptLowering, node: Node) -> int:
    expected = walk.take_expected()
    condition, *options = node.named_children
    lower_condition(walk, condition)
    outer = walk.enter_branch()
    values = [(option, walk.branch_value_for(option, expected)) for option in options]
    walk.leave_branch(outer)
    return walk.either([value for option, value in values if not option.is_extra])


def lower_condition(walk: ScriptLowering, condition: Node | None) -> None:
    """A function that is called in a condition may be a type guard."""
    outer = walk.in_condition
    walk.in_condition = True
    walk.use_as_operand(walk.value(condition))
    walk.in_condition = outer
