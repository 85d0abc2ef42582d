"""The visitors for TypeScript's type expressions, such as annotations and type arguments."""

import re

from tree_sitter import Node

from yanxi.languages.typescript import import_lowering
from yanxi.languages.typescript.nodes import field, key_node, string_content
from yanxi.languages.typescript.script_lowering import TYPE_PREFIX, ScriptLowering, visits
from yanxi.syntax.bodies import AS_TYPE, GUARD, RESULT, SUBSCRIPT, UNKNOWN, VOID, Access, AccessKind
from yanxi.syntax.trees import children

_TRANSPARENT = ("Readonly", "NonNullable", "NoInfer", "Required")
"""These have the members of their argument."""
_SUBSETS = ("Partial", "Omit", "Pick")
"""These have some of the members of their first argument."""
_DERIVED: dict[str, tuple[AccessKind, int]] = {"ReturnType": ("expected", RESULT), "Awaited": ("await", 0)}
"""The step that gives each of these from a value of its argument's type."""
_NULLS = ("null", "undefined", "void", "never")
_PRIMITIVES = {
    "string": "String",
    "number": "Number",
    **dict.fromkeys(("boolean", "true", "false"), "Boolean"),
}
_COPY = re.compile(
    rb"\{\s*(?:[+-]?readonly\s+)?\[(?P<key>\w+) in keyof (?P<original>\w+)\][+-]?\??:"
    rb"\s*(?P=original)\[(?P=key)\](?: \| (?:undefined|null))*[;,]?\s*\}"
)
_QUESTION_MARK = re.compile(rb"\s*\?")

visits.ignore("accessibility_modifier override_modifier existential_type")


def instance_of(walk: ScriptLowering, annotation: Node | None) -> int:
    """A value of the type that an annotation names."""
    return walk.step("instance", walk.value(annotation))


def with_type_arguments(walk: ScriptLowering, generic: int, type_arguments: Node) -> int:
    arguments = [(child, walk.value(child)) for child in type_arguments.named_children]
    values = tuple([value for child, value in arguments if not child.is_extra])
    return walk.add(Access("index", generic, arguments=values)) if generic != UNKNOWN else UNKNOWN


def lower_type_parameters(walk: ScriptLowering, node: Node | None) -> list[str]:
    """Binds them in the current scope. A constraint may name any of them."""
    if node is None:
        return []
    parameters = children(node)
    names = [walk.text(field(parameter, "name")) for parameter in parameters]
    for name in names:
        walk.declare(TYPE_PREFIX + name, UNKNOWN)
    for name, parameter in zip(names, parameters, strict=True):
        bound = walk.value(parameter.child_by_field_name("constraint"))
        walk.value(parameter.child_by_field_name("value"))
        walk.declare_type_parameter(TYPE_PREFIX + name, name, bound)
    return names


@visits("type_identifier")
def _type_name(walk: ScriptLowering, node: Node) -> int:
    if walk.source.bytes[node.end_byte - 1] == ord(")"):
        return import_lowering.lower_masked_type(walk, node)
    return walk.name(node, "read", TYPE_PREFIX)


@visits("nested_type_identifier")
def _qualified_type(walk: ScriptLowering, node: Node) -> int:
    parts = node.named_children
    first = parts[0]
    members = [parts[-1]]
    while first.type in ("nested_identifier", "member_expression"):
        members.append(first.named_children[-1])
        first = first.named_children[0]
    if walk.source.bytes[first.end_byte - 1] == ord(")"):
        return import_lowering.lower_masked_type(walk, first)
    value = walk.name(first, "read", TYPE_PREFIX)
    for member in reversed(members):
        value = walk.member(value, member)
        walk.accesses[value].number = AS_TYPE
    return value


@visits(
    """type_annotation opting_type_annotation parenthesized_type readonly_type optional_type constraint
    default_type"""
)
def _wrapped(walk: ScriptLowering, node: Node) -> int:
    return walk.inner_value(node)


@visits("predefined_type literal_type")
def _predefined(walk: ScriptLowering, node: Node) -> int:
    name = walk.text(node)
    if name in _NULLS:
        return walk.root("null", VOID if name == VOID else "")
    return walk.root("builtin-type", "String") if name == "string" else UNKNOWN


@visits("this_type")
def _this_type(walk: ScriptLowering, node: Node) -> int:
    return walk.root("own-class", walk.scope.owner) if walk.scope.owner else UNKNOWN


@visits("generic_type")
def _generic(walk: ScriptLowering, node: Node) -> int:
    head, *_, type_arguments = node.named_children
    generic = walk.value(head)
    if type_arguments.named_child_count == 1 and walk.text(head) in _TRANSPARENT:
        return walk.value(type_arguments.named_children[0])
    if type_arguments.named_child_count == 1 and walk.text(head) in _DERIVED:
        kind, number = _DERIVED[walk.text(head)]
        return walk.step(
            "type-of", walk.step(kind, instance_of(walk, type_arguments.named_children[0]), number)
        )
    if type_arguments.named_child_count and walk.text(head) in _SUBSETS:
        whole, *keys = type_arguments.named_children
        value = walk.value(whole)
        _lower_keys(walk, walk.step("instance", value) if keys else UNKNOWN, keys)
        return walk.step("partial", value)
    return with_type_arguments(walk, generic, type_arguments)


@visits("array_type")
def _array(walk: ScriptLowering, node: Node) -> int:
    return walk.root("builtin-type", "Array", walk.inner_value(node))


@visits("lookup_type")
def _lookup(walk: ScriptLowering, node: Node) -> int:
    """`Order["total"]` names a member."""
    owner, *rest = node.named_children
    instance = instance_of(walk, owner)
    return walk.step("type-of", walk.either(_lower_keys(walk, instance, rest)))


def _lower_keys(walk: ScriptLowering, instance: int, nodes: list[Node]) -> list[int]:
    """The members that a string, or a union of strings, names."""
    members = []
    for node in nodes:
        if node.type == "union_type":
            members += _lower_keys(walk, instance, node.named_children)
        elif node.type == "literal_type" and (key := string_content(node.named_child(0))):
            members.append(walk.key(instance, key, SUBSCRIPT))
        else:
            walk.value(node)
            members.append(UNKNOWN)
    return members


@visits("tuple_type")
def _tuple(walk: ScriptLowering, node: Node) -> int:
    parts = []
    is_fixed = True
    for part in node.named_children:
        is_named = part.type in ("required_parameter", "optional_parameter")
        parts.append(walk.value(part.named_children[-1] if is_named else part))
        is_fixed = (
            is_fixed and not part.is_extra and not walk.source.bytes.startswith(b"...", part.start_byte)
        )
    return walk.root("builtin-type", "tuple", *parts) if is_fixed else UNKNOWN


@visits("union_type")
def _union(walk: ScriptLowering, node: Node) -> int:
    """A primitive among the options leaves the others to be followed, as in `number | Options`."""
    options = _options(walk, node)
    if all(isinstance(option, str) for option in options):
        return walk.root("builtin-type", "String") if set(options) == {"String"} else UNKNOWN
    values = [walk.root("builtin-type", option) if isinstance(option, str) else option for option in options]
    return walk.either(list(dict.fromkeys(values)))


def _options(walk: ScriptLowering, union: Node) -> list[int | str]:
    """The access of each option, or the name of the built-in class of one that is primitive."""
    options: list[int | str] = []
    pending = [union]
    while pending:
        node = pending.pop()
        word = node.children[0].type if node.type in ("predefined_type", "literal_type") else ""
        if node.type == "union_type":
            pending += reversed(node.named_children)
        elif word in _PRIMITIVES:
            options.append(_PRIMITIVES[word])
        elif node.is_extra:
            walk.value(node)
        else:
            options.append(walk.value(node))
    return options


@visits("intersection_type")
def _intersection(walk: ScriptLowering, node: Node) -> int:
    parts = [walk.add(Access("spread", walk.step("instance", value))) for value in _values(walk, node)]
    return walk.step("type-of", walk.add(Access("record", arguments=tuple(parts))))


@visits("type_query")
def _type_query(walk: ScriptLowering, node: Node) -> int:
    return walk.step("type-of", walk.inner_value(node))


@visits("object_type")
def _object_type(walk: ScriptLowering, node: Node) -> int:
    if original := copied_type(walk, node):
        return walk.step("partial", walk.value(original))
    fields = []
    signatures = []
    for member in node.named_children:
        value = walk.value(member)
        name = key_node(member.child_by_field_name("name"))
        if member.type in ("property_signature", "method_signature") and name:
            fields.append(walk.add(Access("keyword", value, walk.text(name))))
        elif not member.is_extra:
            signatures.append((member, value))
    if signatures:
        fields.append(walk.add(Access("spread", signature_value(signatures))))
    return walk.step("type-of", walk.add(Access("record", arguments=tuple(fields))))


def copied_type(walk: ScriptLowering, object_type: Node) -> Node | None:
    """The `T` of `{ -readonly [K in keyof T]: T[K] }`, which changes only the modifiers of its members."""
    copy = _COPY.fullmatch(walk.source.bytes, object_type.start_byte, object_type.end_byte)
    return object_type.named_descendant_for_byte_range(*copy.span("original")) if copy else None


def signature_value(members: list[tuple[Node, int]]) -> int:
    """What a type is besides its named members: a function by its one call signature, or else a table."""
    if any(member.type == "construct_signature" for member, _ in members):
        return UNKNOWN
    for kind in ("call_signature", "index_signature"):
        values = [value for member, value in members if member.type == kind]
        if values:
            return values[0] if len(values) == 1 else UNKNOWN
    return UNKNOWN


@visits("property_signature")
def _property(walk: ScriptLowering, node: Node) -> int:
    shape = walk.shape(node)
    for child in node.named_children:
        if child.type == "type_annotation":
            shape.type = instance_of(walk, child)
        else:
            walk.value(child)
    shape.traits.append("annotated")
    if is_optional(walk, node):
        shape.traits.append("optional")
    return shape.type


def is_optional(walk: ScriptLowering, member: Node) -> bool:
    name = member.child_by_field_name("name")
    return name is not None and _QUESTION_MARK.match(walk.source.bytes, name.end_byte) is not None


@visits("conditional_type")
def _conditional_type(walk: ScriptLowering, node: Node) -> int:
    walk.enter_scope("block")
    walk.visit_all(node.named_children)
    walk.leave_scope()
    return UNKNOWN


@visits("index_signature")
def _index_signature(walk: ScriptLowering, node: Node) -> int:
    """`[key: string]: Item` and `[Key in Kind]: Item` both give what `Record<string, Item>` does."""
    name = node.child_by_field_name("name")
    annotation = node.child_by_field_name("type")
    walk.enter_scope("block")
    walk.visit_all([child for child in node.named_children if child not in (name, annotation)])
    element = instance_of(walk, annotation)
    walk.leave_scope()
    # A type that is mapped over the keys of another may be an array, or have other members.
    is_table = element != UNKNOWN and b"keyof" not in walk.source.slice(node).partition(b"]")[0]
    return walk.root("literal", "Record", UNKNOWN, element) if is_table else UNKNOWN


@visits("mapped_type_clause infer_type")
def _type_variable(walk: ScriptLowering, node: Node) -> int:
    name, *rest = node.named_children
    walk.declare(TYPE_PREFIX + walk.text(name), UNKNOWN)
    walk.visit_all(rest)
    return UNKNOWN


@visits("type_predicate asserts")
def _predicate(walk: ScriptLowering, node: Node) -> int:
    """It names a parameter, and is lowered before the parameters are bound."""
    walk.visit_all([child for child in node.named_children if child.type != "identifier"])
    return UNKNOWN


def guard_result(walk: ScriptLowering, annotation: Node, followed: str) -> int:
    """The result of a function that is declared with `value is Item`, if it tests the value `followed`."""
    predicate = children(annotation)[0] if annotation.type == "type_predicate_annotation" else annotation
    subject, *rest = predicate.named_children
    walk.visit_all(rest[:-1])
    tested = instance_of(walk, rest[-1] if rest else None)
    is_followed = tested != UNKNOWN and walk.text(subject) == followed
    return walk.root("literal", GUARD, tested) if is_followed else UNKNOWN


def _values(walk: ScriptLowering, node: Node) -> list[int]:
    values = [(child, walk.value(child)) for child in node.named_children]
    return [value for child, value in values if not child.is_extra]
