"""Finds subfolders that, as modules of their own, would take modules out of a dependency cycle."""

from collections.abc import Iterator
from typing import NamedTuple

from yanxi.graph import inputs
from yanxi.graph.dependencies import build_order, counted_imports, imported_module, strong_components
from yanxi.graph.incremental import Database
from yanxi.graph.modules import Module, module_files
from yanxi.model import paths

_MOST_STEPS = 5
_LARGEST_TANGLE = 200

_Part = tuple[str, str]
"""A module's folder, and either its direct subfolder that holds a file or the same folder again."""


class Tangle(NamedTuple):
    modules: list[str]
    split_out: list[str]
    """Folders; `parent/*` where it takes all the subfolders."""
    left: int
    """How many of the modules would still be in a cycle with another of them."""


def tangles(db: Database) -> list[Tangle]:
    return [_untangle(db, group) for group in build_order(db) if len(group) > 1]


def _untangle(db: Database, group: tuple[Module, ...]) -> Tangle:
    edges = set(_edges(db, group))
    parts = sorted({part for edge in edges for part in edge if part[0] != part[1]})
    choices = {part[1]: {part} for part in parts}
    for module in group:
        choices[paths.join(module.folder, "*")] = {part for part in parts if part[0] == module.folder}
    chosen: list[str] = []
    apart: set[_Part] = set()
    left = _still_tangled(edges, apart)
    while left and len(chosen) < _MOST_STEPS and len(group) <= _LARGEST_TANGLE:
        after, _, name = min(
            (_still_tangled(edges, apart | split), len(split), name) for name, split in choices.items()
        )
        if after >= left:
            break
        chosen.append(name)
        apart, left = apart | choices[name], after
    return Tangle([module.name for module in group], chosen, left if chosen else len(group))


def _edges(db: Database, group: tuple[Module, ...]) -> Iterator[tuple[_Part, _Part]]:
    members = set(group)
    for module in group:
        for path in module_files(db, module.folder):
            for _, link in counted_imports(db, path):
                other = imported_module(db, link)
                if other and other in members:
                    yield _part(db, module.folder, path), _part(db, other.folder, link.location.unit)


def _part(db: Database, folder: str, path: str) -> _Part:
    below = paths.join(folder, paths.relative(path, folder).partition("/")[0])
    return folder, below if inputs.kind(db, below) == "folder" else folder


def _still_tangled(edges: set[tuple[_Part, _Part]], apart: set[_Part]) -> int:
    """A subfolder that stays in a cycle with another module counts for the module it came from."""
    graph: dict[str, list[str]] = {}
    origin = {}
    for user, used in edges:
        start, end = (part[1] if part in apart else part[0] for part in (user, used))
        origin[start], origin[end] = user[0], used[0]
        graph.setdefault(start, []).append(end)
        graph.setdefault(end, [])
    groups = ({origin[node] for node in component} for component in strong_components(graph))
    return len({folder for group in groups if len(group) > 1 for folder in group})
