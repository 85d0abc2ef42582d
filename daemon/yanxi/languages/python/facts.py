"""Reads the facts of a Python file."""

import ast
import re
import warnings
from importlib.resources import files

import tree_sitter_python
from msgspec.structs import replace
from tree_sitter import Node

from yanxi.languages.python import imports, literals
from yanxi.languages.python.references import ReferenceReader
from yanxi.languages.python.resolver import OPEN_PACKAGE
from yanxi.languages.python.scopes import LOCAL, Scope, Scopes, captured_names, parameter_names, targets_in
from yanxi.languages.syntax import Grammar, Source, one_line
from yanxi.model.facts import FILE_SCOPE, OWN_TYPE, Definition, DefinitionKind, Facts, Import, Mark
from yanxi.model.positions import Span

GRAMMAR = Grammar(tree_sitter_python.language, files(__package__).joinpath("facts.scm").read_text("utf-8"))

_IMPORTING_CALLS = ("import_module", "importlib.import_module", "__import__")
_COMMENT = re.compile(r"#[^\n'\"]*$", re.MULTILINE)


def extract(text: str) -> Facts:
    return _Reader(text).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._source = Source(text)
        self._root = GRAMMAR.parse(self._source.bytes)
        self._captures = GRAMMAR.captures(self._root)
        self._scopes = Scopes(self._root, self._captures)
        self._guards = imports.Guards(self._source, self._captures)
        self._definitions: list[Definition] = []
        self._imports: list[Import] = []
        self._global_writes: list[Mark] = []
        self._bound_at: set[int] = set()
        self._assigned: dict[int, Node] = {}
        self._all: list[tuple[str, ...] | None] = []

    def read(self) -> Facts:
        source = self._source
        self._read_declarations()
        self._read_imports()
        self._read_targets()
        self._read_functions_and_classes()
        for node in self._nodes("nonlocal"):
            self._scopes.at(node.start_byte).names.pop(source.slice(node), None)
        reader = ReferenceReader(source, self._scopes, self._guards, self._bound_at, self._assigned)
        references = reader.read(self._captures)
        for reference, node in reader.calls_named(_IMPORTING_CALLS):
            if reference.origin >= FILE_SCOPE and (found := imports.read_call(source, node, self._guards)):
                self._imports.append(found)
        defined = {definition.name for definition in self._definitions}
        imported = {item.alias for item in self._imports if item.top_level}
        self._global_writes += reader.mutations
        spelt_out = len(self._all) == 1 and not reader.touches_all
        return Facts(
            tuple(sorted(self._definitions, key=lambda definition: definition.span)),
            tuple(self._imports),
            references,
            star_names=self._all[0] if spelt_out else None,
            package=OPEN_PACKAGE if reader.makes_submodules or "__path__" in defined else "",
            doc=literals.docstring(source, self._root),
            open_ended=self._root.has_error or reader.makes_names or "__getattr__" in defined | imported,
            problem=self._problem() if self._root.has_error else None,
            ignores=source.ignores(self._captures.get("comment", ())),
            arguments=tuple(literals.literal_argument(source, call) for call in self._nodes("literal_call")),
            error_codes=tuple(
                mark for pair in self._nodes("nested_pair") for mark in literals.error_codes(source, pair)
            ),
            global_writes=tuple(sorted(self._global_writes, key=lambda mark: mark.span)),
        )

    def _nodes(self, capture: str) -> list[Node]:
        return sorted(set(self._captures.get(capture, ())), key=lambda node: (node.start_byte, node.end_byte))

    def _read_declarations(self) -> None:
        for node in self._nodes("global"):
            self._scopes.at(node.start_byte).globals.add(self._source.slice(node))
        for node in self._captures.get("yield", ()):
            self._scopes.at(node.start_byte).is_generator = True
        for scope in self._scopes.inner:
            name = scope.node.child_by_field_name("name")
            if name and scope.parent and scope.kind != "anonymous":
                if scope.parent.kind == "module":
                    scope.qualified = self._source.text(name)
                elif scope.parent.kind == "class" and scope.parent.qualified:
                    scope.qualified = f"{scope.parent.qualified}.{self._source.text(name)}"

    def _read_imports(self) -> None:
        for node in self._nodes("import"):
            scope = self._scopes.at(node.start_byte)
            for item in imports.read_statement(self._source, node, self._guards, scope.kind == "module"):
                alias = (item.alias or "").encode()
                if alias in scope.globals:
                    item = replace(item, top_level=True)
                elif alias and scope.kind != "module":
                    earlier = scope.names.get(alias, -1)
                    same = earlier >= 0 and self._imports[earlier].source == item.source == item.alias
                    scope.bind(alias, earlier if same else len(self._imports))
                self._imports.append(item)

    def _read_targets(self) -> None:
        for pattern in self._nodes("target"):
            for node in targets_in(pattern):
                if node.type == "identifier":
                    self._bind(self._scopes.at(node.start_byte), node, "value")
                else:
                    self._assigned[node.start_byte] = node
        for node in self._nodes("alias"):
            self._bind(self._scopes.at(node.start_byte), next(targets_in(node), node), "type")
        for node in self._nodes("walrus"):
            scope = self._scopes.at(node.start_byte)
            while scope.parent and scope.kind == "anonymous" and scope.node.type != "lambda":
                scope = scope.parent
            self._bind(scope, node, "value")
        for case in self._nodes("case"):
            for node in captured_names(case):
                self._bind(self._scopes.at(node.start_byte), node, "value")

    def _read_functions_and_classes(self) -> None:
        for scope in self._scopes.inner:
            name = scope.node.child_by_field_name("name")
            outer = scope.parent or scope
            for position, parameter in enumerate(parameter_names(scope.node)):
                spelt = self._source.slice(parameter)
                is_self = position == 0 and spelt in (b"self", b"cls") and scope.qualified and outer.qualified
                self._bound_at.add(parameter.start_byte)
                scope.names[spelt] = OWN_TYPE if is_self else LOCAL
            if name and scope.qualified:
                kind: DefinitionKind = (
                    "class" if scope.kind == "class" else "method" if outer.qualified else "function"
                )
                outer.bind(self._source.slice(name))
                self._define_scope(scope, name, kind)
            elif name:
                self._bind(outer, name, "value")

    def _bind(self, scope: Scope, node: Node, kind: DefinitionKind) -> None:
        self._bound_at.add(node.start_byte)
        spelt = self._source.slice(node)
        # In code that is being typed, the parser makes up an empty name where one is missing.
        if not spelt:
            return
        if spelt in scope.globals and scope.kind != "module":
            self._global_writes.append(Mark(self._source.text(node), self._source.span(node)))
            scope = self._scopes.module
        if scope.kind == "module" and spelt == b"__all__":
            assignment = node.parent if node.parent and node.parent.type == "assignment" else node
            self._all.append(literals.string_list(self._source, assignment.child_by_field_name("right")))
        if scope.kind == "module" or (scope.kind == "class" and scope.qualified and spelt not in scope.names):
            self._define_value(scope, node, kind)
        scope.bind(spelt)

    def _define_value(self, scope: Scope, node: Node, kind: DefinitionKind) -> None:
        name, span = self._source.text(node), self._source.span(node)
        qualified = f"{scope.qualified}.{name}" if scope.qualified else name
        start = node.start_byte
        signature = self._source.bytes[start : start + 100].partition(b"\n")[0].decode(errors="ignore")
        self._definitions.append(
            Definition(qualified, kind, span, span.line, signature, public=name[0] != "_")
        )

    def _define_scope(self, scope: Scope, name: Node, kind: DefinitionKind) -> None:
        source, node = self._source, scope.node
        colon = next((child for child in node.children if child.type == ":"), name)
        header = source.bytes[node.start_byte : colon.start_byte].decode(errors="replace")
        if "\n" in header:
            header = (
                one_line(_COMMENT.sub("", header)).replace("( ", "(").replace(", )", ")").replace(" )", ")")
            )
        self._definitions.append(
            Definition(
                scope.qualified,
                kind,
                source.span(name),
                node.end_point[0] + 1,
                header,
                literals.docstring(source, node.child_by_field_name("body")),
                not source.slice(name).startswith(b"_"),
                scope.is_generator and kind != "class",
            )
        )

    def _problem(self) -> Mark | None:
        """The grammar refuses some valid code, so Python's own parser has the last word."""
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(self._text)
        except SyntaxError as error:
            line, column = error.lineno or 1, max(error.offset or 1, 1)
            return Mark(f"syntax error: {error.msg}", Span(line, column, line, column + 1))
        except (ValueError, RecursionError, MemoryError):
            return self._source.syntax_error(self._root)
        return None
