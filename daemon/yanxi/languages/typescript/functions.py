"""The visitors for the functions, methods and signatures of TypeScript and JavaScript."""

import re
from functools import partial

from msgspec.structs import replace
from tree_sitter import Node

from yanxi.languages.typescript import import_lowering
from yanxi.languages.typescript.nodes import FUNCTION_VALUES
from yanxi.languages.typescript.patterns import lower_pattern
from yanxi.languages.typescript.script_lowering import (
    COMPONENT_INSTANCE,
    DECLARED_THIS,
    ScriptLowering,
    visits,
)
from yanxi.languages.typescript.script_type_syntax import (
    guard_result,
    instance_of,
    is_optional,
    lower_type_parameters,
)
from yanxi.syntax.bodies import LOOSE, RESULT, UNKNOWN
from yanxi.syntax.drafts import ItemDraft, ParameterDraft, if_evident
from yanxi.syntax.outlines import Definition
from yanxi.syntax.summaries import Term, Trait

_TYPES = ("function_type", "constructor_type")
_PREDICATES = ("type_predicate_annotation", "type_predicate")
_MODIFIERS: dict[str, Trait] = {
    "abstract": "abstract",
    "async": "async",
    "get": "property",
    "override_modifier": "override",
    "set": "setter",
    "static": "static",
    "static get": "static",
}
_OF_UNFOLLOWED = re.compile(r":\s*(?:readonly |Array<)?(?:any|unknown|number|boolean)(?:\[\]|>)")
"""An array of elements whose type is not followed."""
_PROPERTY_MARKS = ("accessibility_modifier", "override_modifier", "readonly")


@visits(
    """function_declaration generator_function_declaration function_expression generator_function
    arrow_function method_definition function_signature method_signature abstract_method_signature
    call_signature construct_signature function_type constructor_type"""
)
def _function(walk: ScriptLowering, node: Node) -> int:
    return lower_function(walk, node)


def lower_function(walk: ScriptLowering, node: Node, loads: Node | None = None) -> int:
    """`loads` is the path of the `import()` whose `then` this function is given to."""
    kind = node.type
    expected = walk.take_expected()
    shape = walk.shape(node)
    name = node.child_by_field_name("name")
    body = node.child_by_field_name("body")
    is_generator = _read_modifiers(walk, node, shape)
    if body is None and kind in ("function_signature", "method_signature"):
        shape.traits.append("overload")
    outer = walk.scope
    outer_state = walk.in_try, walk.in_condition, walk.is_static, walk.context, walk.allows_extra_keys
    local = None
    if name and name.type == "identifier" and kind not in FUNCTION_VALUES:
        # Overloads have no one type.
        is_alone = walk.text(name) not in outer.names and body is not None and outer.is_in_function
        declaration = walk.declare(walk.text(name), UNKNOWN)
        local = declaration if is_alone else None
    elif name and name.type == "computed_property_name":
        walk.value(name)

    scope = walk.enter_scope("function")
    scope.is_hoisted = kind.endswith("declaration")
    outer_branch = walk.enter_branch()
    walk.in_try = walk.in_condition = walk.allows_extra_keys = False
    walk.context = None
    if kind not in ("arrow_function", *_TYPES):
        is_method = kind not in FUNCTION_VALUES and outer.kind == "class"
        scope.owner = outer.owner if is_method else walk.owners.get(node.id, "")
        walk.is_static = "static" in shape.traits
        if outer.find(DECLARED_THIS):
            walk.declare(DECLARED_THIS, walk.root("self", scope.owner) if scope.owner else UNKNOWN)
    if name and kind in FUNCTION_VALUES:
        walk.assign(walk.text(name), UNKNOWN)
    shape.type_parameters = lower_type_parameters(walk, node.child_by_field_name("type_parameters"))
    shape.parameters = _lower_parameters(walk, node, expected, loads)
    declared = node.child_by_field_name("return_type") or node.child_by_field_name("type")
    if declared and declared.type in _PREDICATES:
        result = guard_result(walk, declared, shape.parameters[0].name if shape.parameters else "this")
    else:
        result = instance_of(walk, declared)
    scope.is_result_declared = declared is not None
    wanted = result if declared or is_generator else walk.step("expected", expected, RESULT)
    scope.result = walk.step("await", wanted) if "async" in shape.traits and not is_generator else wanted
    first_access = len(walk.accesses)
    if declared and body and expected != UNKNOWN:
        walk.add_conversion(result, walk.step("expected", expected, RESULT), name or node, LOOSE)
    if body and body.type == "statement_block":
        walk.visit_all(body.named_children)
    elif body:
        scope.returns.append(walk.returned_value(body))
    if not declared and walk.is_suppressed(node):
        # The compiler reports a result that does not fit on the function's first line.
        walk.excuse_conversions(first_access)
    walk.leave_branch(outer_branch)
    walk.scope = outer
    walk.in_try, walk.in_condition, walk.is_static, walk.context, walk.allows_extra_keys = outer_state

    is_inferred = declared is None and not is_generator
    shape.type = walk.either(scope.returns) if is_inferred else result
    if is_inferred:
        shape.refine_type = partial(_inferred_result, is_async="async" in shape.traits)
    if is_inferred and "async" in shape.traits:
        result = walk.root("literal", "Promise", shape.type)
    elif is_inferred:
        result = shape.type
    if "property" in shape.traits:
        return result
    if kind.endswith("declaration") and local is None:
        return UNKNOWN
    value = walk.root("literal", "function", result, *[parameter.type for parameter in shape.parameters])
    if shape.type_parameters:
        value = walk.step("erased", value)
    if local:
        local.declared = value
    return walk.step("type-of", value) if kind in _TYPES else value


def _inferred_result(term: Term | None, is_async: bool) -> Term | None:
    # `new` is evident by itself, and no other call is.
    evident = _evident_record(term) or if_evident(term, lambda callee: False) or _part_of_evident(term)
    return Term("literal", "Promise", arguments=(evident,)) if is_async else evident


def _part_of_evident(term: Term | None) -> Term | None:
    """A member or an element of an evident value, as in `return this.keys[index]`."""
    whole = term
    while whole is not None and whole.kind in ("member", "index", "part"):
        whole = whole.operand
    # The function may have narrowed it.
    return Term("partial", operand=term) if if_evident(whole, lambda callee: False) else None


def _evident_record(term: Term | None) -> Term | None:
    """An object literal, with the types of those of its fields that are evident."""
    record = term.operand if term and term.kind == "likely" else None
    if term is None or record is None or record.kind != "record":
        return None
    fields = [
        replace(field, operand=if_evident(field.operand, lambda callee: False))
        for field in filter(None, record.arguments)
    ]
    if not any(field.operand for field in fields):
        return None
    return replace(term, operand=replace(record, arguments=tuple(fields)))


def _read_modifiers(walk: ScriptLowering, node: Node, shape: ItemDraft) -> bool:
    """Gives whether the function is a generator."""
    is_generator = False
    for child in node.children:
        kind = child.type
        if kind in _MODIFIERS:
            shape.traits.append(_MODIFIERS[kind])
            if kind in ("set", "static get"):
                shape.traits.append("property")
        elif kind == "*":
            is_generator = True
        elif kind in ("comment", "decorator"):
            walk.value(child)
    if is_optional(walk, node):
        shape.traits.append("optional")
    return is_generator


def _lower_parameters(
    walk: ScriptLowering, function: Node, expected: int, loads: Node | None
) -> list[ParameterDraft]:
    only = function.child_by_field_name("parameter")
    listed = function.child_by_field_name("parameters")
    parameters: list[ParameterDraft] = []
    nodes = listed.named_children if listed else []
    if only:
        nodes = [only]
    for node in nodes:
        if node.is_extra:
            walk.value(node)
            continue
        pattern = node.child_by_field_name("pattern") or node
        if pattern.type == "this":
            walk.declare(DECLARED_THIS, instance_of(walk, node.child_by_field_name("type")))
            walk.scope.owner = ""
            continue
        parameter = _lower_parameter(walk, node, pattern, walk.step("expected", expected, len(parameters)))
        if loads and import_lowering.bind_loaded(walk, pattern, loads, walk.scope):
            loads = None
        else:
            value = (
                walk.root("literal", "Array", parameter.type) if parameter.kind == "rest" else parameter.type
            )
            lower_pattern(walk, pattern, value, partial(_bind_parameter, walk))
        parameters.append(parameter)
    if loads:
        import_lowering.add_loaded(walk, loads)
    return parameters


def _lower_parameter(walk: ScriptLowering, node: Node, pattern: Node, from_context: int) -> ParameterDraft:
    is_rest = pattern.type == "rest_pattern"
    name = walk.text(pattern).removeprefix("...") if pattern.type in ("identifier", "rest_pattern") else ""
    if pattern == node:
        optional = node.type == "assignment_pattern"
        return ParameterDraft(
            name, "rest" if is_rest else "positional", UNKNOWN if is_rest else from_context, optional
        )
    annotation = node.child_by_field_name("type")
    default = node.child_by_field_name("value")
    declared = instance_of(walk, annotation)
    default_value = walk.value_for(default, declared)
    # A pattern adds its own keys to the type of its default.
    inferred = default_value if default and name else from_context
    value = declared if annotation else inferred
    is_property = False
    if node.start_byte != pattern.start_byte:
        for child in node.children:
            is_property = is_property or child.type in _PROPERTY_MARKS
            if child.type == "decorator":
                walk.value(child)
    if is_property and walk.scope.owner and name:
        traits: list[Trait] = ["annotated"]
        if node.type == "optional_parameter":
            traits.append("optional")
        define_field(walk, pattern, value, *traits)
    if is_rest:
        is_followed = annotation is not None and not _OF_UNFOLLOWED.fullmatch(walk.text(annotation))
        return ParameterDraft(name, "rest", walk.step("element", declared) if is_followed else UNKNOWN)
    # An argument whose type allows `void` may be left out.
    may_be_void = (
        annotation is not None and b"void" in walk.source.slice(annotation).rpartition(b"=>")[2][:40]
    )
    is_callback = annotation is not None and b"=>" in walk.source.slice(annotation)
    optional = node.type == "optional_parameter" or default is not None or (may_be_void and not is_callback)
    return ParameterDraft(name, "positional", value, optional)


def _bind_parameter(walk: ScriptLowering, name: Node, value: int) -> None:
    local = (walk.declare if walk.is_typed else walk.assign)(walk.text(name), value)
    local.is_parameter = True


def define_field(walk: ScriptLowering, name: Node, value: int, *traits: Trait) -> None:
    """A field that a constructor's parameter declares, or that JavaScript sets on `this`."""
    if walk.scope.owner == COMPONENT_INSTANCE:
        # Otherwise an assignment that a rename has left behind would define the old name again.
        return
    qualified = f"{walk.scope.owner}.{walk.text(name)}"
    span = walk.source.span(name)
    walk.fields.append(Definition(qualified, "value", span, span.line, walk.text(name), is_inline=True))
    walk.draft(
        ItemDraft(qualified, "value", type=value, traits=[*traits, "static"] if walk.is_static else [*traits])
    )
