"""The groups of units that all import one another, kept up to date as imports change.

Only such a group can hold a cycle of imports. After an edit, only what the edited files reach is searched.
"""

from collections.abc import Mapping
from itertools import compress
from operator import is_not
from typing import NamedTuple

from yanxi.engine.database import Database, Index, query
from yanxi.semantics.dependencies import strong_components
from yanxi.semantics.imports import imports_of
from yanxi.semantics.known_languages import language_of
from yanxi.semantics.modules import read_files
from yanxi.semantics.project_files import ProjectFiles


class _Edges(NamedTuple):
    unit: str
    imported: frozenset[str]


@query
def import_components(db: Database, family: str) -> tuple[frozenset[str], ...]:
    graph = db.attached(_Graphs).setdefault(family, _Graph())
    graph.update(_edges_by_family(db, family))
    return tuple(sorted(graph.components, key=min))


class _Graph:
    """A cache: its components depend only on the edges that it was last given."""

    def __init__(self) -> None:
        self.components: list[frozenset[str]] = []
        self._by_file: Mapping[str, _Edges] = {}
        self._by_unit: dict[str, dict[str, frozenset[str]]] = {}

    def update(self, by_file: Mapping[str, _Edges]) -> None:
        before = self._by_file
        changed = list(compress(by_file, map(is_not, by_file.values(), map(before.get, by_file))))
        changed_units = set()
        for path in before.keys() - by_file.keys():
            del self._by_unit[before[path].unit][path]
            changed_units.add(before[path].unit)
        for path in changed:
            unit, imported = by_file[path]
            self._by_unit.setdefault(unit, {})[path] = imported
            changed_units.add(unit)
        self._by_file = by_file
        # A component that lost an edge may have fallen apart, so all its members are searched again.
        starts = changed_units.union(*(group for group in self.components if group & changed_units))
        reached = self._reachable(starts)
        self.components = [group for group in self.components if next(iter(group)) not in reached]
        self.components += [frozenset(group) for group in strong_components(reached) if len(group) > 1]

    def _reachable(self, starts: set[str]) -> dict[str, list[str]]:
        edges: dict[str, list[str]] = {}
        pending = list(starts)
        while pending:
            unit = pending.pop()
            if unit not in edges:
                edges[unit] = list(frozenset[str]().union(*self._by_unit.get(unit, {}).values()))
                pending += edges[unit]
        return edges


class _Graphs(dict[str, _Graph]):
    """By family of languages."""


def _edges_of(db: Database, path: str) -> dict[str, _Edges]:
    language = language_of(db, path)
    if language is None:
        return {}
    imported = {
        location.unit
        for item, location in imports_of(db, path)
        if location.kind == "project" and item.top_level and not item.type_only
    }
    if enclosing := language.enclosing_unit(ProjectFiles(db), path):
        imported.add(enclosing)
    return {language.family: _Edges(language.unit_of(path), frozenset(imported))} if imported else {}


_edges_by_family = Index(read_files.groups, _edges_of)
