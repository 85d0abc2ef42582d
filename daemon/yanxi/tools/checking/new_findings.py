"""Tells the findings that a branch brought from the debt that its base had already."""

from collections.abc import Sequence

from msgspec.structs import replace

from yanxi.graph.documents import is_document
from yanxi.graph.languages import languages
from yanxi.model import paths
from yanxi.model.diagnostics import Diagnostic
from yanxi.model.errors import listed
from yanxi.rules.findings import all_diagnostics
from yanxi.tools.checking.baseline import Base
from yanxi.tools.checking.findings import absent_from
from yanxi.tools.tool import Call
from yanxi.workspace.ignoring import IGNORE_FILE
from yanxi.workspace.past import graph_at, renames_since

_CYCLE = "dependency-cycle"


def new_since(call: Call, base: Base, found: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Those of `found` that the base lacks. It indexes the base: hold no lock."""
    known = _findings_at(call, base)
    old_edges = {edge for each in known if each.code == _CYCLE for edge in _edges(each)}
    new = absent_from(known, [each for each in found if each.code != _CYCLE])
    # A tangle is one finding however it grows, so its edges are compared in place of its words.
    for tangle in (each for each in found if each.code == _CYCLE):
        if edges := [edge for edge in _edges(tangle) if edge not in old_edges]:
            message = f"{tangle.message}; new in it: {listed((' -> '.join(edge) for edge in edges), 8)}"
            data = {**(tangle.data or {}), "new_edges": [list(edge) for edge in edges]}
            new.append(replace(tangle, message=message, data=data))
    return sorted(new, key=lambda each: each.order)


def _findings_at(call: Call, base: Base) -> list[Diagnostic]:
    with call.fresh() as db:
        extensions = {".json"}.union(*(language.extensions for language in languages(db).values()))

    def is_read(path: str) -> bool:
        is_known = is_document(path) or path in base.revision.documents or paths.basename(path) == IGNORE_FILE
        return is_known or paths.extension(path) in extensions

    root = call.workspace.root
    moved = renames_since(root, base.commit)
    known = all_diagnostics(graph_at(root, base.commit, is_read))
    return [replace(each, path=moved.get(each.path, each.path)) for each in known]


def _edges(tangle: Diagnostic) -> list[tuple[str, ...]]:
    return [tuple(edge) for edge in (tangle.data or {}).get("edges", ())]
