"""The visitors for the expressions of TypeScript and JavaScript.

Each adds the accesses that its node makes, and returns the one that holds the node's value.
"""

import re

from tree_sitter import Node

from yanxi.languages.typescript import import_lowering, script_literals
from yanxi.languages.typescript.functions import define_field, lower_function
from yanxi.languages.typescript.nodes import (
    FUNCTION_VALUES,
    chain,
    string_content,
    unwrapped,
)
from yanxi.languages.typescript.patterns import lower_pattern
from yanxi.languages.typescript.script_lowering import (
    COMMONJS_NAMES,
    DECLARED_THIS,
    TAKES_EXPECTATIONS,
    ScriptLowering,
    visits,
)
from yanxi.languages.typescript.script_type_syntax import instance_of, with_type_arguments
from yanxi.syntax.bodies import SUBSCRIPT, UNKNOWN, Access
from yanxi.syntax.trees import children

_MUTATORS = frozenset("add clear delete pop push set shift splice unshift".split())
_TESTED = re.compile(rb"\s*(?:\|\||&&|\?\?|\?\.\(|\?\s|[!=]==?\s*(?:undefined|null)\b)")
_MOST_INFERRING_ARGUMENTS = 3
_CHAINED = ("call_expression", "member_expression", "subscript_expression", "non_null_expression")
_SELECTORS = ("filter", "find", "findLast")
_TESTING = (b"typeof ", b"!")

visits.ignore(
    """number regex true false property_identifier private_property_identifier jsx_text
    string_fragment shorthand_property_identifier_pattern statement_identifier"""
)


@visits("comment")
def _comment(walk: ScriptLowering, node: Node) -> int:
    walk.comments.append(node)
    if walk.scope.parent is None:
        import_lowering.lower_directive(walk, node)
    return UNKNOWN


@visits("identifier shorthand_property_identifier")
def _identifier(walk: ScriptLowering, node: Node) -> int:
    if walk.source.bytes[node.end_byte - 1] == ord(")"):
        return import_lowering.lower_masked_type(walk, node)
    index = walk.name(node)
    if index != UNKNOWN and walk.accesses[index].name in COMMONJS_NAMES:
        walk.commonjs_names.append((walk.accesses[index], node))
    return index


@visits("null undefined")
def _null(walk: ScriptLowering, node: Node) -> int:
    return walk.root("null")


@visits("string template_string")
def _string(walk: ScriptLowering, node: Node) -> int:
    if node.type == "template_string":
        walk.visit_all(node.named_children)
    return walk.root("literal", "String")


@visits("this")
def _this(walk: ScriptLowering, node: Node) -> int:
    owner = walk.scope.owner
    if owner:
        return walk.root("own-class" if walk.is_static else "self", owner)
    return walk.name(node) if walk.scope.find(DECLARED_THIS) else UNKNOWN


@visits("super")
def _super(walk: ScriptLowering, node: Node) -> int:
    return walk.root("super", walk.scope.owner) if walk.scope.owner else UNKNOWN


@visits("member_expression nested_identifier")
def _member(walk: ScriptLowering, node: Node) -> int:
    parts = node.named_children
    owner = parts[0]
    name = parts[-1]
    if owner.type in ("call_expression", "parenthesized_expression"):
        loaded = import_lowering.lower_member_of_loaded(walk, node, owner, name)
        if loaded is not None:
            return loaded
    value = walk.value(owner)
    if len(parts) > 2:
        walk.visit_all(parts[1:-1])
    index = walk.member(value, name)
    if walk.in_condition:
        walk.note_tested_field(value, walk.accesses[index].name)
    if not walk.is_typed and _is_tested(walk, node):
        _make_optional(walk, index)
    return index


def _is_tested(walk: ScriptLowering, node: Node) -> bool:
    """JavaScript may ask whether a name is there, where TypeScript would refuse to compile."""
    text = walk.source.bytes
    start = node.start_byte
    end = node.end_byte
    if text.startswith((b"(", b"."), end):
        return False
    is_condition = text.endswith(b"if (", 0, start) and text.startswith(b")", end)
    return is_condition or text.endswith(_TESTING, 0, start) or bool(_TESTED.match(text, end))


def _make_optional(walk: ScriptLowering, index: int) -> None:
    while index != UNKNOWN and walk.accesses[index].role:
        walk.accesses[index].optional = True
        index = walk.accesses[index].operand


@visits("subscript_expression")
def _subscript(walk: ScriptLowering, node: Node) -> int:
    owner, *rest = node.named_children
    value = walk.value(owner)
    if len(rest) == 1 and value != UNKNOWN and (key := string_content(rest[0])):
        if walk.in_condition:
            walk.note_tested_field(value, walk.text(key))
        return walk.key(value, key, SUBSCRIPT)
    walk.visit_all(rest)
    position = walk.text(rest[-1]) if rest and rest[-1].type == "number" else ""
    if position in ("0", "1", "2"):
        return walk.step("part", value, int(position))
    return walk.step("index", value)


@visits("call_expression new_expression")
def _call(walk: ScriptLowering, node: Node) -> int:
    function, *rest = node.named_children
    # The grammar reads `await f<T>()` as a call of `await f`.
    if function.type == "await_expression":
        function = function.named_children[-1]
        walk.awaited_calls.add(_end_of_chain(node).id)
    start = walk.source.bytes[function.start_byte : function.start_byte + 7]
    if start.startswith((b"require", b"import")) and (path := import_lowering.loaded_path(walk, node)):
        return import_lowering.lower_load(walk, node, path)
    given = rest.pop().named_children if rest and rest[-1].type == "arguments" else []
    if start == b"import(" and _lower_then(walk, function, given):
        return UNKNOWN

    first_access = len(walk.accesses)
    callee = _lower_callee(walk, function, first_access)
    is_tagged = False
    for part in rest:
        if part.type == "type_arguments":
            callee = with_type_arguments(walk, callee, part)
        else:
            is_tagged = is_tagged or part.type == "template_string"
            walk.value(part)
    if len(given) == 1 and given[0].type == "object":
        walk.arguments.append(script_literals.literal_argument(walk.source, chain(function)[-1], given[0]))
    arguments = (walk.root("spread"),) if is_tagged else _lower_arguments(walk, function, callee, given)
    value = walk.call(callee, arguments, optional=walk.is_suppressed(node))
    if walk.in_condition and walk.is_typed and not is_tagged and value != UNKNOWN:
        # A type guard is followed for its first argument, or for its receiver if it has none.
        if arguments:
            walk.note_type_test(node, given[0], arguments[0], value)
        elif function.type == "member_expression" and walk.accesses[callee].kind == "member":
            walk.note_type_test(node, function.named_children[0], walk.accesses[callee].operand, value)
    if node.type == "new_expression":
        return walk.step("new", value)
    return walk.step("await", value) if node.id in walk.awaited_calls else value


def _end_of_chain(call: Node) -> Node:
    """The whole of `f().a.g()`, given `f()`."""
    while call.parent and call.parent.type in _CHAINED and call.parent.start_byte == call.start_byte:
        call = call.parent
    return unwrapped(call)


def _lower_callee(walk: ScriptLowering, function: Node, first_access: int) -> int:
    if function.type == "super" and walk.scope.owner:
        call = Access(
            "member", walk.value(function), "constructor", function.start_byte, "call", width=len("super")
        )
        return walk.add(call)
    callee = walk.name(function) if function.type == "import" else walk.value(function)
    if callee < first_access:
        return callee
    walk.with_role(callee, "call")
    if function.type == "member_expression" and walk.accesses[callee].name.startswith(
        ("is", "has", "assert")
    ):
        # A method may be a type guard for its receiver.
        walk.narrow_if_guarded(function.named_children[0])
    if walk.accesses[callee].name in _SELECTORS:
        # Its elements have passed the test that it is given.
        walk.note_test(walk.accesses[callee].name)
    if callee == first_access + 1 and walk.accesses[callee].name in _MUTATORS and walk.scope.is_in_function:
        walk.mutated.append((walk.accesses[first_access], chain(function)[0]))
    return callee


def _lower_arguments(walk: ScriptLowering, function: Node, callee: int, given: list[Node]) -> tuple[int, ...]:
    arguments: list[int] = []
    outer = walk.allows_extra_keys
    walk.allows_extra_keys = False
    # A finding about an argument goes to the name of what is called, if that has a position on its line.
    is_local = function.type == "identifier" and walk.scope.find(walk.text(function)) is not None
    marked_row = -1 if is_local else function.end_point[0]
    is_placed = walk.is_typed and callee != UNKNOWN
    for argument in given:
        kind = argument.type
        if kind in TAKES_EXPECTATIONS:
            walk.expected = _expected_after(walk, callee, arguments)
        elif kind in ("identifier", "member_expression", "this") and not arguments:
            walk.narrow_if_guarded(argument)
        value = walk.value(argument)
        if kind == "spread_element":
            arguments.append(walk.root("spread"))
            # The positions of later arguments are not known.
            callee = UNKNOWN
        elif not argument.is_extra:
            has_own_place = is_placed and argument.start_point[0] != marked_row
            arguments.append(walk.add_argument(value, argument) if has_own_place else value)
    walk.allows_extra_keys = outer
    return tuple(arguments)


def _expected_after(walk: ScriptLowering, callee: int, earlier: list[int]) -> int:
    """What is expected of the next argument. The first few may show what a type parameter stands for."""
    if callee == UNKNOWN:
        return UNKNOWN
    known = tuple(earlier[:_MOST_INFERRING_ARGUMENTS])
    return walk.add(Access("expected", callee, arguments=known, number=len(earlier)))


def _lower_then(walk: ScriptLowering, function: Node, given: list[Node]) -> bool:
    """`import("./a").then((a) => ...)` binds the module to the parameter."""
    promise, *methods = chain(function)
    path = import_lowering.loaded_path(walk, promise)
    if not (
        path and given and given[0].type in FUNCTION_VALUES and list(map(walk.text, methods)) == ["then"]
    ):
        return False
    lower_function(walk, given[0], path)
    walk.visit_all(given[1:])
    return True


@visits("assignment_expression augmented_assignment_expression update_expression")
def _assignment(walk: ScriptLowering, node: Node) -> int:
    target, *rest = node.named_children
    if target.type in ("object_pattern", "array_pattern"):
        value = walk.value(rest[-1]) if rest else UNKNOWN
        lower_pattern(walk, target, value, lambda name, part: _assign_variable(walk, name, part))
        return value
    first_access = len(walk.accesses)
    written = _lower_target(walk, target)
    if written >= first_access:
        walk.with_role(written, "write")
        first = walk.accesses[first_access]
        if walk.scope.is_in_function and first.kind == "name" and first.offset == target.start_byte:
            walk.mutated.append(
                (first, target.descendant_for_byte_range(first.offset, first.offset + 1) or target)
            )
    walk.visit_all(rest[:-1])
    is_plain = node.type == "assignment_expression"
    value = walk.value_for(rest[-1] if rest else None, written if walk.is_typed and is_plain else UNKNOWN)
    if target.type == "identifier":
        walk.reassign(walk.text(target), value if is_plain else UNKNOWN)
    elif target.type == "member_expression" and target.named_children[0].type == "this":
        if walk.scope.owner and not walk.is_typed:
            define_field(
                walk, target.named_children[-1], value if is_plain else walk.root("null"), "assigned"
            )
    elif not walk.scope.is_in_function and rest:
        walk.shape(node).type = value
    return value


def _lower_target(walk: ScriptLowering, target: Node) -> int:
    """Gives the name that is written to. In `table[key] = 1`, that is `table`."""
    if target.type == "subscript_expression":
        owner, *keys = target.named_children
        if owner.type == "identifier" and walk.text(owner) not in ("exports", "module"):
            written = walk.with_role(walk.value(owner), "write")
            walk.visit_all(keys)
            return walk.step("index", written)
    if target.type == "member_expression":
        added = import_lowering.lower_write_to_loaded(walk, target)
        if added is not None:
            return added
    return walk.value(target)


def _assign_variable(walk: ScriptLowering, name: Node, value: int) -> None:
    walk.name(name, "write")
    walk.reassign(walk.text(name), value)


@visits("parenthesized_expression")
def _parenthesized(walk: ScriptLowering, node: Node) -> int:
    expected = walk.take_expected()
    if node.named_child_count == 1:
        return walk.value_for(node.named_children[0], expected)
    return walk.inner_value(node)


@visits("non_null_expression decorator")
def _wrapped(walk: ScriptLowering, node: Node) -> int:
    return walk.inner_value(node)


@visits("yield_expression")
def _yield(walk: ScriptLowering, node: Node) -> int:
    function = walk.scope.function
    is_delegated = node.child_count > 1 and node.children[1].type == "*"
    is_checked = function.is_result_declared and not is_delegated
    for child in node.named_children:
        # An async generator awaits what it is given, so nothing is proved of it.
        walk.branch_value_for(child, walk.step("element", function.result) if is_checked else UNKNOWN)
    return UNKNOWN


@visits("await_expression")
def _await(walk: ScriptLowering, node: Node) -> int:
    return walk.step("await", walk.inner_value(node))


@visits("as_expression satisfies_expression type_assertion")
def _cast(walk: ScriptLowering, node: Node) -> int:
    expected = walk.take_expected()
    parts = children(node)
    if len(parts) == 1 and node.named_child_count == 1:
        # `as const` leaves the type as it is.
        return walk.value_for(parts[0], expected)
    if len(parts) != 2:
        return walk.inner_value(node)
    if node.type == "type_assertion":
        walk.value(parts[1])
        return instance_of(walk, next(iter(children(parts[0])), None))
    declared = instance_of(walk, parts[1])
    if node.type == "satisfies_expression":
        return walk.value_for(parts[0], declared)
    if parts[0].type == "object":
        walk.loose_value_for(parts[0], walk.step("partial", declared))
    else:
        walk.value(parts[0])
    return declared
