"""Reads the scripts and the template of a Svelte component."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from yanxi.languages.typescript.components.component_lowering import ComponentLowering, ScriptBlock
from yanxi.languages.typescript.components.markup import Attribute, Braces, StartTag, Token
from yanxi.languages.typescript.conditions import lower_condition
from yanxi.languages.typescript.fragment_parser import Extent
from yanxi.languages.typescript.nodes import bound_names, field, unwrapped
from yanxi.syntax.bodies import UNKNOWN, Role
from yanxi.syntax.scopes import Scope
from yanxi.syntax.trees import children

_RUNES = frozenset("$bindable $derived $effect $host $inspect $props $state".split())
_KEYWORD = re.compile(r"\s*(?P<keyword>:else\s+if|[#:/@][a-z]+|\.\.\.|(?=(?:let|const)\s))")
_SNIPPET = re.compile(r"\s*#snippet\s+(?P<name>[^\s<(]+)\s*(?:<(?P<generics>.*?)>\s*)?\(", re.DOTALL)
_BRACKET_OR_WORD = re.compile(r"""'(?>[^'\\]|\\.)*+'|"(?>[^"\\]|\\.)*+"|`[^`]*`|[()\[\]{},]|\.?[\w$]+""")
_CALLED_DIRECTIVES = ("use", "transition", "in", "out", "animate")
_DIRECTIVES_WITH_A_SHORTHAND = ("bind", "class", "style")


class SvelteLowering(ComponentLowering):
    _block_scopes: list[Scope]
    """The scope around each open block."""

    def script_blocks(self, tags: Sequence[StartTag]) -> list[ScriptBlock]:
        blocks: dict[bool, ScriptBlock] = {}
        for tag in tags:
            if tag.name == "script" and tag.raw_text:
                is_module = (
                    tag.attribute("module") is not None or self.attribute_text(tag, "context") == "module"
                )
                block = ScriptBlock(tag.raw_text, self.script_extension(tag), not is_module, is_module)
                blocks.setdefault(is_module, block)
        return list(blocks.values())

    def declare_implicit_names(self, roots: Sequence[Node], tokens: Sequence[Token]) -> None:
        """`$: total = a + b` declares `total`, and the scripts may use a snippet."""
        declared = self.definitions.names()
        for statement in (statement for root in roots for statement in root.named_children):
            if statement.type == "labeled_statement" and self.text(field(statement, "label")) == "$":
                assignment = unwrapped(next(iter(children(field(statement, "body"))), statement))
                if assignment.type != "assignment_expression":
                    continue
                for name in bound_names(field(assignment, "left")):
                    if self.text(name) not in declared and not self.text(name).startswith("$"):
                        declared.add(self.text(name))
                        self.definitions.define(self.text(name), name, statement, None, statement)
        for token in tokens:
            snippet = _SNIPPET.match(self.markup, *token.extent) if isinstance(token, Braces) else None
            expression = self.parse_expression(Extent(*snippet.span("name"))) if snippet else None
            if expression and self.text(name := unwrapped(expression)) not in declared:
                declared.add(self.text(name))
                self.definitions.define(self.text(name), name, name, None, name)

    def lower_template(self, tokens: Sequence[Token]) -> None:
        self._block_scopes = []
        super().lower_template(tokens)

    def lower_start_tag(self, tag: StartTag) -> None:
        if tag.name == "script" and tag.is_top_level:
            self.bind_type_parameters(tag.attribute("generics"))
        if tag.name[:1].isupper() or "." in tag.name:
            self.use_dotted_name(tag.start, tag.name, "call")
        slot_values = [attribute for attribute in tag.attributes if attribute.name.startswith("let:")]
        # An element that fills a named slot sees its own `let:` names. Otherwise only the children do.
        fills_a_slot = tag.attribute("slot") is not None
        if fills_a_slot:
            self._bind_slot_values(slot_values)
        for attribute in tag.attributes:
            if attribute not in slot_values:
                self._lower_attribute(attribute)
        if not fills_a_slot:
            self._bind_slot_values(slot_values)

    def lower_braces(self, braces: Braces) -> None:
        match = _KEYWORD.match(self.markup, *braces.extent)
        if match is None:
            self.lower_expression(braces.extent)
            return
        keyword = match["keyword"]
        rest = Extent(match.end(), braces.extent.end)
        if keyword.startswith(("/", ":")) and self._block_scopes:
            self.scope = self._block_scopes.pop()
        if keyword.startswith(("#", ":")):
            self._block_scopes.append(self.scope)
            self._lower_block_start(keyword, rest, braces.extent)
        elif keyword == "@const":
            self.lower_statements(Extent(match.start("keyword") + 1, rest.end))
        elif not keyword:
            self.lower_statements(rest)
        elif not keyword.startswith("/"):
            self.lower_expression(rest)

    def name(self, node: Node, role: Role = "read", prefix: str = "") -> int:
        """`$cart` is the value in the store `cart`."""
        name = self.text(node)
        is_store = name.startswith("$") and not name.startswith("$$") and name != "$" and not prefix
        is_store = is_store and (name not in _RUNES or self._is_store_named_like_a_rune(node))
        if not is_store or self.scope.find(name):
            return super().name(node, role, prefix)
        self.use_name(name[1:], Extent(node.start_byte + 1, node.end_byte))
        return UNKNOWN

    def call(self, callee: int, arguments: tuple[int, ...], optional: bool = False) -> int:
        rune, value = self.wrapped_value(callee, arguments, ("$state", "$derived"))
        return value if rune else super().call(callee, arguments, optional)

    def _is_store_named_like_a_rune(self, node: Node) -> bool:
        return (
            self.in_template
            and self.text(node)[1:] in self.top_level_names
            and self.markup[node.end_byte] != "("
        )

    def _lower_block_start(self, keyword: str, rest: Extent, whole: Extent) -> None:
        if keyword == "#each":
            self._lower_each(rest)
        elif keyword == "#await":
            self._lower_await(rest)
        elif keyword == "#snippet":
            self._lower_snippet(whole)
        elif keyword in (":then", ":catch"):
            self.enter_scope("block")
            self.bind_parameters(rest)
        else:
            lower_condition(self, self.parse_expression(rest))
            self.enter_scope("block")

    def _lower_each(self, header: Extent) -> None:
        """`items as item, index (key)`, of which only `items` is required."""
        words = list(self._outermost_words(header))
        # An earlier `as` is a cast.
        separators = [word for word in words if word[0] == "as"][-1:]
        if not separators:
            separators = [word for word in words if word[0] == ","]
        if not separators:
            self.lower_expression(header)
            self.enter_scope("block")
            return
        separator = separators[0]
        collection = self.lower_expression(Extent(header.start, separator.start()))
        key = next((word for word in words if word[0] == "(" and word.start() >= separator.end()), None)
        element = self.step("element", collection) if separator[0] == "as" else UNKNOWN
        self.enter_scope("block")
        self.bind_parameters(Extent(separator.end(), key.start() if key else header.end), element)
        if key:
            self.lower_expression(Extent(key.start(), header.end))

    def _lower_await(self, header: Extent) -> None:
        separator = next(
            (word for word in self._outermost_words(header) if word[0] in ("then", "catch")), None
        )
        promise = self.lower_expression(Extent(header.start, separator.start()) if separator else header)
        self.enter_scope("block")
        if separator:
            value = self.step("await", promise) if separator[0] == "then" else UNKNOWN
            self.bind_parameters(Extent(separator.end(), header.end), value)

    def _lower_snippet(self, whole: Extent) -> None:
        snippet = _SNIPPET.match(self.markup, *whole)
        if snippet and self._block_scopes[:-1]:
            self.declare(self.text_at(Extent(*snippet.span("name"))), UNKNOWN)
        self.enter_scope("block")
        if snippet:
            if snippet["generics"]:
                self.bind_type_parameters(Attribute("", 0, Extent(*snippet.span("generics"))))
            end = self.markup.rfind(")", snippet.end(), whole.end)
            self.bind_parameters(Extent(snippet.end(), end if end >= 0 else whole.end))

    def _lower_attribute(self, attribute: Attribute) -> None:
        directive, colon, target = attribute.name.partition("|")[0].partition(":")
        start = attribute.start + len(directive) + 1
        if colon and directive in _CALLED_DIRECTIVES:
            self.use_dotted_name(start, target, "call")
        elif colon and directive in _DIRECTIVES_WITH_A_SHORTHAND and attribute.value is None:
            self.use_dotted_name(start, target, "read")
        for braces in attribute.braces:
            self.lower_braces(braces)

    def _bind_slot_values(self, attributes: Sequence[Attribute]) -> None:
        if attributes:
            self.enter_scope("block")
        for attribute in attributes:
            if attribute.braces:
                self.bind_parameters(attribute.braces[0].extent)
            else:
                written = Extent(attribute.start + len("let:"), attribute.start + len(attribute.name))
                self.declare(self.text_at(written), UNKNOWN)

    def _outermost_words(self, extent: Extent) -> Iterator[re.Match[str]]:
        """The words, commas and opening brackets that are inside no bracket or string."""
        depth = 0
        for word in _BRACKET_OR_WORD.finditer(self.markup, *extent):
            if not depth:
                yield word
            if word[0] in ("(", "[", "{"):
                depth += 1
            elif word[0] in (")", "]", "}"):
                depth -= 1
