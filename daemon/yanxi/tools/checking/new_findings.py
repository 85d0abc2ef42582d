"""Tells the findings that a branch brought from the debt that its base had already."""

from collections.abc import Sequence

from msgspec.structs import replace

from yanxi.model.errors import listed
from yanxi.model.findings import Diagnostic
from yanxi.tools.checking.baseline_choice import Base
from yanxi.tools.checking.finding_selection import absent_from
from yanxi.tools.checking.past_findings import findings_at
from yanxi.tools.tool import Call
from yanxi.workspace.loading.past import renames_since

_CYCLE = "dependency-cycle"


def new_since(call: Call, base: Base, found: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Those of `found` that the base lacks. It may index the base: hold no lock."""
    if not found:
        return []
    before = findings_at(call, base)
    moved = renames_since(call.workspace.root, base.commit) if before else {}
    known = [replace(each, path=moved.get(each.path, each.path)) for each in before]
    old_edges = {edge for each in known if each.code == _CYCLE for edge in _edges(each)}
    new = absent_from(known, [each for each in found if each.code != _CYCLE])
    # A tangle is one finding however it grows, so its edges are compared in place of its words.
    for tangle in (each for each in found if each.code == _CYCLE):
        if edges := [edge for edge in _edges(tangle) if edge not in old_edges]:
            message = f"{tangle.message}; new in it: {listed((' -> '.join(edge) for edge in edges), 8)}"
            data = {**(tangle.data or {}), "new_edges": [list(edge) for edge in edges]}
            new.append(replace(tangle, message=message, data=data))
    return sorted(new, key=lambda each: each.order)


def _edges(tangle: Diagnostic) -> list[tuple[str, ...]]:
    return [tuple(edge) for edge in (tangle.data or {}).get("edges", ())]
