"""The visitors for the expressions of Python.

Each adds the accesses that its node makes, and returns the one that holds the node's value.
"""

import re

from tree_sitter import Node

from yanxi.languages.python import python_literals
from yanxi.languages.python.annotations import annotation, generic_or_subscript, instance_of
from yanxi.languages.python.assignment_targets import bind_target
from yanxi.languages.python.dynamic_names import MUTATORS, NOTED_NAMES
from yanxi.languages.python.guards import expecting, tested_names
from yanxi.languages.python.import_statements import IMPORTING_FUNCTIONS, lower_import_call
from yanxi.languages.python.python_lowering import PythonLowering, visits
from yanxi.syntax.bodies import UNKNOWN, Access
from yanxi.syntax.summaries import EVERYTHING
from yanxi.syntax.trees import children

_FIRST_NAMES = re.compile(rb"(\w+)(?:\.\w+)?")
_TYPE_TESTS = frozenset(
    {"isinstance", "issubclass", "hasattr", "getattr", "callable", "type", "assertIsInstance"}
)
_COLLECTIONS = {
    "list": "list",
    "set": "set",
    "list_comprehension": "list",
    "set_comprehension": "set",
    "generator_expression": "Iterator",
}
_LONGEST_TUPLE = 8
_ABSTRACT_METHODS = "__abstractmethods__"
"""A test may patch it, in order to make an instance of an abstract class."""

visits.ignore("integer float true false ellipsis pass_statement line_continuation future_import_statement")


@visits("comment")
def _comment(walk: PythonLowering, node: Node) -> int:
    walk.comments.append(node)
    return UNKNOWN


@visits("identifier")
def _identifier(walk: PythonLowering, node: Node) -> int:
    index = walk.name(node)
    if index != UNKNOWN and walk.accesses[index].name in NOTED_NAMES:
        walk.noted_names.append((walk.accesses[index], node, walk.scope))
        walk.reads_whole_file |= walk.accesses[index].name == "__all__"
    return index


@visits("none")
def _none(walk: PythonLowering, node: Node) -> int:
    return walk.root("null")


@visits("string")
def _string(walk: PythonLowering, node: Node) -> int:
    start = node.start_byte
    if walk.source.bytes[start] not in b"\"'":
        walk.visit_all(node.named_children)
    return walk.root("literal", "str")


@visits("parenthesized_expression type")
def _wrapped(walk: PythonLowering, node: Node) -> int:
    return walk.inner_value(node)


@visits("attribute")
def _attribute(walk: PythonLowering, node: Node) -> int:
    parts = node.named_children
    owner = walk.value(parts[0])
    if len(parts) > 2:
        walk.visit_all(parts[1:-1])
    guards = walk.guards
    optional = guards.members_may_be_absent
    if guards.tested_names and (first := _FIRST_NAMES.match(walk.source.bytes, node.start_byte)):
        optional = optional or not guards.tested_names.isdisjoint(first.group(0, 1))
    index = walk.member(owner, parts[-1], "read", optional)
    if walk.in_condition:
        walk.note_tested_field(owner, walk.accesses[index].name)
    if walk.accesses[index].name == "__dict__":
        if owner != UNKNOWN and walk.accesses[owner].kind == "self":
            walk.add_assigned_member(walk.accesses[owner].name)
    elif walk.accesses[index].name == "__class__" and walk.in_condition:
        narrow(walk, parts[0])
    return index


@visits("subscript")
def _subscript(walk: PythonLowering, node: Node) -> int:
    return generic_or_subscript(walk, node, is_annotation=False)


@visits("call")
def _call(walk: PythonLowering, node: Node) -> int:
    parts = node.named_children
    function = parts[0]
    argument_list = parts[-1]
    is_method = function.type == "attribute"
    name_node = function.named_children[-1] if is_method else function
    name = walk.text(name_node) if name_node.type == "identifier" else ""
    first_access = len(walk.accesses)
    callee = walk.value(function)
    if callee >= first_access:
        walk.with_role(callee, "call")
    elif callee != UNKNOWN and walk.accesses[callee].kind == "own-class":
        # Every `cls` shares one access, which has no position.
        callee = walk.add(Access("local", callee, name, function.start_byte, "call"))
    given = argument_list.named_children if argument_list.type == "argument_list" else [argument_list]

    if is_method and name in MUTATORS and walk.scope.parent and callee == first_access + 1:
        walk.mutated.append((walk.accesses[first_access], function.named_children[0]))
    if is_method and name == "update":
        _note_updated_dictionary(walk, callee, name_node)
    if name == "locals" and walk.scope.kind == "class" and walk.scope.owner:
        walk.add_assigned_member(walk.scope.owner)
    if name in ("object", "multiple") and _ABSTRACT_METHODS.encode() in walk.source.slice(argument_list):
        _note_write(walk, UNKNOWN, _ABSTRACT_METHODS, name_node)
    if given and (walk.in_condition or name in _TYPE_TESTS):
        narrow(walk, given[0])
    if name in _SPECIAL_CALLS and (value := _SPECIAL_CALLS[name](walk, children(argument_list))) is not None:
        return value
    if name in IMPORTING_FUNCTIONS:
        lower_import_call(walk, node)
    if len(given) == 1 and given[0].type == "dictionary":
        walk.arguments.append(python_literals.literal_argument(walk.source, name_node, given[0]))
    # `assertRaises(TypeError, lambda: ...)`.
    if given and "aises" in name:
        with expecting(walk, walk.source.slice(given[0])):
            arguments = lower_arguments(walk, given)
    else:
        arguments = lower_arguments(walk, given)
    return walk.call(callee, arguments, optional=walk.guards.calls_may_fail)


def lower_arguments(walk: PythonLowering, given: list[Node]) -> tuple[int, ...]:
    """Only the shape of the call is kept, and not the values."""
    arguments = []
    for argument in given:
        kind = argument.type
        if kind == "keyword_argument":
            name, *rest = argument.named_children
            walk.visit_all(rest)
            arguments.append(walk.add(Access("keyword", UNKNOWN, walk.text(name), name.start_byte, "key")))
            continue
        walk.visit_all((argument,))
        if kind == "list_splat":
            arguments.append(walk.root("spread"))
        elif kind == "dictionary_splat":
            arguments.append(walk.root("spread", "keywords"))
        elif not argument.is_extra:
            arguments.append(UNKNOWN)
    return tuple(arguments)


def narrow(walk: PythonLowering, tested: Node) -> None:
    """Note that the body tests the type of a variable or a member."""
    if tested.type == "named_expression":
        tested = tested.named_children[0]
    if tested.type in ("identifier", "attribute", "subscript", "call"):
        walk.narrow(tested)


def lower_condition(walk: PythonLowering, condition: Node | None) -> None:
    """A function that is called in a condition may be a type guard."""
    outer = walk.in_condition
    walk.in_condition = True
    walk.use_as_operand(walk.value(condition))
    walk.in_condition = outer


def _super(walk: PythonLowering, given: list[Node]) -> int | None:
    owner = walk.scope.owner
    walk.visit_all(given)
    if not owner or (given and walk.text(given[0]) != owner.rpartition(".")[2]):
        return UNKNOWN
    return walk.root("super", owner)


def _cast(walk: PythonLowering, given: list[Node]) -> int | None:
    """Other libraries have a `cast` too. Its first argument is a value, which makes no type."""
    if len(given) != 2:
        return None
    walk.visit_all(given[1:])
    return instance_of(walk, given[0])


def _type(walk: PythonLowering, given: list[Node]) -> int | None:
    if len(given) != 1 or given[0].type != "identifier":
        return None
    return walk.step("type-of", walk.value(given[0]))


def _type_variable(walk: PythonLowering, given: list[Node]) -> int | None:
    name = python_literals.string_value(walk.source, given[0]) if given else None
    if not name:
        return None
    bound = UNKNOWN
    for argument in given[1:]:
        if (
            walk.source.bytes.startswith(b"bound", argument.start_byte)
            and argument.type == "keyword_argument"
        ):
            bound = annotation(walk, argument.named_children[-1])
        else:
            walk.visit_all((argument,))
    return walk.add(Access("type-parameter", bound, name))


def _sets_members(walk: PythonLowering, given: list[Node]) -> int | None:
    """`setattr(target, name, value)`, `object.__setattr__(self, name, value)` or `vars(self)`."""
    name = python_literals.string_value(walk.source, given[1]) if len(given) > 1 else None
    member = name if name and name.isidentifier() else EVERYTHING
    if given and walk.text(given[0]) in ("self", "cls") and walk.scope.owner:
        walk.add_assigned_member(walk.scope.owner, member)
    elif len(given) >= 3:
        _note_write(walk, walk.value(given[0]), member, given[1])
        walk.visit_all(given[1:])
        return UNKNOWN
    elif len(given) == 1:
        # `vars(target)` is `target.__dict__`.
        return walk.add(Access("member", walk.value(given[0]), "__dict__"))
    return None


def _note_write(walk: PythonLowering, target: int, member: str, place: Node) -> None:
    walk.add(Access("member", target, member, place.start_byte, "value", optional=True, width=1))


def _note_updated_dictionary(walk: PythonLowering, method: int, name: Node) -> None:
    """`target.__dict__.update(values)` may set any member, as `setattr` may."""
    receiver = walk.accesses[method].operand if method != UNKNOWN else UNKNOWN
    if receiver != UNKNOWN and walk.accesses[receiver].name == "__dict__":
        _note_write(walk, walk.accesses[receiver].operand, EVERYTHING, name)


_SPECIAL_CALLS = {
    "super": _super,
    "cast": _cast,
    "type": _type,
    "TypeVar": _type_variable,
    "setattr": _sets_members,
    "__setattr__": _sets_members,
    "vars": _sets_members,
}
"""Each gives the call's value, having lowered the arguments, or else None to have it lowered as usual."""


@visits("keyword_argument")
def _keyword_argument(walk: PythonLowering, node: Node) -> int:
    walk.visit_all(node.named_children[1:])
    return UNKNOWN


@visits("await")
def _await(walk: PythonLowering, node: Node) -> int:
    return walk.step("await", walk.inner_value(node))


@visits("yield")
def _yield(walk: PythonLowering, node: Node) -> int:
    walk.scope.function.is_generator = True
    walk.visit_all(node.named_children)
    return UNKNOWN


@visits("binary_operator")
def _arithmetic(walk: PythonLowering, node: Node) -> int:
    values = []
    for child in node.named_children:
        values.append(walk.use_as_operand(walk.value(child)))
    # At the top level, `A | None` may be a type alias.
    is_union = walk.scope.kind == "file" and node.children[1].type == "|"
    return walk.either(values) if is_union else UNKNOWN


@visits("boolean_operator conditional_expression")
def _alternatives(walk: PythonLowering, node: Node) -> int:
    parts = children(node)
    walk.comments += [child for child in node.named_children if child.type == "comment"]
    outer_names = walk.guards.tested_names
    walk.guards.tested_names |= tested_names(walk, node)
    outer_branch = walk.enter_branch()
    if node.type == "conditional_expression" and len(parts) == 3:
        lower_condition(walk, parts.pop(1))
    values = [walk.value(part) for part in parts]
    walk.leave_branch(outer_branch)
    walk.guards.tested_names = outer_names
    is_and = node.type == "boolean_operator" and node.children[1].type == "and"
    return UNKNOWN if is_and or walk.in_condition else walk.either(values)


@visits("named_expression")
def _walrus(walk: PythonLowering, node: Node) -> int:
    parts = node.named_children
    value = walk.value(parts[-1])
    inner = walk.scope
    while walk.scope.kind == "comprehension" and walk.scope.parent:
        walk.scope = walk.scope.parent
    walk.bind(parts[0], value)
    walk.scope = inner
    return value


@visits("tuple expression_list")
def _tuple(walk: PythonLowering, node: Node) -> int:
    parts = node.named_children
    if len(parts) > _LONGEST_TUPLE or any(part.is_extra or part.type == "list_splat" for part in parts):
        walk.visit_all(parts)
        return walk.root("literal", "tuple")
    return walk.root("literal", "tuple", *[walk.value(part) for part in parts])


@visits("list set")
def _list(walk: PythonLowering, node: Node) -> int:
    parts = node.named_children
    if not parts or len(parts) > _LONGEST_TUPLE or parts[0].type != "call":
        walk.visit_all(parts)
        return walk.root("literal", _COLLECTIONS[node.type])
    element = walk.either([walk.value(part) for part in parts])
    return walk.root("literal", _COLLECTIONS[node.type], walk.step("likely", element))


@visits("dictionary")
def _dictionary(walk: PythonLowering, node: Node) -> int:
    for item in node.named_children:
        if walk.source.bytes.startswith((b'"error"', b"'error'"), item.start_byte):
            walk.error_codes += python_literals.error_codes(walk.source, item)
    walk.visit_all(node.named_children)
    return walk.root("literal", "dict")


@visits("list_comprehension set_comprehension dictionary_comprehension generator_expression")
def _comprehension(walk: PythonLowering, node: Node) -> int:
    result = node.child_by_field_name("body")
    outer_scope = walk.scope
    for part in node.named_children:
        if part.type == "for_in_clause":
            target, *sources = part.named_children
            values = [walk.value(source) for source in sources]
            # The first iterable is evaluated outside the comprehension.
            if walk.scope is outer_scope:
                walk.enter_scope("comprehension")
            bind_target(walk, target, walk.step("element", values[-1] if values else UNKNOWN))
        elif part.type == "if_clause":
            lower_condition(walk, part)
        elif part != result:
            walk.visit_all((part,))
    element = walk.value(result)
    walk.scope = outer_scope
    if node.type not in _COLLECTIONS:
        return walk.root("literal", "dict")
    return walk.root("literal", _COLLECTIONS[node.type], walk.step("likely", element))
