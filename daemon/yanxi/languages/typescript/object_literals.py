"""The visitors for object and array literals, and what the expected type makes of their parts."""

from tree_sitter import Node

from yanxi.languages.typescript import script_literals
from yanxi.languages.typescript.nodes import field, key_node
from yanxi.languages.typescript.script_lowering import ScriptLowering, visits
from yanxi.syntax.bodies import COPY, LOOSE, UNKNOWN, Access
from yanxi.syntax.trees import children

_MOST_FIELDS = 60
_LONGEST_ARRAY = 8


@visits("object")
def _object(walk: ScriptLowering, node: Node) -> int:
    """The keys of a literal whose type is declared elsewhere are uses of that type's members."""
    expected = walk.take_expected()
    items = node.named_children
    fields = []
    # If what is spread is `any`, the compiler checks none of the keys.
    has_spread = any(item.type == "spread_element" for item in items)
    outer_allowance = walk.allows_extra_keys
    walk.allows_extra_keys = outer_allowance or has_spread
    for item in items:
        kind = item.type
        key = (
            key_node(item.child_by_field_name("key") or field(item, "name"))
            if kind != "spread_element"
            else None
        )
        if item.is_extra:
            walk.value(item)
        elif kind == "spread_element" and walk.is_typed and item.named_child_count == 1:
            fields.append(_lower_spread(walk, node, item, expected))
        elif key is None:
            walk.visit_all(item.named_children if kind != "method_definition" else (item,))
            fields.append(walk.root("spread"))
        else:
            member = walk.key(expected, key, LOOSE if walk.allows_extra_keys else 0)
            fields.append(walk.add(Access("keyword", _lower_field(walk, item, key, member), walk.text(key))))
    walk.allows_extra_keys = outer_allowance
    if not walk.scope.is_in_function:
        is_listed = all(walk.accesses[index].kind == "keyword" for index in fields)
        walk.shape(node).complete = is_listed and bool(fields) and children(node)[0].id in walk.owners
    if not walk.is_typed or len(fields) > _MOST_FIELDS:
        return UNKNOWN
    record = walk.add(Access("record", arguments=tuple(fields), number=COPY))
    # The compiler reports a wrong field in place of a missing one, so excusing the one excuses both.
    if not walk.is_suppressed_inside(node):
        # What is spread may have been narrowed to a type with more members.
        walk.add_conversion(record, expected, node, LOOSE if has_spread else 0)
    # Its variable may be passed on as a wider type, so more fields are allowed for.
    return walk.step("likely", record)


def _lower_spread(walk: ScriptLowering, literal: Node, item: Node, expected: int) -> int:
    """It is no conversion, since other fields may complete or replace its own. A rename follows it."""
    value = walk.value(item.named_children[0])
    if value == UNKNOWN:
        return walk.root("spread")
    wanted = () if expected == UNKNOWN else (expected,)
    walk.add(Access("spread", value, "", literal.start_byte, "value", wanted, width=1))
    # That access has a position and the expected type, which must not become a part of the literal's type.
    return walk.add(Access("spread", value))


def _lower_field(walk: ScriptLowering, item: Node, key: Node, expected: int) -> int:
    if item.type == "method_definition":
        walk.expected = expected
        return walk.value(item)
    node = item.child_by_field_name("value") or item
    if node.type == "object" and walk.text(key) == "error":
        walk.error_codes += script_literals.error_codes(walk.source, node)
    if item.named_child_count > 2:
        walk.visit_all(item.named_children[1:-1])
    value = walk.value_for(node, expected)
    if not walk.scope.is_in_function and walk.owners.get(item.id):
        walk.shape(item).type = value
    return value


@visits("array")
def _array(walk: ScriptLowering, node: Node) -> int:
    element = walk.step("element", walk.take_expected())
    values = [_lower_element(walk, item, element) for item in node.named_children]
    is_short = 0 < len(values) <= _LONGEST_ARRAY
    return walk.root("literal", "Array", walk.step("likely", walk.either(values)) if is_short else UNKNOWN)


def _lower_element(walk: ScriptLowering, item: Node, expected: int) -> int:
    if item.type == "spread_element":
        return walk.step("element", walk.inner_value(item))
    return walk.value_for(item, expected)
