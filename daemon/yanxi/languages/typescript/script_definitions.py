"""Reads what the top-level statements define and export.

This runs before the walk, which needs to know what `this` means, and again for what CommonJS exports. The
walk describes each declaration by its node, and `finished` joins those descriptions to the names found here.
"""

import re
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from yanxi.languages.typescript.nodes import (
    FUNCTION_VALUES,
    bound_names,
    chain,
    dotted_name,
    field,
    is_cast,
    key_node,
    unwrapped,
)
from yanxi.languages.typescript.parsing import NAMELESS_DEFAULT
from yanxi.languages.typescript.script_literals import documentation
from yanxi.languages.typescript.script_lowering import ScriptLowering
from yanxi.syntax.drafts import ItemDraft
from yanxi.syntax.facts import Import
from yanxi.syntax.outlines import Definition
from yanxi.syntax.source import Source, signature_line
from yanxi.syntax.summaries import DEFAULT, WHOLE_UNIT, Export, Item, ItemKind
from yanxi.syntax.trees import children

_KINDS: dict[str, ItemKind] = {
    **dict.fromkeys(FUNCTION_VALUES, "function"),
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "function_signature": "function",
    "method_definition": "function",
    "method_signature": "function",
    "abstract_method_signature": "function",
    "function_type": "function",
    "class": "class",
    "class_declaration": "class",
    "abstract_class_declaration": "class",
    "interface_declaration": "interface",
    "type_alias_declaration": "type",
    "enum_declaration": "type",
    "internal_module": "type",
    "module": "type",
}
_MEMBERS = frozenset(
    """method_definition method_signature abstract_method_signature public_field_definition field_definition
    property_signature enum_assignment property_identifier""".split()
)
_COMMENT = re.compile(r"/\*.*?\*/|(?<!:)//[^\n'\"]*$", re.MULTILINE | re.DOTALL)
_PRIVATE = re.compile(rb"\b(?:private|protected)\s")
_LONGEST_VALUE = 100
_MOST_PROPERTIES = 500


class _Declared(NamedTuple):
    definition: Definition
    value: int
    """The id of the node that it is given as its value, such as a function."""
    holders: tuple[int, ...]
    """The ids of the nodes that may declare its type."""
    is_a_type: bool
    """Whether `value` is a function type, as for a property of an interface."""
    is_cast: bool
    """Whether `as` gives the value a type, which then counts as declared."""


class DefinitionReader:
    def __init__(self, source: Source) -> None:
        self.exports: list[Export] = []
        self.has_export_statement = False
        self.assigned: Node | None = None
        """What `export =` exports."""
        self.owners: dict[int, str] = {}
        """By the id of its node, the item that each class, prototype method or property belongs to."""
        self._declared: list[_Declared] = []
        self._in_namespaces: set[str] = set()
        self._source = source

    def read(self, root: Node) -> None:
        for statement in root.named_children:
            if statement.type == "export_statement":
                self._read_export(statement)
            else:
                self._declare(statement, statement, "")

    def names(self) -> set[str]:
        return {declared.definition.name for declared in self._declared}

    def define(
        self,
        name: str,
        place: Node,
        holder: Node,
        value: Node | None,
        statement: Node,
        is_inline: bool = False,
    ) -> None:
        """`holder` spans the definition, `value` decides its kind, and its JSDoc is above `statement`."""
        source = self._source
        has_cast = value is not None and is_cast(value)
        value = unwrapped(value) if value else holder
        kind = _KINDS.get(value.type, "value")
        owner, dot, _ = name.rpartition(".")
        body = value.child_by_field_name("body") if kind != "value" else None
        start = holder.start_byte
        if kind == "class" and value.children[0].type == "decorator":
            start = next(child.start_byte for child in value.children if child.type != "decorator")
        if body or kind == "function":
            header = source.bytes[start : body.start_byte if body else holder.end_byte]
        else:
            header = source.bytes[start : min(holder.end_byte, start + _LONGEST_VALUE)].partition(b"\n")[0]
        is_private = bool(dot) and (
            ".#" in name or bool(_PRIVATE.search(source.bytes, start, place.start_byte))
        )
        definition = Definition(
            name,
            "method" if dot and kind == "function" else kind,
            source.span(place),
            holder.end_point[0] + 1,
            _signature(header),
            documentation(source, statement),
            not is_private,
            kind == "function" and b"*" in header and any(child.type == "*" for child in value.children),
            is_inline and kind != "function",
        )
        self._declared.append(
            _Declared(definition, value.id, (place.id, holder.id), value.type == "function_type", has_cast)
        )
        if dot and (is_inline or kind not in ("class", "interface", "type")):
            self.owners[value.id] = owner if kind == "function" and not is_inline else ""
        elif value.type == "object":
            self._read_properties(name, value)
        elif kind in ("class", "interface", "type"):
            self.owners[value.id] = name
            self._read_members(name, value, body)

    def drop_imported(self, imports: list[Import]) -> None:
        """`const a = require("a")` is an import, though it looks like a variable."""
        lines = {item.alias: item.span.line for item in imports if item.top_level}
        kept = []
        for declared in self._declared:
            definition = declared.definition
            if not definition.span.line <= lines.get(definition.name, 0) <= definition.end_line:
                kept.append(declared)
        self._declared = kept

    def finished(self, exports: list[Export], walk: ScriptLowering) -> tuple[list[Item], list[Definition]]:
        """In source order, and public only where exported. Overloads share the JSDoc of the first."""
        exported = {export.local for export in exports}
        docs: dict[str, str] = {}
        items = []
        definitions = []
        for declared in sorted(self._declared, key=lambda declared: declared.definition.span):
            name = declared.definition.name
            is_public = declared.definition.public and name.partition(".")[0] in exported
            docs[name] = declared.definition.doc or docs.get(name, "")
            definitions.append(replace(declared.definition, public=is_public, doc=docs[name]))
            item = _item(definitions[-1], declared, walk.shapes)
            if name in self._in_namespaces:
                # An interface or a class of the namespace's name does not require it.
                item = replace(item, traits=(*item.traits, "static"))
            items.append(item)
        return [*items, *walk.items()], sorted([*definitions, *walk.fields], key=lambda placed: placed.span)

    def _read_export(self, statement: Node) -> None:
        text = self._source.text
        words = [child.type for child in statement.children]
        if "=" in words:
            self.assigned = children(statement)[-1]
            return
        self.has_export_statement |= "namespace" not in words
        if declaration := statement.child_by_field_name("declaration"):
            names = self._declare(declaration, statement, "")
            self.exports += (Export(DEFAULT if "default" in words else name, name) for name in names)
        elif value := statement.child_by_field_name("value"):
            local = dotted_name(self._source, unwrapped(value))
            if not local:
                local = DEFAULT
                self.define(DEFAULT, statement.children[words.index("default")], value, value, statement)
            self.exports.append(Export(DEFAULT, local))
        elif "export_clause" in words and "from" not in words:
            for specifier in children(statement.children[words.index("export_clause")]):
                name = field(specifier, "name")
                alias = key_node(specifier.child_by_field_name("alias")) or name
                self.exports.append(Export(text(alias).replace("module.exports", WHOLE_UNIT), text(name)))

    def _declare(self, node: Node, statement: Node, prefix: str) -> list[str]:
        """Define what a statement declares, and give the names."""
        kind = node.type
        text = self._source.text
        if kind in ("ambient_declaration", "expression_statement", "export_statement"):
            inner = children(node)
            return self._declare(inner[-1], statement, prefix) if inner else []
        declared: list[tuple[Node, Node, Node | None]] = []
        if kind in ("lexical_declaration", "variable_declaration"):
            for declarator in children(node):
                pattern = field(declarator, "name")
                value = declarator.child_by_field_name("value")
                holder = node if node.named_child_count == 1 else declarator
                declared += (
                    (name, holder, value if name == pattern else None) for name in bound_names(pattern)
                )
        elif kind == "import_alias":
            declared.append((node.named_children[0], node, None))
        elif kind in _KINDS and (name := node.child_by_field_name("name")) and name.type != "string":
            if text(name) == NAMELESS_DEFAULT:
                self.define(DEFAULT, name, node, node, statement)
                self.exports.append(Export(DEFAULT, DEFAULT))
            else:
                declared.append((chain(name)[0], node, node))
        elif kind == "assignment_expression" and not prefix:
            self._read_prototype_method(node, statement)
        for place, holder, value in declared:
            self.define(prefix + text(place), place, holder, value, statement)
        return [text(place) for place, _, _ in declared]

    def _read_prototype_method(self, assignment: Node, statement: Node) -> None:
        """`Cart.prototype.add = function () {}`, or `cart.add = function () {}`."""
        target = field(assignment, "left")
        value = field(assignment, "right")
        name = dotted_name(self._source, target).replace(".prototype.", ".")
        if (
            value.type in FUNCTION_VALUES
            and name.count(".") == 1
            and not name.startswith(("exports.", "module."))
        ):
            self.define(name, chain(target)[-1], assignment, value, statement)

    def _read_properties(self, owner: str, literal: Node) -> None:
        """Those of an object that a top-level variable holds. A large one is data."""
        properties = children(literal)
        if len(properties) > _MOST_PROPERTIES:
            return
        for item in properties:
            key = key_node(item.child_by_field_name("key") or field(item, "name"))
            if key and item.type != "spread_element" and "." not in self._source.text(key):
                name = f"{owner}.{self._source.text(key)}"
                self.define(name, key, item, item.child_by_field_name("value"), item, is_inline=True)
                self.owners[item.id] = "" if item.type == "method_definition" else owner

    def _read_members(self, owner: str, node: Node, body: Node | None) -> None:
        if node.type == "type_alias_declaration" and field(node, "value").type == "object_type":
            body = field(node, "value")
        if body is None:
            return
        for member in body.named_children:
            if member.type in _MEMBERS or (node.type == "enum_declaration" and member.type == "string"):
                name = key_node(member.child_by_field_name("name") or field(member, "property"))
                if name:
                    value = member.child_by_field_name("value")
                    if member.type == "property_signature" and (typed := member.child_by_field_name("type")):
                        value = typed.named_child(0)
                    self.define(f"{owner}.{self._source.text(name)}", name, member, value, member)
            elif node.type in ("internal_module", "module"):
                names = self._declare(member, member, f"{owner}.")
                self._in_namespaces.update(f"{owner}.{name}" for name in names)


def _item(definition: Definition, declared: _Declared, shapes: dict[int, ItemDraft]) -> Item:
    """A declared type counts before what the value shows."""
    holder = next((shapes[node].finished for node in declared.holders if node in shapes), None)
    value = shapes[declared.value].finished if declared.value in shapes else None
    shape = value or holder or Item("", "value")
    if declared.is_cast and definition.kind != "class":
        shape = holder or Item("", "value")
        shape = replace(shape, traits=tuple(dict.fromkeys((*shape.traits, "annotated"))))
    elif holder and value and holder is not value:
        if "annotated" in holder.traits and not declared.is_a_type:
            shape = holder
        elif definition.kind == "value":
            shape = replace(holder, complete=value.complete)
        else:
            shape = replace(value, traits=(*value.traits, *holder.traits))
    if shape.complete and definition.kind == "value" and "." not in definition.name:
        # Its properties are items, which take the place of its type.
        shape = replace(shape, type=None)
    return replace(shape, name=definition.name, kind=definition.kind, public=definition.public)


def _signature(header: bytes) -> str:
    text = header.decode(errors="ignore")
    if "\n" in text or len(text) > _LONGEST_VALUE:
        text = signature_line(_COMMENT.sub("", text))
    return text.rstrip(" ;{").removesuffix(" =>")
