"""The visitors for the statements of TypeScript and JavaScript, and the walk over a file's top level."""

from functools import partial

from tree_sitter import Node

from yanxi.languages.typescript import (  # noqa: F401  (each registers visitors)
    import_lowering,
    jsx_tags,
    object_literals,
    script_expressions,
    type_declarations,
)
from yanxi.languages.typescript.conditions import assume, lower_condition
from yanxi.languages.typescript.nodes import CLASS_DECLARATIONS, FUNCTION_VALUES, field
from yanxi.languages.typescript.patterns import lower_pattern
from yanxi.languages.typescript.script_lowering import ScriptLowering, visits
from yanxi.languages.typescript.script_type_syntax import instance_of
from yanxi.syntax.bodies import AS_EITHER, UNKNOWN, LineRanges
from yanxi.syntax.scopes import Scope
from yanxi.syntax.trees import children

_FUNCTIONS = ("function_declaration", "generator_function_declaration")
_JUMPS = ("return_statement", "throw_statement", "continue_statement", "break_statement")


def lower_top_level(walk: ScriptLowering, statement: Node) -> None:
    """A statement that declares one function makes a body of its own, and so does each method of a class."""
    declaration = field(statement, "declaration")
    if declaration.type in CLASS_DECLARATIONS:
        walk.context = _class_context(statement, field(declaration, "body"))
        walk.value(statement)
    elif _declares_a_function(declaration):
        walk.end_body()
        walk.value(statement)
        walk.end_body(statement, ())
    else:
        walk.value(statement)


def _class_context(statement: Node, body: Node) -> LineRanges:
    closing_line = body.end_point[0] + 1
    return (statement.start_point[0] + 1, body.start_point[0] + 1), (closing_line, closing_line)


def _declares_a_function(declaration: Node) -> bool:
    if declaration.type != "lexical_declaration" or declaration.named_child_count != 1:
        return declaration.type in _FUNCTIONS
    return field(declaration.named_children[0], "value").type in FUNCTION_VALUES


@visits("expression_statement")
def _expression_statement(walk: ScriptLowering, node: Node) -> int:
    for child in node.named_children:
        # A call that stands alone may be an assertion of a type.
        walk.may_assert = (
            child.type == "call_expression" and b"ssert" in walk.source.slice(child.named_children[0])[:60]
        )
        value = walk.value(child)
        if child.type == "call_expression":
            walk.drop_result(value)
    walk.may_assert = False
    return UNKNOWN


@visits("lexical_declaration variable_declaration")
def _variables(walk: ScriptLowering, node: Node) -> int:
    home = walk.scope.function if node.type == "variable_declaration" else walk.scope
    is_constant = walk.source.bytes.startswith(b"const", node.start_byte)
    for declarator in node.named_children:
        if declarator.type != "variable_declarator":
            walk.value(declarator)
            continue
        pattern = declarator.named_children[0]
        annotation = declarator.child_by_field_name("type")
        initial = declarator.child_by_field_name("value")
        if initial and import_lowering.bind_declared(walk, pattern, initial, home):
            walk.value(annotation)
            continue
        walk.visit_all([child for child in declarator.named_children if child.is_extra])
        declared = instance_of(walk, annotation)
        value = walk.value_for(initial, declared) if initial else walk.root("null")
        is_fixed = annotation is not None or is_constant
        bind = partial(_bind_variable, walk, home, is_fixed, annotation is not None)
        lower_pattern(walk, pattern, declared if annotation else value, bind)
    return UNKNOWN


def _bind_variable(
    walk: ScriptLowering, home: Scope, is_fixed: bool, is_annotated: bool, name: Node, value: int
) -> None:
    (walk.declare if is_fixed else walk.assign)(walk.text(name), value, home)
    if not home.is_in_function:
        shape = walk.shape(name)
        shape.type = value if is_fixed else walk.step("likely", value)
        if is_annotated:
            shape.traits.append("annotated")


@visits("statement_block switch_body switch_case switch_default else_clause class_static_block")
def _block(walk: ScriptLowering, node: Node) -> int:
    # The cases of a `switch` share one scope.
    has_scope = node.type in ("statement_block", "switch_body")
    outer_scope = walk.scope
    outer_branch = walk.enter_branch()
    if has_scope:
        walk.enter_scope("block")
    walk.visit_all(node.named_children)
    walk.scope = outer_scope
    walk.leave_branch(outer_branch)
    return UNKNOWN


@visits("if_statement while_statement do_statement for_statement")
def _conditional(walk: ScriptLowering, node: Node) -> int:
    condition = node.child_by_field_name("condition")
    walk.enter_scope("block")
    outer = walk.enter_branch(is_loop=node.type != "if_statement")
    for child in node.named_children:
        if child == condition:
            lower_condition(walk, child)
        else:
            inner = walk.enter_branch()
            if condition and node.type in ("if_statement", "while_statement"):
                assume(walk, condition, child.type != "else_clause")
            walk.value(child)
            walk.leave_branch(inner)
    walk.leave_branch(outer)
    walk.leave_scope()
    if condition and walk.type_tests and _always_leaves(node.child_by_field_name("consequence")):
        assume(walk, condition, False)
    return UNKNOWN


def _always_leaves(statement: Node | None) -> bool:
    """Whether a statement, or the last one of a block, is a jump."""
    if statement is not None and statement.type == "statement_block":
        statement = next(reversed(children(statement)), None)
    return statement is not None and statement.type in _JUMPS


@visits("switch_statement")
def _switch(walk: ScriptLowering, node: Node) -> int:
    subject, *rest = node.named_children
    lower_condition(walk, subject)
    walk.visit_all(rest)
    return UNKNOWN


@visits("for_in_statement")
def _for_each(walk: ScriptLowering, node: Node) -> int:
    pattern = node.child_by_field_name("left")
    collection = node.child_by_field_name("right")
    keyword = node.child_by_field_name("kind")
    value = walk.value(collection)
    element = walk.step("element", value) if field(node, "operator").type == "of" else UNKNOWN
    home = walk.scope.function if keyword and keyword.type == "var" else None
    walk.enter_scope("block")
    outer = walk.enter_branch(is_loop=True)
    if pattern and keyword:
        lower_pattern(walk, pattern, element, lambda name, part: walk.assign(walk.text(name), part, home))
    elif pattern:
        walk.value(pattern)
        walk.reassign(walk.text(pattern), element)
    walk.visit_all([child for child in node.named_children if child != pattern and child != collection])
    walk.leave_branch(outer)
    walk.leave_scope()
    return UNKNOWN


@visits("try_statement")
def _try(walk: ScriptLowering, node: Node) -> int:
    body, *rest = node.named_children
    outer = walk.in_try
    walk.in_try = outer or node.child_by_field_name("handler") is not None
    walk.value(body)
    walk.in_try = outer
    walk.visit_all(rest)
    return UNKNOWN


@visits("catch_clause")
def _catch(walk: ScriptLowering, node: Node) -> int:
    pattern = node.child_by_field_name("parameter")
    walk.enter_scope("block")
    if pattern:
        lower_pattern(walk, pattern, UNKNOWN, lambda name, value: walk.declare(walk.text(name), UNKNOWN))
    walk.visit_all([child for child in node.named_children if child != pattern])
    walk.leave_scope()
    return UNKNOWN


@visits("return_statement")
def _return(walk: ScriptLowering, node: Node) -> int:
    function = walk.scope.function
    for child in node.named_children:
        value = walk.returned_value(child)
        if not child.is_extra:
            function.returns.append(value)
    return UNKNOWN


@visits("import_statement export_statement")
def _import_or_export(walk: ScriptLowering, node: Node) -> int:
    if node.type == "import_statement" or node.child_by_field_name("source"):
        import_lowering.lower_statement(walk, node)
        walk.comments += _comments_in(node)
        return UNKNOWN
    exported = node.child_by_field_name("value")
    for child in node.named_children:
        value = _lower_in_either_meaning(walk, child)
        if child == exported and child.id not in walk.shapes:
            walk.shape(child).type = value
    return UNKNOWN


@visits("export_specifier")
def _exported_name(walk: ScriptLowering, node: Node) -> int:
    _lower_in_either_meaning(walk, node.named_children[0])
    return UNKNOWN


def _lower_in_either_meaning(walk: ScriptLowering, node: Node) -> int:
    """A name that is exported or aliased may be that of a type."""
    first_access = len(walk.accesses)
    value = walk.value(node)
    if value >= first_access and walk.accesses[value].role == "read":
        walk.accesses[value].number = AS_EITHER
    return value


@visits("import_alias")
def _alias(walk: ScriptLowering, node: Node) -> int:
    name, *rest = children(node)
    walk.declare(walk.text(name), UNKNOWN)
    for original in rest:
        _lower_in_either_meaning(walk, original)
    return UNKNOWN


def _comments_in(node: Node) -> list[Node]:
    if node.start_point[0] == node.end_point[0]:
        return [child for child in node.named_children[-1:] if child.type == "comment"]
    comments = []
    for child in node.named_children:
        comments += [child] if child.is_extra else _comments_in(child)
    return comments
