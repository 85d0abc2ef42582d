"""The whole project in a few lines. What most modules share is said once."""

import json
from collections import Counter

from yanxi.engine.database import Database, query
from yanxi.knowledge.cards import ARCHITECTURE_PATH
from yanxi.knowledge.markdown import shortened
from yanxi.knowledge.memory import lessons
from yanxi.knowledge.summary import purpose
from yanxi.model import paths
from yanxi.model.errors import counted, listed
from yanxi.model.findings import tally
from yanxi.rules.verdict import all_diagnostics
from yanxi.semantics import inputs
from yanxi.semantics.contract_uses import all_dependencies
from yanxi.semantics.dependencies import build_order
from yanxi.semantics.modules import Module, contract, modules

_ROOM_FOR_50_MODULES = 2800
_ROOM_AT_MOST = 7600
_MOST_NAMES_IN_A_WARNING = 8
_MOST_LESSONS = 3


@query
def project_map(db: Database, lazy: bool, global_lessons: tuple[str, ...] = ()) -> str:
    """`lazy` leaves out purposes and dependencies."""
    room = min(max(_ROOM_FOR_50_MODULES, _ROOM_FOR_50_MODULES * len(modules(db)) // 50), _ROOM_AT_MOST)
    latest = [*reversed(lessons(db)[-_MOST_LESSONS:]), *(f"(global) {text}" for text in global_lessons[-1:])]
    # The head gives way only when the modules' bare names do not fit beside it.
    for width, most_names in ((300, _MOST_NAMES_IN_A_WARNING), (120, 4), (60, 2)):
        lines = [shortened(line, width) for line in _introduction(db)] + _warnings(db, most_names)
        lines += [f"lesson: {shortened(text, min(width, 120))}" for text in latest]
        head = "\n".join(lines)
        text = f"{head}\n{_module_lines(db, lazy, (room - len(head)) // 100 * 100 - 1)}"
        if len(text) <= room:
            break
    return text


def _introduction(db: Database) -> list[str]:
    settings = inputs.config(db)
    lines = [": ".join(filter(None, (settings.name, " ".join(settings.summary.split()))))]
    for key in ("tech_stack", "architecture", "status", "start_here"):
        if value := getattr(settings, key):
            lines.append(f"{key.replace('_', ' ')}: {_plain(value)}")
    return [line for line in lines if line]


def _warnings(db: Database, most_names: int) -> list[str]:
    found = all_diagnostics(db)
    retired = [m.name for f, m in modules(db).items() if _traits(db, m)[1] in ("deprecated", "archived")]
    groups = {
        "failing": sorted({d.module or d.path for d in found if d.severity == "error"}),
        "untested": sorted({d.module or d.path for d in found if d.code == "tests-missing"}),
        "deprecated": retired,
        "cyclic": [module.name for group in build_order(db) if len(group) > 1 for module in group],
    }
    lines = [f"{label}: {listed(names, most_names)}" for label, names in groups.items() if names]
    return [f"{counted(len(modules(db)), 'module')}; {tally(found)}", *lines]


@query
def _module_lines(db: Database, lazy: bool, room: int) -> str:
    ordered = [module for group in build_order(db) for module in group]
    traits = [_traits(db, module) for module in ordered]
    usual = [Counter(column).most_common(1)[0][0] for column in zip(*traits, strict=True)]
    heading = f"In build order; {', '.join(usual)} unless marked"
    labels = []
    for module, own in zip(ordered, traits, strict=True):
        marks = [
            trait.replace("<name>", module.name)
            for trait, shared in zip(own, usual, strict=True)
            if trait != shared
        ]
        labels.append(f"{module.name} [{', '.join(marks)}]" if marks else module.name)
    uses = [[other.name for other in all_dependencies(db, module.folder)] for module in ordered]
    purposes = [purpose(db, module.folder) for module in ordered]
    # Purposes and then dependencies give way, step by step, until the map fits.
    for width, most in () if lazy else ((160, 12), (90, 6), (60, 4), (45, 3), (32, 2), (32, 0), (20, 0)):
        lines = [
            label + (f": {shortened(text, width)}" if text else "") + _arrow(used, most)
            for label, text, used in zip(labels, purposes, uses, strict=True)
        ]
        text = "\n".join([heading + ("; > uses:" if most else ":"), *lines])
        if len(text) <= room:
            return text
    shown = len(labels)
    while len(text := f"{heading}:\n{listed(labels, shown)}") > _ROOM_AT_MOST - 1500:
        shown = shown * 9 // 10
    return text + (f"; all are in {ARCHITECTURE_PATH}" if shown < len(labels) else "")


@query
def _traits(db: Database, module: Module) -> tuple[str, str, str]:
    own = contract(db, module.folder)
    named_for_it = paths.basename(module.folder) == module.name
    place = paths.join(paths.parent(module.folder), "<name>") if named_for_it else module.folder or "."
    return (
        module.language.name if module.language else "unknown",
        own.status if own else "no contract",
        f"in {place}",
    )


def _arrow(names: list[str], most: int) -> str:
    rest = f",+{len(names) - most}" if len(names) > most else ""
    return f" > {','.join(names[:most])}{rest}" if names and most else ""


def _plain(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    return " ".join((value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).split())
