"""`extract` parses a TypeScript or JavaScript file, walks its tree and builds its `Facts`.

Lowering starts here. The state of the walk is in `script_lowering.py`.
"""

import re
from typing import Any

from msgspec.structs import replace
from tree_sitter import Node

from yanxi.languages.typescript import flow, import_lowering, path_strings, script_literals
from yanxi.languages.typescript.commonjs import CommonJsReader
from yanxi.languages.typescript.fragment_parser import Extent, FragmentParser
from yanxi.languages.typescript.parsing import TYPESCRIPT_EXTENSIONS, parse, template_type_arguments
from yanxi.languages.typescript.script_common_names import MAY_BE_GLOBAL
from yanxi.languages.typescript.script_definitions import DefinitionReader
from yanxi.languages.typescript.script_load_steps import load_steps
from yanxi.languages.typescript.script_lowering import COMMONJS_NAMES, ScriptLowering
from yanxi.languages.typescript.script_statements import lower_top_level
from yanxi.languages.typescript.script_validity import proved_fault
from yanxi.model.positions import Mark
from yanxi.syntax.facts import Facts, in_source_order, make_facts
from yanxi.syntax.outlines import Definition
from yanxi.syntax.source import Source
from yanxi.syntax.summaries import WHOLE_UNIT, Export, Item, in_export_order
from yanxi.syntax.trees import walk_deeply

_LINES_WITHOUT_CODE = re.compile(rb"[^\n]*\n(?>[ \t]*(?://[^\n]*|\r)?\n)*+")
"""The rest of a line, and the blank lines and line comments below it, which a directive passes over."""
_EXPECTED_ERROR = re.compile(rb"@ts-(?:expect-error|ignore)")
_MINIFIED_LINE_LENGTH = 400
_MINIFIED_BLOCKS = 50


def is_minified(text: str) -> bool:
    return len(text) > _MINIFIED_LINE_LENGTH * (text.count("\n") + 1) and text.count("){") > _MINIFIED_BLOCKS


def extract(text: str, extension: str) -> Facts:
    is_typed = extension in TYPESCRIPT_EXTENSIONS
    source = Source(text)
    root, is_own_grammar = parse(source.bytes, extension)
    definitions = DefinitionReader(source)
    definitions.read(root)
    suppressed_lines = _suppressed_lines(source, root)
    walk = walk_deeply(
        root, lambda: _lower(ScriptLowering(source, is_typed, definitions.owners, suppressed_lines), root)
    )
    if root.has_error:
        import_lowering.recover_after_errors(walk, root)

    definitions.drop_imported(walk.imports)
    exports = definitions.exports + walk.reexports
    commonjs = CommonJsReader(definitions, walk, root)
    if not definitions.has_export_statement or definitions.assigned:
        exports += commonjs.read()
    # With no exports, `declare module "shop"` is the package itself, and other files may declare more of it.
    is_script = not exports and not definitions.has_export_statement
    # In a file with imports, it only adds to a package.
    is_script = is_script and all(statement.type != "import_statement" for statement in root.named_children)
    is_ambient = is_script and any(item.implied and item.source[0] != "." for item in walk.imports)
    exports = with_known_locals(exports, definitions, walk)
    if not is_typed and "@" in text:
        taken = {export.name for export in exports}
        exports += [
            Export(name) for name in script_literals.type_names(source, walk.comments) if name not in taken
        ]
    if root.has_error or not is_own_grammar:
        walk.forbid_splicing()
    is_flow = not is_typed and flow.is_flow(source.bytes)
    is_refused = root.has_error and not is_flow
    fault = proved_fault(source, root, extension, 0, len(source.bytes)) if is_refused else None
    open_reason = ""
    if root.has_error and is_flow:
        open_reason = "it is written in Flow, and parts of it did not parse"
    elif commonjs.open_ended:
        open_reason = "what it exports is computed at run time"
    elif is_ambient:
        open_reason = "its names are inside `declare module`"
    items, placed = definitions.finished(exports, walk)
    return script_facts(
        walk,
        [root],
        items,
        placed,
        exports,
        open_ended=root.has_error or open_reason != "",
        open_reason=open_reason,
        problem=fault or (source.syntax_error(root) if is_refused else None),
        is_invalid=fault is not None,
        load_steps=load_steps(walk, root.named_children, exports),
        ignores=source.ignores(walk.comments),
    )


def script_facts(
    walk: ScriptLowering,
    roots: list[Node],
    items: list[Item],
    definitions: list[Definition],
    exports: list[Export],
    **other_fields: Any,
) -> Facts:
    """The facts that a walk has collected. A component has a root for each of its scripts."""
    source = walk.source
    mutations = [
        Mark(access.name, source.span(node)) for access, node in walk.mutated if access.kind == "name"
    ]
    references = [reference for root in roots for reference in path_strings.in_source(source, root)]
    return make_facts(
        items,
        definitions,
        walk.bodies,
        walk.imports,
        in_export_order(exports),
        doc=script_literals.file_documentation(source, roots[0]) if roots else "",
        references=in_source_order(references),
        arguments=in_source_order(walk.arguments),
        error_codes=in_source_order(walk.error_codes),
        global_writes=in_source_order(mark for mark in mutations if mark.text not in COMMONJS_NAMES),
        **other_fields,
    )


def _lower(walk: ScriptLowering, root: Node) -> ScriptLowering:
    for statement in root.named_children:
        lower_top_level(walk, statement)
    walk.end_body()
    if walk.is_typed:
        _lower_masked_type_arguments(walk, root)
    return walk


def _lower_masked_type_arguments(walk: ScriptLowering, root: Node) -> None:
    """The names in the `<T>` of a tagged template are uses too, though it is hidden from the grammar."""
    extents = [
        Extent(start, end)
        for start, end in template_type_arguments(walk.source.bytes)
        if (node := root.descendant_for_byte_range(start, end)) and node.type == "call_expression"
    ]
    if not extents:
        return
    parser = FragmentParser(walk.source.bytes)
    walk.enter_scope("function")
    for extent in extents:
        call = parser.parse(extent, b"0", b"()").descendant_for_byte_range(*extent)
        if call and call.type == "type_arguments":
            walk.value(call)
    walk.leave_scope()
    walk.end_body()
    walk.forbid_splicing()


def with_known_locals(
    exports: list[Export], definitions: DefinitionReader, walk: ScriptLowering
) -> list[Export]:
    """An export of a name that the file does not define may be of a global, and then leads nowhere."""
    bound = {"", WHOLE_UNIT, *definitions.names()}
    bound.update(item.alias or "" for item in walk.imports if item.top_level)
    checked = []
    for export in exports:
        is_bound = export.local.partition(".")[0] in bound
        if not is_bound:
            # The uses of that name in every function decide.
            walk.forbid_splicing()
        checked.append(
            export if is_bound or _is_left_by_a_rename(export, walk) else replace(export, local="")
        )
    return checked


def _is_left_by_a_rename(export: Export, walk: ScriptLowering) -> bool:
    name = export.local
    if name != export.name or name in walk.scope.names or MAY_BE_GLOBAL.fullmatch(name):
        return False
    # It may be declared in a `declare module` block.
    if any(item.implied for item in walk.imports):
        return False
    return walk.top_level_roles.get(name, set()) - {"call"} == {"read"}


def _suppressed_lines(source: Source, root: Node) -> set[int]:
    """The lines whose errors `@ts-expect-error` or `@ts-ignore` suppresses."""
    lines = set()
    for directive in _EXPECTED_ERROR.finditer(source.bytes):
        node = root.descendant_for_byte_range(*directive.span())
        if node and node.type == "comment":
            skipped = _LINES_WITHOUT_CODE.match(source.bytes, node.end_byte)
            lines.add(node.end_point[0] + 1 + (skipped[0].count(b"\n") if skipped else 1))
    return lines
