"""The visitors for classes, interfaces, type aliases, enums and namespaces."""

from tree_sitter import Node

from yanxi.languages.typescript import import_lowering
from yanxi.languages.typescript.nodes import FUNCTION_VALUES, chain, field, string_content
from yanxi.languages.typescript.script_lowering import TYPE_PREFIX, ScriptLowering, visits
from yanxi.languages.typescript.script_type_syntax import (
    copied_type,
    instance_of,
    is_optional,
    lower_type_parameters,
    signature_value,
    with_type_arguments,
)
from yanxi.syntax.bodies import DECLARATION, UNKNOWN
from yanxi.syntax.drafts import ItemDraft
from yanxi.syntax.trees import children

_NAMED_MEMBERS = frozenset(
    """method_definition method_signature abstract_method_signature public_field_definition field_definition
    property_signature class_static_block decorator comment""".split()
)
_FIELDS = ("public_field_definition", "field_definition")


@visits("class class_declaration abstract_class_declaration interface_declaration")
def _class(walk: ScriptLowering, node: Node) -> int:
    shape = walk.shape(node)
    name = node.child_by_field_name("name")
    body = node.child_by_field_name("body")
    outer = walk.scope
    walk.enter_scope("block")
    if name:
        home = walk.scope if node.type == "class" else outer
        walk.declare(TYPE_PREFIX + walk.text(name), UNKNOWN, home)
        if node.type != "interface_declaration":
            walk.declare(walk.text(name), UNKNOWN, home)
    if node.type == "abstract_class_declaration":
        shape.traits.append("abstract")
    for child in node.named_children:
        if child.type == "type_parameters":
            shape.type_parameters = lower_type_parameters(walk, child)
        elif child.type in ("class_heritage", "extends_type_clause"):
            _lower_heritage(walk, child, shape)
        elif child != name and child != body:
            walk.value(child)
    members = body.named_children if body else []
    shape.complete = has_only_named_members(members)
    owner = walk.owners.get(node.id, "")
    if owner and name and walk.is_typed and node.type != "interface_declaration":
        for required in (*shape.interfaces, *shape.bases):
            wanted = walk.step("instance", required)
            walk.add_conversion(walk.root("self", owner), wanted, name, DECLARATION)
    walk.enter_scope("class").owner = owner
    if node.type == "interface_declaration":
        _lower_signatures(walk, members, shape)
    else:
        _lower_members(walk, members)
    walk.scope = outer
    return UNKNOWN


def has_only_named_members(members: list[Node]) -> bool:
    """An index signature, a call signature or a computed name gives a type members that it does not list."""
    return all(member.type in _NAMED_MEMBERS and not _has_computed_name(member) for member in members)


def _has_computed_name(member: Node) -> bool:
    """A built-in symbol, as in `[Symbol.iterator]`, is no name that could follow a dot."""
    name = member.child_by_field_name("name")
    if name is None or name.type != "computed_property_name":
        return False
    return not (name.text or b"").startswith(b"[Symbol.")


def _lower_members(walk: ScriptLowering, members: list[Node]) -> None:
    context = walk.context
    walk.context = None
    outer_static = walk.is_static
    for member in members:
        value = member.child_by_field_name("value") if member.type in _FIELDS else None
        is_function = member.type == "method_definition" or (
            value is not None and value.type in FUNCTION_VALUES
        )
        has_own_body = is_function and context is not None
        walk.is_static = member.type == "class_static_block"
        if has_own_body:
            walk.end_body()
        walk.value(member)
        if has_own_body:
            walk.end_body(member, context)
    walk.is_static = outer_static


def _lower_signatures(walk: ScriptLowering, members: list[Node], shape: ItemDraft) -> None:
    """The members of an interface, or of an object type that has a name."""
    signature = signature_value([(member, walk.value(member)) for member in members])
    if signature != UNKNOWN:
        shape.type = walk.step("type-of", signature)
        shape.traits.append("signature")


def _lower_heritage(walk: ScriptLowering, clause: Node, shape: ItemDraft) -> None:
    values: list[int] = []
    for child in clause.named_children:
        if child.type in ("extends_clause", "implements_clause"):
            _lower_heritage(walk, child, shape)
        elif child.type == "type_arguments" and values:
            values[-1] = with_type_arguments(walk, values[-1], child)
        elif child.is_extra:
            walk.value(child)
        else:
            values.append(walk.mark_base(walk.value(child)))
    if clause.type == "implements_clause":
        shape.interfaces = [*shape.interfaces, *values]
    else:
        shape.bases = [*shape.bases, *values]


@visits("public_field_definition field_definition")
def _field(walk: ScriptLowering, node: Node) -> int:
    shape = walk.shape(node)
    annotation = node.child_by_field_name("type")
    initial = node.child_by_field_name("value")
    for child in node.children:
        if child.type in ("static", "abstract"):
            shape.traits.append("static" if child.type == "static" else "abstract")
        elif child.type == "override_modifier":
            shape.traits.append("override")
        elif child.type in ("decorator", "comment", "computed_property_name"):
            walk.value(child)
    walk.is_static = "static" in shape.traits
    declared = instance_of(walk, annotation)
    value = walk.value_for(initial, declared)
    shape.type = declared if annotation else value
    if annotation:
        shape.traits.append("annotated")
    if is_optional(walk, node):
        shape.traits.append("optional")
    return UNKNOWN


@visits("type_alias_declaration")
def _type_alias(walk: ScriptLowering, node: Node) -> int:
    shape = walk.shape(node)
    name = walk.text(field(node, "name"))
    definition = node.child_by_field_name("value")
    local = walk.declare(TYPE_PREFIX + name, UNKNOWN)
    walk.enter_scope("block")
    shape.type_parameters = lower_type_parameters(walk, node.child_by_field_name("type_parameters"))
    has_own_members = definition and definition.type == "object_type" and not copied_type(walk, definition)
    if definition and has_own_members and not walk.scope.is_in_function:
        shape.complete = has_only_named_members(definition.named_children)
        _lower_signatures(walk, definition.named_children, shape)
    else:
        shape.type = walk.value(definition)
        shape.traits.append("alias")
    walk.leave_scope()
    if walk.scope.is_in_function and not shape.type_parameters:
        local.declared = shape.type
    return UNKNOWN


@visits("enum_declaration")
def _enum(walk: ScriptLowering, node: Node) -> int:
    shape = walk.shape(node)
    shape.complete = True
    shape.traits.append("enum")
    name = walk.text(field(node, "name"))
    walk.declare(name, UNKNOWN)
    walk.declare(TYPE_PREFIX + name, UNKNOWN)
    walk.enter_scope("block")
    body = field(node, "body")
    for member in children(body):
        walk.declare(walk.text(field(member, "name")), UNKNOWN)
    if body != node:
        walk.visit_all(body.named_children)
    walk.leave_scope()
    return UNKNOWN


@visits("module internal_module")
def _namespace(walk: ScriptLowering, node: Node) -> int:
    name, *bodies = node.named_children
    first_name = walk.text(chain(name)[0])
    walk.declare(first_name, UNKNOWN)
    walk.declare(TYPE_PREFIX + first_name, UNKNOWN)
    if content := string_content(name):
        _augment(walk, content, bodies[-1] if bodies else None)
    for body in bodies:
        scope = walk.enter_scope("block")
        # `var` declares in the namespace.
        scope.function = scope
        walk.visit_all(body.named_children)
        walk.leave_scope()
    return UNKNOWN


def _augment(walk: ScriptLowering, path: Node, body: Node | None) -> None:
    """`declare module "./a"` adds names to a file, as writing to a name that it lacks does."""
    unit = import_lowering.add_augmented(walk, path)
    for statement in children(body):
        is_wrapped = statement.type == "expression_statement"
        declared = statement.named_children[0] if is_wrapped else field(statement, "declaration")
        is_variable = declared.type.startswith(("lexical", "variable"))
        for holder in children(declared) if is_variable else [declared]:
            added = holder.child_by_field_name("name")
            if added and not added.named_child_count:
                walk.member(unit, added, "write")
