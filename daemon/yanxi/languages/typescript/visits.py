"""What the walk does at each kind of node. At any other kind, it goes on to the children."""

from collections.abc import Callable

from tree_sitter import Node

from yanxi.languages.typescript.imports import is_in_type
from yanxi.languages.typescript.nodes import (
    FUNCTION_VALUES,
    chain,
    destructured,
    field,
    items,
    string_content,
    unwrapped,
)
from yanxi.languages.typescript.scopes import TYPE_PREFIX, Scope
from yanxi.languages.typescript.walker import Rest, Visit, Walker

VISITS: dict[str, Visit | None] = dict.fromkeys(
    """string number regex true false null undefined predefined_type literal_type property_identifier jsx_text
    jsx_closing_element string_fragment this accessibility_modifier
    shorthand_property_identifier_pattern""".split()
)
"""None stands for a node with no names in it."""


def _visits(kinds: str) -> Callable[[Visit], Visit]:
    def register(visit: Visit) -> Visit:
        VISITS.update(dict.fromkeys(kinds.split(), visit))
        return visit

    return register


@_visits("identifier shorthand_property_identifier")
def _name(walker: Walker, node: Node, scope: Scope) -> Rest:
    walker.uses.append(([node], scope, "read", False))
    return ()


@_visits("type_identifier")
def _type_name(walker: Walker, node: Node, scope: Scope) -> Rest:
    walker.uses.append(([node], scope, "read", True))
    return ()


@_visits("member_expression nested_identifier nested_type_identifier")
def _dotted_name(walker: Walker, node: Node, scope: Scope) -> Rest:
    return walker.use(node, scope, "read")


@_visits("comment")
def _comment(walker: Walker, node: Node, scope: Scope) -> Rest:
    walker.comments.append(node)
    if scope.parent is None:
        walker.imports.read_directive(node)
    return ()


@_visits("call_expression new_expression")
def _call(walker: Walker, node: Node, scope: Scope) -> Rest:
    callee, *rest = node.named_children
    if callee.type == "await_expression":
        # The grammar reads `await f<T>()` as a call of `await f`.
        callee = callee.named_children[-1]
    spelt = walker.source.bytes[callee.start_byte : callee.start_byte + 7]
    if spelt.startswith((b"require", b"import")) and (content := walker.imports.loaded_source(node, scope)):
        walker.imports.loaded_by[node.id] = walker.imports.add_call(content, scope, None, is_in_type(node))
        return ()
    if rest and rest[-1].type == "arguments":
        arguments = rest.pop().named_children
        if len(arguments) == 1 and arguments[0].type == "object":
            walker.literal_calls.append((callee, arguments[0]))
        elif spelt == b"import(" and arguments and arguments[0].type in FUNCTION_VALUES:
            promise, *method = chain(callee)
            content = walker.imports.loaded_source(promise, scope)
            if content and [walker.source.slice(part) for part in method] == [b"then"]:
                walker.enter_function(arguments[0], scope, content)
                return arguments[1:]
        rest += arguments
    first = walker.use(callee, scope, "call")
    return [*first, *rest] if first else rest


@_visits("assignment_expression augmented_assignment_expression update_expression")
def _assignment(walker: Walker, node: Node, scope: Scope) -> Rest:
    target, *rest = node.named_children
    if target.type == "subscript_expression":
        owner, *keys = target.named_children
        if owner.type == "identifier" and walker.source.slice(owner) not in (b"exports", b"module"):
            return [*walker.use(owner, scope, "write"), *keys, *rest]
    return [*walker.use(target, scope, "write"), *rest]


@_visits("pair")
def _pair(walker: Walker, node: Node, scope: Scope) -> Rest:
    children = node.named_children
    if children[-1].type == "object" and walker.source.slice(children[0]).strip(b"\"'") == b"error":
        walker.error_pairs.append(children[-1])
    return children


@_visits("jsx_opening_element jsx_self_closing_element")
def _tag(walker: Walker, node: Node, scope: Scope) -> Rest:
    name = node.child_by_field_name("name")
    if name and (name.type == "member_expression" or not walker.source.slice(name)[:1].islower()):
        walker.use(name, scope, "call")
    return [child for child in node.named_children if child != name]


@_visits("lexical_declaration variable_declaration")
def _variables(walker: Walker, node: Node, scope: Scope) -> Rest:
    home = scope.function if node.type == "variable_declaration" else scope
    rest: list[Node] = []
    for declarator in node.named_children:
        if declarator.type != "variable_declarator":
            rest.append(declarator)
            continue
        pattern, *others = declarator.named_children
        rest += walker.declare(pattern, home)
        if others and _binds_import(walker, pattern, others[-1], home):
            others.pop()
        elif pattern.type == "object_pattern" and others and others[-1].type == "identifier":
            keys = (key for key, _, has_default in destructured(pattern) if not has_default)
            plain = (key for key in keys if key.type.endswith(("identifier", "identifier_pattern")))
            walker.uses += (([others[-1], key], scope, "read", False) for key in plain)
        rest += others
    return rest


def _binds_import(walker: Walker, pattern: Node, value: Node, scope: Scope) -> bool:
    start = value.start_byte
    if not walker.source.bytes.startswith((b"require", b"await import", b"(await import"), start):
        return False
    first, *members = chain(unwrapped(value))
    content, is_loaded = walker.loaded(first, scope)
    if not content or not is_loaded or len(members) > 1:
        return False
    return walker.imports.bind(pattern, content, scope, *members)


@_visits(
    """function_declaration generator_function_declaration function_expression generator_function
    arrow_function method_definition function_signature method_signature abstract_method_signature
    call_signature construct_signature function_type constructor_type"""
)
def _function(walker: Walker, node: Node, scope: Scope) -> Rest:
    walker.enter_function(node, scope)
    return ()


@_visits("statement_block switch_body for_statement conditional_type")
def _block(walker: Walker, node: Node, scope: Scope) -> Rest:
    walker.walk(node.named_children, Scope(scope))
    return ()


@_visits("for_in_statement catch_clause index_signature")
def _binding_block(walker: Walker, node: Node, scope: Scope) -> Rest:
    inner, keyword = Scope(scope), node.child_by_field_name("kind")
    slot = "left" if keyword else "parameter" if node.type == "catch_clause" else "name"
    pattern = node.child_by_field_name(slot)
    home = scope.function if keyword and keyword.type == "var" else inner
    rest = walker.declare(pattern, home) if pattern else ()
    walker.walk([*rest, *(child for child in node.named_children if child != pattern)], inner)
    return ()


@_visits("try_statement")
def _try(walker: Walker, node: Node, scope: Scope) -> Rest:
    body, *rest = node.named_children
    is_caught = node.child_by_field_name("handler") is not None
    walker.imports.try_depth += is_caught
    walker.walk([body], scope)
    walker.imports.try_depth -= is_caught
    return rest


@_visits(
    """class class_declaration abstract_class_declaration interface_declaration type_alias_declaration
    enum_declaration"""
)
def _type_declaration(walker: Walker, node: Node, scope: Scope) -> Rest:
    inner, name = Scope(scope), node.child_by_field_name("name")
    inner.own_type = walker.own_types.get(node.id, "")
    if name:
        home = inner if node.type == "class" else scope
        home.bind(TYPE_PREFIX + walker.source.slice(name))
        if node.type not in ("interface_declaration", "type_alias_declaration"):
            home.bind(walker.source.slice(name))
    for member in items(field(node, "body")) if node.type == "enum_declaration" else ():
        inner.bind(walker.source.slice(field(member, "name")))
    walker.walk([child for child in node.named_children if child != name], inner)
    return ()


@_visits("class_heritage extends_clause implements_clause extends_type_clause")
def _bases(walker: Walker, node: Node, scope: Scope) -> Rest:
    rest: list[Node] = []
    for child in node.named_children:
        base, *arguments = child.named_children if child.type == "generic_type" else [child]
        rest += (*walker.use(base, scope, "base"), *arguments)
    return rest


@_visits("type_parameter mapped_type_clause infer_type")
def _type_variable(walker: Walker, node: Node, scope: Scope) -> Rest:
    name, *rest = node.named_children
    scope.bind(TYPE_PREFIX + walker.source.slice(name))
    return rest


@_visits("required_parameter optional_parameter")
def _tuple_member(walker: Walker, node: Node, scope: Scope) -> Rest:
    return node.named_children[1:]


@_visits("module internal_module")
def _namespace(walker: Walker, node: Node, scope: Scope) -> Rest:
    name, *rest = node.named_children
    spelt = walker.source.slice(chain(name)[0])
    scope.bind(spelt)
    scope.bind(TYPE_PREFIX + spelt)
    if rest and (content := string_content(name)):
        # Writing to a name that a file lacks is how any file adds one to another.
        index = walker.imports.add_augmented(content)
        for statement in items(rest[-1]):
            is_wrapped = statement.type == "expression_statement"
            declared = statement.named_children[0] if is_wrapped else field(statement, "declaration")
            for holder in (
                items(declared) if declared.type.startswith(("lexical", "variable")) else [declared]
            ):
                if (added := holder.child_by_field_name("name")) and not added.named_child_count:
                    walker.references.add_dotted("module", [content, added], "write", index)
    for body in rest:
        inner = Scope(scope)
        inner.function = inner
        walker.walk(body.named_children, inner)
    return ()


@_visits("import_statement")
def _import(walker: Walker, node: Node, scope: Scope) -> Rest:
    walker.imports.read_statement(node, scope)
    return _comments_in(node)


@_visits("export_statement")
def _export(walker: Walker, node: Node, scope: Scope) -> Rest:
    return _import(walker, node, scope) if node.child_by_field_name("source") else node.named_children


@_visits("export_specifier")
def _exported_name(walker: Walker, node: Node, scope: Scope) -> Rest:
    return node.named_children[:1]


@_visits("import_alias")
def _alias(walker: Walker, node: Node, scope: Scope) -> Rest:
    name, *rest = node.named_children
    walker.declare(name, scope)
    return rest


def _comments_in(node: Node) -> list[Node]:
    if node.start_point[0] == node.end_point[0]:
        return [child for child in node.named_children[-1:] if child.type == "comment"]
    children = node.named_children
    return [found for child in children for found in ([child] if child.is_extra else _comments_in(child))]
