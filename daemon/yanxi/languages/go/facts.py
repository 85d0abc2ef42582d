"""Reads the facts of a Go file."""

import re
from bisect import bisect_right
from operator import attrgetter

from msgspec.structs import replace
from tree_sitter import Node

from yanxi.languages.go import literals
from yanxi.languages.go.definitions import DefinitionReader
from yanxi.languages.go.grammar import GRAMMAR, parse
from yanxi.languages.go.references import ReferenceReader
from yanxi.languages.go.scopes import Locals
from yanxi.languages.syntax import Source
from yanxi.model.facts import EVERYTHING, Definition, Facts, Import, Mark
from yanxi.model.positions import START_OF_FILE

NO_PACKAGE = "_"
"""The package of a file that is not built with its neighbours: `//go:build ignore` or `gccgo`."""

_IGNORED = re.compile(
    rb"^//(?:go:build|[ \t]*\+build)[ \t]+(?:ignore|gccgo)(?:[ \t]*(?:&&(?:[^|(\n]|\([^()\n]*\))*+)?|,\S*)$",
    re.MULTILINE,
)
ONLY_WHEN_INSTRUMENTED = re.compile(
    rb"^//(?:go:build|[ \t]*\+build)[ \t]+(?:race|[am]san)[ \t]*$", re.MULTILINE
)


def extract(text: str) -> Facts:
    source = Source(text)
    root, method_type_parameters = parse(source.bytes)
    captures = GRAMMAR.captures(root)
    definitions = DefinitionReader(source, captures.get("comment", []))
    definitions.read(root)

    clause = next((node for node in root.children if node.type == "package_clause"), None)
    package = clause.children[-1] if clause else None
    is_ignored = bool(clause and _IGNORED.search(source.bytes, 0, clause.start_byte))
    specs = sorted(captures.get("import", ()), key=attrgetter("start_byte"))

    names = Locals(source, captures)
    names.found += ((offset, names.scope_end(offset), name, "") for offset, name in method_type_parameters)
    names.declared_at |= definitions.declared_at
    names.declared_at.update(node.start_byte for node in (*specs, package) if node)
    reader = ReferenceReader(source, captures, definitions.embedded_at)
    references = reader.read(names)

    problem = source.syntax_error(root) if root.has_error else None
    if is_ignored:
        # Nothing compiles such a file, so it may rely on names that come from elsewhere.
        references = [replace(use, optional=True) for use in references]
    elif problem:
        # From the broken declaration on, a local variable may have been taken for something else.
        broken = next((node for node in root.children if node.has_error), root).start_point[0]
        references = [replace(use, optional=True) if use.line > broken else use for use in references]
    elif clause and ONLY_WHEN_INSTRUMENTED.search(source.bytes, 0, clause.start_byte):
        # Such a file may be built only by `go test -race`, and so set a variable of the package's tests.
        references = [replace(use, optional=True) if use.role == "write" else use for use in references]
    elif not package:
        problem = Mark("syntax error: expected `package`", START_OF_FILE)
    arguments = literals.literal_arguments(source, captures.get("collection", []))
    return Facts(
        tuple(definitions.found),
        tuple(filter(None, (_import(source, spec, is_ignored) for spec in specs))),
        tuple(references),
        package=NO_PACKAGE if is_ignored else source.text(package) if package else "",
        doc=definitions.doc(clause) if clause and not is_ignored else "",
        open_ended=is_ignored or problem is not None,
        problem=None if is_ignored else problem,
        ignores=source.ignores(captures.get("comment", ())),
        arguments=tuple(sorted(arguments, key=attrgetter("span"))),
        error_codes=tuple(literals.error_codes(source, root)),
        global_writes=_after_start_up(reader.writes, definitions.found),
    )


def _import(source: Source, spec: Node, is_ignored: bool) -> Import | None:
    path, name = spec.child_by_field_name("path"), spec.child_by_field_name("name")
    if not path or not (imported := literals.string_value(source, path)):
        return None
    alias = source.text(name) if name else None
    taken = EVERYTHING if alias == "." else ""
    return Import(
        imported, source.span(path), taken, alias="" if alias in (".", "_") else alias, implied=is_ignored
    )


def _after_start_up(writes: list[Mark], definitions: list[Definition]) -> tuple[Mark, ...]:
    """`init` and `var _ =` give variables their first values, so their assignments are no side effects."""
    lines = [definition.span.line for definition in definitions] if writes else []
    return tuple(
        write
        for write in writes
        if (index := bisect_right(lines, write.span.line))
        and (around := definitions[index - 1]).name != "init"
        and write.span.line <= around.end_line
    )
