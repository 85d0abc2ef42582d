"""Lowers the patterns that declare or assign variables."""

from collections.abc import Callable

from tree_sitter import Node

from yanxi.languages.typescript.nodes import field
from yanxi.languages.typescript.script_lowering import ScriptLowering
from yanxi.syntax.bodies import UNKNOWN

Bind = Callable[[Node, int], object]
"""Gives a value to the variable that a node names."""

_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_WITH_A_DEFAULT = ("assignment_pattern", "object_assignment_pattern")


def lower_pattern(walk: ScriptLowering, pattern: Node, value: int, bind: Bind) -> None:
    kind = pattern.type
    if kind in _NAMES:
        bind(pattern, value)
    elif kind in _WITH_A_DEFAULT:
        walk.visit_all(pattern.named_children[1:])
        lower_pattern(walk, pattern.named_children[0], value, bind)
    elif kind == "object_pattern":
        for item in pattern.named_children:
            lower_pattern(walk, *_property(walk, item, value), bind)
    elif kind == "array_pattern":
        position = 0
        for item in pattern.children:
            if item.type == ",":
                position += 1
            elif item.is_named:
                part = UNKNOWN if item.type == "rest_pattern" else walk.step("part", value, position)
                lower_pattern(walk, item, part, bind)
    elif kind == "rest_pattern":
        for item in pattern.named_children:
            lower_pattern(walk, item, value, bind)
    else:
        first_access = len(walk.accesses)
        target = walk.value(pattern)
        if target >= first_access:
            walk.with_role(target, "write")


def _property(walk: ScriptLowering, item: Node, owner: int) -> tuple[Node, int]:
    """The pattern that one item of an object pattern binds, and its value."""
    target = field(item, "value") if item.type == "pair_pattern" else item
    has_default = target.type in _WITH_A_DEFAULT
    key = item.child_by_field_name("key") or (field(item, "left") if has_default else item)
    if key.type in ("property_identifier", "shorthand_property_identifier_pattern"):
        # The variable may be tested in the field's place.
        member = walk.member(owner, key, "read", optional=has_default and not walk.is_typed)
        walk.note_tested_field(owner, walk.text(key))
        return target, member
    if key.type == "computed_property_name":
        walk.value(key)
    return target, UNKNOWN
