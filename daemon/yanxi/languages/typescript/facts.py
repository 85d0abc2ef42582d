"""Reads the facts of a TypeScript or JavaScript file."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from yanxi.languages.syntax import Source
from yanxi.languages.typescript import literals
from yanxi.languages.typescript.commonjs import CommonJsReader
from yanxi.languages.typescript.definitions import DefinitionReader
from yanxi.languages.typescript.parsing import TYPESCRIPT_EXTENSIONS, parse
from yanxi.languages.typescript.scopes import Scope
from yanxi.languages.typescript.visits import VISITS
from yanxi.languages.typescript.walker import Walker
from yanxi.model.facts import FILE_SCOPE, WHOLE_UNIT, Export, Facts, Mark, Reference, in_export_order
from yanxi.model.positions import START_OF_FILE

_EXPECTED_ERROR = re.compile(rb"@ts-(?:expect-error|ignore)")
MAY_BE_GLOBAL = re.compile(
    r"""[^a-z].*|(?:set|clear)(?:Timeout|Interval|Immediate)|\w+AnimationFrame|(?:en|de)codeURI\w*|\w+Storage
    |parse(?:Int|Float)|is(?:NaN|Finite)|(?:before|after)(?:Each|All)?|atob|btoa|browser|chrome|console|crypto
    |describe|document|expect|fetch|global|globalThis|history|indexedDB|it|jest|location|module|navigator
    |performance|process|queueMicrotask|require|self|structuredClone|test|window""",
    re.VERBOSE,
)
MINIFIED_LINE_LENGTH = 400
_MINIFIED_BLOCKS = 50


def extract(text: str, extension: str) -> Facts:
    is_typed = extension in TYPESCRIPT_EXTENSIONS
    if not is_typed and _is_minified(text):
        problem = Mark("the file is minified; list it under `exclude` in project.json", START_OF_FILE)
        return Facts(open_ended=True, problem=problem)
    source = Source(text)
    root = parse(source.bytes, extension)
    definitions = DefinitionReader(source)
    definitions.read(root)
    walker = Walker(source, VISITS, is_typed, definitions.own_types)
    top = Scope()
    walker.walk(root.named_children, top)
    walker.references.read(walker.uses)
    if root.has_error:
        walker.imports.salvage(root)

    imports, references = walker.imports.found, walker.references.in_order()
    definitions.drop_imported(imports)
    exports = definitions.exports + walker.imports.reexports
    commonjs = CommonJsReader(source, definitions, walker.imports)
    if not definitions.has_export_statement or definitions.assigned:
        exports += commonjs.read(walker.references.commonjs)
    # With no exports, `declare module "shop"` is the package itself, and other files may declare more of it.
    is_script = not exports and not definitions.has_export_statement
    is_ambient = is_script and any(item.implied and item.source[0] != "." for item in imports)
    bound = {WHOLE_UNIT, *(found.name for found in definitions.found)}
    bound.update(item.alias or "" for item in imports if item.top_level)
    exports = [
        export
        if export.local.partition(".")[0] in bound or not export.local or _is_lost(export, top, references)
        else replace(export, local="")
        for export in exports
    ]
    if not is_typed and "@" in text:
        taken = {export.name for export in exports}
        exports += (
            Export(name) for name in literals.type_names(source, walker.comments) if name not in taken
        )
    if excused := _excused_lines(source, walker.comments):
        references = [replace(use, optional=True) if use.line in excused else use for use in references]
        imports = [
            replace(item, optional=True)
            if {item.span.line, (item.name_span or item.span).line} & excused
            else item
            for item in imports
        ]
    is_flow = not is_typed and "@flow" in text[:2000]
    return Facts(
        definitions.finished(exports),
        tuple(imports),
        tuple(references),
        in_export_order(exports),
        doc=literals.file_documentation(source, root),
        open_ended=root.has_error or commonjs.open_ended or is_ambient,
        problem=source.syntax_error(root) if root.has_error and not is_flow else None,
        ignores=source.ignores(walker.comments),
        arguments=tuple(
            sorted(
                (literals.literal_argument(source, *call) for call in walker.literal_calls),
                key=lambda argument: argument.span,
            )
        ),
        error_codes=tuple(
            mark for error in walker.error_pairs for mark in literals.error_codes(source, error)
        ),
        global_writes=tuple(walker.references.global_writes),
    )


def _is_lost(export: Export, top: Scope, references: list[Reference]) -> bool:
    """Whether a name that is exported but not defined was left behind by a rename, and is no global."""
    name = export.local
    if name != export.name or name.encode() in top.names or MAY_BE_GLOBAL.fullmatch(name):
        return False
    return {use.role for use in references if use.name == name and use.origin == FILE_SCOPE} - {"call"} == {
        "read"
    }


def _is_minified(text: str) -> bool:
    return len(text) > MINIFIED_LINE_LENGTH * (text.count("\n") + 1) and text.count("){") > _MINIFIED_BLOCKS


def _excused_lines(source: Source, comments: list[Node]) -> set[int]:
    """The lines whose errors the compiler is told to pass over."""
    if b"@ts-" not in source.bytes:
        return set()
    return {node.end_point[0] + 2 for node in comments if _EXPECTED_ERROR.search(source.slice(node))}
