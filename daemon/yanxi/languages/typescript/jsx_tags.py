"""The visitors for JSX tags. A component's attributes are uses of the members of its props."""

from tree_sitter import Node

from yanxi.languages.typescript.script_lowering import ScriptLowering, visits
from yanxi.syntax.bodies import LOOSE, UNKNOWN, Access

_ATTRIBUTES_OF_EVERY_TAG = ("key", "ref", "css", "tw")
"""React takes the first two itself, and styling libraries add the others."""


@visits("jsx_opening_element jsx_self_closing_element")
def _tag(walk: ScriptLowering, node: Node) -> int:
    name = node.child_by_field_name("name")
    properties = UNKNOWN
    if _component_name(walk, node):
        first_access = len(walk.accesses)
        component = walk.value(name)
        if component >= first_access:
            walk.with_role(component, "call")
        properties = walk.step("expected", component) if walk.is_typed else UNKNOWN
    # If what is spread is `any`, the compiler checks none of the attributes.
    has_spread = any(child.type == "jsx_expression" for child in node.named_children)
    for child in node.named_children:
        if child.type == "jsx_attribute" and properties != UNKNOWN:
            _lower_attribute(walk, child, properties, LOOSE if has_spread else 0)
        elif child != name:
            walk.value(child)
    if name and properties != UNKNOWN:
        _require_properties(walk, node, name, properties)
    return UNKNOWN


@visits("jsx_closing_element")
def _closing_tag(walk: ScriptLowering, node: Node) -> int:
    first_access = len(walk.accesses)
    walk.value(_component_name(walk, node))
    for index in range(first_access, len(walk.accesses)):
        walk.with_role(index, "closing")
    return UNKNOWN


def _component_name(walk: ScriptLowering, tag: Node) -> Node | None:
    """None for a fragment, or for an element of HTML."""
    name = tag.child_by_field_name("name")
    is_component = name and (name.type == "member_expression" or not walk.text(name)[:1].islower())
    return name if is_component else None


def _require_properties(walk: ScriptLowering, tag: Node, name: Node, properties: int) -> None:
    attributes = tag.children_by_field_name("attribute")
    if any(attribute.type != "jsx_attribute" for attribute in attributes):
        return
    given = [walk.text(attribute.named_children[0]) for attribute in attributes]
    if tag.type == "jsx_opening_element":
        given.append("children")
    fields = [walk.add(Access("keyword", UNKNOWN, key)) for key in given]
    # `defaultProps` may give more, so a property that is left out is never proved missing.
    walk.add_conversion(walk.add(Access("record", arguments=tuple(fields))), properties, name, LOOSE)


def _lower_attribute(walk: ScriptLowering, attribute: Node, properties: int, number: int) -> None:
    key, *values = attribute.named_children
    name = walk.text(key)
    # The compiler checks no name with a hyphen.
    if name.isidentifier() and name not in _ATTRIBUTES_OF_EVERY_TAG:
        walk.accesses[walk.key(properties, key, number)].optional = walk.is_suppressed(attribute)
    walk.visit_all(values)
