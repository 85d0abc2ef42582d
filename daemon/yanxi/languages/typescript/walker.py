"""One pass over a tree, which notes each name that is bound, used or imported."""

from collections.abc import Callable, Mapping, Sequence

from tree_sitter import Node

from yanxi.languages.syntax import Source
from yanxi.languages.typescript.imports import ImportReader, is_in_type
from yanxi.languages.typescript.nodes import (
    FUNCTION_VALUES,
    bound_names,
    chain,
    field,
    unwrapped,
)
from yanxi.languages.typescript.references import ReferenceReader, Use
from yanxi.languages.typescript.scopes import LOCAL, PARAMETER, Scope
from yanxi.model.facts import Role

Rest = Sequence[Node]
"""What a visit leaves to be walked in the same scope."""
Visit = Callable[["Walker", Node, Scope], Rest]


class Walker:
    def __init__(
        self, source: Source, visits: Mapping[str, Visit | None], is_typed: bool, own_types: dict[int, str]
    ) -> None:
        """`own_types` names the top-level classes and prototype methods, by the id of their nodes."""
        self.source = source
        self.imports = ImportReader(source)
        self.references = ReferenceReader(source, self.imports, is_typed)
        self.uses: list[Use] = []
        self.comments: list[Node] = []
        self.literal_calls: list[tuple[Node, Node]] = []
        """The callee and the argument of each call that takes one object literal."""
        self.error_pairs: list[Node] = []
        self.own_types = own_types
        self._visits = visits

    def walk(self, nodes: Rest, scope: Scope) -> None:
        """Only a new scope recurses, so a long chain of calls or operators needs no stack."""
        stack, visits = list(nodes[::-1]), self._visits
        while stack:
            node = stack.pop()
            kind = node.type
            if kind not in visits:
                stack += node.named_children[::-1]
            elif (visit := visits[kind]) and (rest := visit(self, node, scope)):
                stack += rest[::-1]

    def use(self, node: Node, scope: Scope, role: Role) -> Rest:
        """Note an expression that may be a dotted name."""
        parts = chain(node)
        first = parts[0]
        kind = first.type
        if kind == "identifier" or kind == "type_identifier":
            self.uses.append(
                (parts, scope, role, kind != "identifier" or parts[-1].type == "type_identifier")
            )
            return ()
        if len(parts) == 1:
            return parts
        if kind == "this":
            self.references.add_own_member(parts, scope.own_type, role)
            return ()
        content, is_loaded = self.loaded(first, scope)
        in_type = bool(content) and not is_loaded and is_in_type(first)
        if content and (is_loaded or in_type):
            index = self.imports.add_call(content, scope, parts[1], in_type)
            if len(parts) == 2:
                self.imports.loaded_by[node.id] = index
            if role == "write":
                index = self.imports.add_augmented(content)
                self.references.add_dotted("require", parts, role, index)
            elif len(parts) > 2:
                self.references.add_dotted(self.source.text(parts[1]), parts[1:], role, index)
            return ()
        if role == "call":
            self.references.add_method_call(parts[-1])
        return (first,)

    def loaded(self, node: Node, scope: Scope) -> tuple[Node | None, bool]:
        """The path that an expression loads, and whether its value is the module rather than a promise."""
        node = unwrapped(node)
        is_awaited = node.type == "await_expression"
        node = node.named_children[-1] if is_awaited else node
        content = self.imports.loaded_source(node, scope)
        return content, bool(content) and (is_awaited or field(node, "function").type != "import")

    def declare(self, pattern: Node, scope: Scope, origin: int = LOCAL) -> Rest:
        """Bind a pattern's variables, and give the defaults and computed keys in it."""
        if pattern.type == "identifier":
            scope.bind(self.source.slice(pattern), origin)
            return ()
        for name in bound_names(pattern):
            scope.bind(self.source.slice(name), origin)
        return _expressions_in(pattern)

    def enter_function(self, node: Node, scope: Scope, loads: Node | None = None) -> None:
        """`loads` is the path of the `import()` whose `then` this function is given to."""
        inner, kind = Scope(scope, is_function=True), node.type
        if kind != "arrow_function":
            is_method = kind == "method_definition" and (node.parent or node).type == "class_body"
            inner.own_type = (scope.own_type if is_method else self.own_types.get(node.id)) or ""
        rest: list[Node] = []
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        only = node.child_by_field_name("parameter") if kind == "arrow_function" else None
        for child in node.named_children:
            if child.type == "formal_parameters" or child == only:
                for parameter in [child] if child == only else child.named_children:
                    pattern = parameter.child_by_field_name("pattern") or parameter
                    rest += self.declare(pattern, inner, PARAMETER) if not parameter.is_extra else [parameter]
                    if pattern is not parameter and parameter.named_child_count > 1:
                        rest += (part for part in parameter.named_children if part != pattern)
                    if loads and self.imports.bind(pattern, loads, inner):
                        loads = None
            elif child == name and child.type == "identifier":
                (inner if kind in FUNCTION_VALUES else scope).bind(self.source.slice(child))
            elif child == body and child.type == "statement_block":
                rest += child.named_children
            else:
                rest.append(child)
        if loads:
            self.imports.add_call(loads, scope)
        outer_depth, self.imports.try_depth = self.imports.try_depth, 0
        self.walk(rest, inner)
        self.imports.try_depth = outer_depth


def _expressions_in(pattern: Node) -> list[Node]:
    found: list[Node] = []
    if pattern.type.endswith("assignment_pattern"):
        return [*_expressions_in(field(pattern, "left")), *pattern.named_children[1:]]
    for child in pattern.named_children:
        is_expression = child.type in ("computed_property_name", "comment")
        found += [child] if is_expression else _expressions_in(child)
    return found
