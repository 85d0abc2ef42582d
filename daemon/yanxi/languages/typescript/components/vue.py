"""Reads the blocks and the template of a Vue single-file component."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from yanxi.languages.typescript.components.component_lowering import (
    IDENTIFIER,
    ComponentLowering,
    ScriptBlock,
)
from yanxi.languages.typescript.components.markup import Attribute, Braces, EndTag, StartTag, Token
from yanxi.languages.typescript.components.markup_scanner import VOID_ELEMENTS, MarkupScanner
from yanxi.languages.typescript.components.pug_scanner import scan_pug
from yanxi.languages.typescript.components.vue_options import declare_options
from yanxi.languages.typescript.components.vue_setup import SetupBindings, reactive_value, read_setup
from yanxi.languages.typescript.conditions import lower_condition
from yanxi.languages.typescript.fragment_parser import Extent
from yanxi.languages.typescript.script_lowering import COMPONENT_INSTANCE
from yanxi.languages.typescript.script_type_syntax import instance_of
from yanxi.model.positions import Mark
from yanxi.syntax.bodies import UNKNOWN, Access, Role
from yanxi.syntax.summaries import NO_IMPORT

_NATIVE_ELEMENTS = VOID_ELEMENTS | frozenset(
    """a abbr address animate article aside audio b bdi bdo blockquote body button canvas caption circle cite
    code colgroup component data datalist dd defs del desc details dfn dialog div dl dt ellipse em fieldset
    figcaption figure filter footer form g h1 h2 h3 h4 h5 h6 head header hgroup html i iframe image ins kbd
    label legend li line main map mark marker mask math menu metadata meter nav noscript object ol optgroup
    option output p path pattern picture polygon polyline pre progress q rect rp rt ruby s samp script section
    select set slot small span stop strong style sub summary sup svg switch symbol table tbody td template
    text textarea tfoot th thead time title tr tspan u ul use var video view""".split()
)
_BUILT_IN_DIRECTIVES = frozenset(
    "bind cloak else else-if for html if is memo model on once pre show slot text".split()
)
_DIRECTIVE = re.compile(
    r"(?:v-(?P<name>[\w-]+):?|(?P<sign>[:.@#]))(?:\[(?P<dynamic>.+)\]|(?P<argument>[^.]*))"
)
_DIRECTIVE_OF_SIGN = {":": "bind", ".": "bind", "@": "on", "#": "slot"}
_SCRIPT_LANGUAGES = ("", "js", "jsx", "ts", "tsx", "typescript")
_VUE_2_SLOTS = ("slot-scope", "scope")
_LOOP = re.compile(r"\s*(?:\((?P<listed>.*?)\)|(?P<single>\S.*?))\s+(?:in|of)(?=\s)", re.DOTALL)
_STYLE_BINDING = re.compile(
    r"""/\*.*?(?:\*/|\Z)|(?<![:\w])//[^\n]*|v-bind\(\s*(?:'([^'\n]+)'|"([^"\n]+)"|([\w$.]+)\s*\))""",
    re.DOTALL,
)


class _VueScanner(MarkupScanner):
    has_braces_in_tags = False
    has_braces_in_quotes = False

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._last_closing = text.rfind("}}")

    def is_raw(self, tag: StartTag) -> bool:
        if not tag.is_top_level:
            return super().is_raw(tag)
        return tag.name != "template" or self._language(tag) not in ("", "html")

    def scan_raw_text(self, tag: StartTag) -> list[Token]:
        is_pug = tag.name == "template" and self._language(tag) == "pug"
        return scan_pug(self.text, tag.raw_text) if is_pug and tag.raw_text else []

    def scan_interpolation(self, start: int, tokens: list[Token]) -> int:
        if not self.text.startswith("{{", start) or start + 2 > self._last_closing:
            return start + 1
        end = self.text.index("}}", start + 2)
        tokens.append(Braces(Extent(start + 2, end)))
        return end + 2

    def _language(self, tag: StartTag) -> str:
        language = tag.attribute("lang")
        return self.text[language.value.start : language.value.end] if language and language.value else ""


class VueLowering(ComponentLowering):
    scanner_class = _VueScanner

    _setup: SetupBindings | None = None
    """None without `<script setup>`. A template then sees the instance's members, and no name of the file."""
    _setup_tag: StartTag | None = None
    _has_options = False
    _script_source = NO_IMPORT
    _properties = UNKNOWN

    def script_blocks(self, tags: Sequence[StartTag]) -> list[ScriptBlock]:
        blocks = []
        for tag in tags:
            if tag.name == "script" and tag.raw_text:
                is_setup = tag.attribute("setup") is not None
                if is_setup:
                    self._setup_tag = tag
                blocks.append(ScriptBlock(tag.raw_text, self.script_extension(tag), is_setup, True))
        return blocks

    def declare_implicit_names(self, roots: Sequence[Node], tokens: Sequence[Token]) -> None:
        if self._setup_tag:
            self._setup = read_setup(self.source, roots)
        else:
            self._has_options = declare_options(self, roots)

    def script_source(self) -> int:
        return self._script_source

    def lower_template(self, tokens: Sequence[Token]) -> None:
        self.declare("$event", UNKNOWN)
        if self._setup and self._setup_tag:
            self.bind_type_parameters(self._setup_tag.attribute("generic"))
            self._properties = self._declared_properties(self._setup.properties_type)
        super().lower_template(_compiled_tokens(tokens))

    def lower_start_tag(self, tag: StartTag) -> None:
        if tag.is_top_level:
            self._lower_block(tag)
            return
        directives = [(_directive_name(attribute), attribute) for attribute in tag.attributes]
        # A condition does not see the variables of its element's loop, and only the children see a slot's.
        for name, attribute in directives:
            if name in ("if", "else-if") and attribute.value and not tag.attribute("v-for"):
                lower_condition(self, self.parse_expression(attribute.value))
        for name, attribute in directives:
            if name == "for" and attribute.value:
                self._lower_loop(attribute.value, tag.attribute("v-if") or tag.attribute("v-else-if"))
        self._lower_tag_name(tag)
        for name, attribute in directives:
            self._lower_attribute(name, attribute)
        for name, attribute in directives:
            is_slot = name == "slot" or (attribute.name in _VUE_2_SLOTS and tag.name not in ("td", "th"))
            if is_slot and attribute.value:
                self.enter_scope("block")
                self.bind_parameters(attribute.value)

    def name(self, node: Node, role: Role = "read", prefix: str = "") -> int:
        name = self.text(node)
        if not self.in_template or prefix or self.scope.find(name):
            return super().name(node, role, prefix)
        is_called = self.source.bytes.startswith(b"(", node.end_byte)
        return self._use_in_template(name, Extent(node.start_byte, node.end_byte), role, is_called)

    def call(self, callee: int, arguments: tuple[int, ...], optional: bool = False) -> int:
        value = super().call(callee, arguments, optional)
        known = reactive_value(self, callee, arguments) if self._setup and not self.in_template else UNKNOWN
        return value if known == UNKNOWN else known

    def _use_in_template(self, name: str, written: Extent, role: Role, is_called: bool = False) -> int:
        setup = self._setup
        if self.scope.find(name):
            return UNKNOWN
        width = len(self.text_at(written))
        if setup is None:
            if not self._has_options:
                return UNKNOWN
            instance = self.root("self", COMPONENT_INSTANCE)
            return self.add(Access("member", instance, name, written.start, role, width=width))
        if name not in self.top_level_names:
            # Where the properties are declared in another file, any name that is not called may be one.
            is_listed = name in setup.properties
            if is_listed or (setup.may_have_more_properties and not is_called and name[0] != "$"):
                member = Access(
                    "member", self._properties, name, written.start, role, optional=True, width=width
                )
                return self.add(member)
        value = self.use_name(name, written, role)
        return self.add(Access("member", value, "value")) if name in setup.refs else value

    def _declared_properties(self, declared_type: Node | None) -> int:
        """The script has counted the names in the type as uses already."""
        first_access = len(self.accesses)
        value = instance_of(self, declared_type)
        for access in self.accesses[first_access:]:
            access.role = ""
        return value

    def _lower_block(self, tag: StartTag) -> None:
        if tag.name == "script":
            self._script_source = max(self._script_source, self.add_source_import(tag.attribute("src")))
        else:
            self.add_source_import(tag.attribute("src"))
        if tag.raw_text is None or not self.markup_at(tag.raw_text).strip():
            return
        if tag.name == "style":
            for match in _STYLE_BINDING.finditer(self.markup, *tag.raw_text):
                if match.lastindex:
                    self.lower_expression(Extent(*match.span(match.lastindex)))
        language = self.attribute_text(tag, "lang")
        is_unread_script = tag.name == "script" and language not in _SCRIPT_LANGUAGES
        if (tag.name == "template" and language != "pug") or is_unread_script:
            span = self.span_at(Extent(tag.start, tag.start + len(tag.name)))
            self.problems.append(Mark(f"a {tag.name} in `{language}` is not read", span))

    def _lower_loop(self, value: Extent, condition: Attribute | None) -> None:
        loop = _LOOP.match(self.markup, *value)
        collection = self.lower_expression(Extent(loop.end(), value.end) if loop else value)
        self.enter_scope("block")
        if loop:
            aliases = (
                Extent(*loop.span("listed")) if loop["listed"] else Extent(value.start, loop.end("single"))
            )
            self.bind_parameters(aliases, self.step("element", collection))
        # Vue 2 lets a condition see the loop's variables. In Vue 3, they would only hide a name from it.
        if condition and condition.value:
            lower_condition(self, self.parse_expression(condition.value))

    def _lower_tag_name(self, tag: StartTag) -> None:
        if tag.name in _NATIVE_ELEMENTS:
            return
        if "." in tag.name:
            self.use_dotted_name(tag.start, tag.name, "call")
            return
        written = Extent(tag.start, tag.start + len(tag.name))
        camel_case = _camel_case(self.text_at(written))
        pascal_case = camel_case[:1].upper() + camel_case[1:]
        name = next((name for name in (camel_case, pascal_case) if name in self.top_level_names), None)
        # Without `<script setup>`, a component is almost always registered under the name of its import.
        if name or pascal_case.isidentifier():
            self.use_name(name or pascal_case, written, "call")

    def _lower_attribute(self, name: str, attribute: Attribute) -> None:
        value = attribute.value
        if attribute.name == "ref" and value and self._setup and self.text_at(value) in self._setup.refs:
            self.use_name(self.text_at(value), value)
        directive = _DIRECTIVE.match(self.markup, attribute.start, attribute.start + len(attribute.name))
        if directive is None:
            return
        if directive["dynamic"]:
            self.lower_expression(Extent(*directive.span("dynamic")))
        if name not in _BUILT_IN_DIRECTIVES and self._setup:
            variable = _camel_case(f"v-{name}")
            if variable in self.top_level_names:
                self.use_name(variable, Extent(attribute.start, directive.end("name")))
        if value is None:
            if name == "bind" and directive["argument"]:
                written = Extent(*directive.span("argument"))
                self._use_in_template(_camel_case(self.text_at(written)), written, "read")
        elif name == "on":
            self._lower_handler(value)
        elif name not in ("if", "else-if", "for", "slot"):
            self.lower_expression(value)

    def _lower_handler(self, value: Extent) -> None:
        """A handler is a function to call, or else statements."""
        code = self.markup_at(value)
        if IDENTIFIER.fullmatch(code):
            self._use_in_template(self.text_at(value), value, "call", is_called=True)
        elif all(IDENTIFIER.fullmatch(part) for part in code.split(".")):
            self.use_dotted_name(value.start, code, "call")
        elif code.lstrip().startswith("{"):
            self.lower_expression(value)
        else:
            self.enter_scope("block")
            self.lower_statements(value)
            self.leave_scope()


def _directive_name(attribute: Attribute) -> str:
    directive = _DIRECTIVE.match(attribute.name)
    if directive is None:
        return ""
    return directive["name"] or _DIRECTIVE_OF_SIGN[directive["sign"]]


def _camel_case(name: str) -> str:
    return re.sub(r"-(\w)", lambda match: match[1].upper(), name)


def _compiled_tokens(tokens: Sequence[Token]) -> list[Token]:
    """Without the text between the blocks, and without the elements that `v-pre` leaves as they are."""
    compiled = []
    depth = 0
    skipped_depth = None
    for token in tokens:
        if isinstance(token, StartTag):
            depth += 1
            if skipped_depth is None and token.attribute("v-pre"):
                skipped_depth = depth
        if depth and skipped_depth is None:
            compiled.append(token)
        if isinstance(token, EndTag):
            if skipped_depth == depth:
                skipped_depth = None
            depth -= 1
    return compiled
