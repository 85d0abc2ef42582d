"""Reads imports and re-exports: statements, `require` and `import()`."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from yanxi.languages.syntax import Source
from yanxi.languages.typescript.nodes import destructured, field, items, key_node, string_content
from yanxi.languages.typescript.parsing import IMPORT_TYPE
from yanxi.languages.typescript.scopes import PARAMETER, Scope
from yanxi.model.facts import DEFAULT, EVERYTHING, Export, Import
from yanxi.model.positions import Span, name_span

_TYPE_ONLY = re.compile(rb"(?:import|export)\s+type(?:\s*[{*]|\s+(?!from\s*[\"'])[^\s,=])")
_REFERENCE_PATH = re.compile(rb"""///\s*<reference\s+path\s*=\s*["']([^"'\n]+)""")
_STATEMENT = re.compile(rb"""^(?:import|export|\})(?:[^\n"'`]*\bfrom)?[ ]*["']([^"'\n]+)["']""", re.MULTILINE)
_TYPE_CONTEXTS = re.compile(r"type_\w+|\w+_type|constraint")


class ImportReader:
    def __init__(self, source: Source) -> None:
        self.found: list[Import] = []
        self.reexports: list[Export] = []
        self.loaded_by: dict[int, int] = {}
        """For the id of each `require("a")` or `require("a").b`, the index of its import."""
        self.try_depth = 0
        self._source = source

    def read_statement(self, node: Node, scope: Scope) -> None:
        """`import ... from "a"`, `import a = require("a")` or `export ... from "a"`."""
        clause = items(node)[0]
        holder = clause if clause.type == "import_require_clause" else node
        content = string_content(holder.child_by_field_name("source"))
        if content is None:
            return
        text, span = self._source.text, self._source.span
        path, place, is_top = text(content), span(content), scope.parent is None
        all_types = bool(_TYPE_ONLY.match(self._source.bytes, node.start_byte))
        is_export, count = node.type == "export_statement", len(self.found)

        def add(name: str, name_node: Node | None, alias: str, is_type: bool = False) -> None:
            if not is_export:
                scope.bind(alias.encode(), len(self.found))
            elif is_top:
                self.reexports.append(Export(alias, origin=len(self.found)))
            where, bound = span(name_node) if name_node else None, "" if is_export else alias
            self.found.append(Import(path, place, name, where, bound, is_top, all_types or is_type))

        for part in items(clause) if clause.type in ("import_clause", "import_require_clause") else [clause]:
            if part.type == "identifier":
                add(DEFAULT if holder is node else "", part if holder is node else None, text(part))
            elif part.type in ("namespace_import", "namespace_export"):
                add("", None, text(key_node(part.children[-1]) or part))
            elif part.type in ("named_imports", "export_clause"):
                for specifier in items(part):
                    if name := key_node(specifier.child_by_field_name("name")):
                        alias = key_node(specifier.child_by_field_name("alias")) or name
                        add(text(name), name, text(alias), specifier.children[0].type == "type")
            elif is_export:
                add(EVERYTHING, None, EVERYTHING)
        if len(self.found) == count:
            self.found.append(Import(path, place, top_level=is_top, type_only=all_types))

    def loaded_source(self, node: Node, scope: Scope) -> Node | None:
        """The literal path, where an expression is a `require(...)` or an `import(...)`."""
        if node.type != "call_expression":
            return None
        function = field(node, "function")
        is_require = self._source.slice(function) == b"require" and scope.origin(b"require") != PARAMETER
        if is_require or function.type == "import":
            return string_content(next(iter(items(node.child_by_field_name("arguments"))), None))
        return None

    def add_call(self, content: Node, scope: Scope, name: Node | None = None, type_only: bool = False) -> int:
        """Record a `require` or an `import()`, or one name taken from it, and give its index."""
        source = self._source
        self.found.append(
            Import(
                source.text(content),
                source.span(content),
                source.text(name) if name else "",
                source.span(name) if name else None,
                top_level=scope.parent is None,
                type_only=type_only,
                optional=self.try_depth > 0,
            )
        )
        return len(self.found) - 1

    def bind(self, pattern: Node, content: Node, scope: Scope, name: Node | None = None) -> bool:
        """Let the variables of a pattern stand for what is loaded. False if none can."""
        if pattern.type == "identifier":
            bindings = [(name, pattern, False)]
        elif pattern.type == "object_pattern" and name is None:
            bindings = list(destructured(pattern))
        else:
            return False
        for key, target, has_default in bindings:
            index = self.add_call(content, scope, key)
            alias = "" if target.named_child_count else self._source.text(target)
            item = self.found[index]
            self.found[index] = replace(item, alias=alias, optional=item.optional or has_default)
            scope.bind(alias.encode(), index)
        return bool(bindings)

    def add_augmented(self, content: Node) -> int:
        """`declare module "./a"` adds names to a file without depending on it."""
        path, span = self._source.text(content), self._source.span(content)
        self.found.append(Import(path, span, top_level=False, type_only=True, optional=True, implied=True))
        return len(self.found) - 1

    def read_directive(self, comment: Node) -> None:
        if found := _REFERENCE_PATH.match(self._source.bytes, comment.start_byte, comment.end_byte):
            path = found[1].decode()
            span = self._group_span(found, 1, comment.start_point[0])
            self.found.append(Import(path if path[0] in "./" else f"./{path}", span, type_only=True))

    def read_masked_type(self, node: Node) -> None:
        """An `import("./a").B` that had to be hidden from the grammar."""
        if found := IMPORT_TYPE.match(self._source.bytes, node.start_byte):
            row, name = node.start_point[0], (found[2] or b"").decode()
            place = self._group_span(found, 2, row) if name else None
            span = self._group_span(found, 1, row)
            self.found.append(Import(found[1].decode(), span, name, place, top_level=False, type_only=True))

    def salvage(self, root: Node) -> None:
        """Keep the dependencies of the statements that a syntax error swallowed."""
        known = {item.source for item in self.found}
        for found in _STATEMENT.finditer(self._source.bytes):
            node, path = root.descendant_for_byte_range(found.start(), found.start() + 1), found[1].decode()
            if node and node.type not in ("comment", "string_fragment") and path not in known:
                row = self._source.bytes.count(b"\n", 0, found.start())
                is_type = bool(_TYPE_ONLY.match(found[0]))
                self.found.append(Import(path, self._group_span(found, 1, row), type_only=is_type))

    def _group_span(self, found: re.Match[bytes], group: int, row: int) -> Span:
        start = found.start(group)
        column = self._source.column(start, start - self._source.bytes.rfind(b"\n", 0, start) - 1)
        return name_span(row + 1, column, found[group].decode())


def is_in_type(node: Node) -> bool:
    """Whether an `import(...)` is part of a type, and so loads nothing."""
    outer = node.parent
    while outer and outer.type == "member_expression":
        outer = outer.parent
    if outer and outer.type in ("as_expression", "satisfies_expression"):
        return outer.start_byte != node.start_byte
    return bool(outer and _TYPE_CONTEXTS.fullmatch(outer.type))
