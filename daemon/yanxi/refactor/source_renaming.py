"""The edits that give a new name to the marked uses of an old one, in one source file."""

import re
from collections.abc import Iterable
from typing import Literal

from yanxi.engine.database import Database
from yanxi.languages.typescript.parsing import JAVASCRIPT_EXTENSIONS, TYPESCRIPT_EXTENSIONS, parse
from yanxi.model import paths
from yanxi.model.positions import Span, offset_of, span_between
from yanxi.model.source_changes import TextEdit
from yanxi.semantics.lookups import resolve_dotted
from yanxi.semantics.modules import source_file
from yanxi.semantics.targets import External, Symbol
from yanxi.semantics.uses import names_target, occurrences

_Shorthand = Literal["property", "export", "commonjs-export"]

_COMMENT_OR_STRING = r"""{}.*|/\*(?s:.*?)\*/|"{{3}}(?s:.*?)"{{3}}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""


def renaming_edits(
    db: Database, path: str, text: str, spans: Iterable[Span], old: str, new: str, definer: str
) -> list[TextEdit]:
    """`definer` is the file that defines `new`. A use through an alias stays as it is.

    There are no edits if the file already uses `new` for something else.
    """
    marked = {span: _name_offset(text, span, old) for span in spans}
    roles: dict[Span, set[str]] = {}
    bare = set()
    for occurrence in occurrences(db, path, lambda target: target is not None):
        span = occurrence.use.span
        if marked.get(span) is not None:
            roles.setdefault(span, set()).add(occurrence.use.role)
            if occurrence.access.kind != "member" and occurrence.use.role != "key":
                bare.add(span)
    starts = {span: start for span, start in marked.items() if start is not None}
    shorthands = _shorthands(path, text, starts.values())
    # In `{ qty }` the variable is a use too, but it is the key that has a new name.
    bare -= {span for span in bare if "key" in roles[span]}
    if bare and _is_taken(db, path, text, new, definer):
        return []
    edits = []
    for span, start in starts.items():
        end, replacement = start + len(old), new
        if "import" in roles.get(span, ()):
            if repeated := re.compile(rf"(\s+as\s+|\s*:\s*){re.escape(old)}(?![\w$])").match(text, end):
                end, replacement = repeated.end(), new + repeated[1] + new
        elif shorthands.get(start) == "property":
            replacement = f"{old}: {new}" if span in bare else f"{new}: {old}"
        elif start in shorthands and path == definer:
            # The file still exports the old name, so its importers are not marked and need no change.
            replacement = f"{new} as {old}" if shorthands[start] == "export" else f"{old}: {new}"
        edits.append(TextEdit(span_between(text, start, end), replacement))
    return edits


def _name_offset(text: str, span: Span, name: str) -> int | None:
    """Where the name starts, if the span holds just that, in quotes or not."""
    start = offset_of(text, span.line, span.column)
    written = text[start : offset_of(text, span.end_line, span.end_column)]
    return start + written.index(name) if written.strip("\"'`") == name else None


def _shorthands(path: str, text: str, starts: Iterable[int]) -> dict[int, _Shorthand]:
    """Those of the offsets at which one word is both a variable and a key or an exported name."""
    extension = paths.extension(path)
    if extension not in (*TYPESCRIPT_EXTENSIONS, *JAVASCRIPT_EXTENSIONS):
        return {}
    root, _ = parse(text.encode(errors="replace"), extension)
    shorthands: dict[int, _Shorthand] = {}
    for start in starts:
        byte = len(text[:start].encode(errors="replace"))
        node = root.descendant_for_byte_range(byte, byte + 1)
        if node is None or node.parent is None:
            continue
        if node.parent.type == "export_specifier" and node.parent.named_child_count == 1:
            shorthands[start] = "export"
        elif node.type.startswith("shorthand_property_identifier"):
            assigned = node.parent.parent and node.parent.parent.child_by_field_name("left")
            is_export = assigned is not None and assigned.text == b"module.exports"
            shorthands[start] = "commonjs-export" if is_export else "property"
    return shorthands


def _is_taken(db: Database, path: str, text: str, name: str, definer: str) -> bool:
    """Whether a variable, parameter or definition of the file already has the name."""
    file = source_file(db, path)
    if file is None or names_target(db, path, External(name)):
        return False
    meaning = resolve_dotted(db, file.language, path, name)
    if isinstance(meaning, Symbol):
        return meaning.path != definer
    code = re.sub(_COMMENT_OR_STRING.format(re.escape(file.language.comment)), "", text)
    return bool(re.search(rf"(?<![\w$.]){re.escape(name)}(?![\w$])", code))
