"""Separates the findings that a branch introduced from those that its merge base already had."""

from collections.abc import Sequence

from msgspec.structs import replace

from yanxi.model.errors import listed
from yanxi.model.findings import Diagnostic
from yanxi.tools.checking.baseline_choice import MergeBase
from yanxi.tools.checking.finding_selection import absent_from
from yanxi.tools.checking.past_findings import findings_at
from yanxi.tools.tool import Call
from yanxi.workspace.loading.past import renames_since

_CYCLE = "dependency-cycle"


def new_since(call: Call, base: MergeBase, findings: Sequence[Diagnostic]) -> list[Diagnostic]:
    """The findings that the base lacks. It may index the base: hold no lock."""
    if not findings:
        return []
    before = findings_at(call, base)
    moved = renames_since(call.workspace.root, base.commit) if before else {}
    known = [replace(finding, path=moved.get(finding.path, finding.path)) for finding in before]
    old_edges = {edge for finding in known if finding.code == _CYCLE for edge in _edges(finding)}
    new = absent_from(known, [finding for finding in findings if finding.code != _CYCLE])
    # A group of cyclic modules is one finding however it grows, so its edges are compared, not its message.
    for cycle in (finding for finding in findings if finding.code == _CYCLE):
        if edges := [edge for edge in _edges(cycle) if edge not in old_edges]:
            message = f"{cycle.message}; new in it: {listed((' -> '.join(edge) for edge in edges), 8)}"
            data = {**(cycle.data or {}), "new_edges": [list(edge) for edge in edges]}
            new.append(replace(cycle, message=message, data=data))
    return sorted(new, key=lambda finding: finding.order)


def _edges(cycle: Diagnostic) -> list[tuple[str, ...]]:
    return [tuple(edge) for edge in (cycle.data or {}).get("edges", ())]
