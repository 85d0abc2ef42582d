"""Chooses the findings that a verdict is about, and compares them with earlier ones."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from yanxi.engine.database import Database
from yanxi.model.errors import UserError
from yanxi.model.findings import Diagnostic
from yanxi.model.paths import CONFIG_PATH
from yanxi.rules.verdict import all_diagnostics, diagnostics_in, module_diagnostics
from yanxi.semantics import inputs
from yanxi.semantics.modules import Module, contract, module_named, modules


def require_modules(db: Database) -> None:
    """A project with no modules must not pass as a clean one."""
    if not modules(db) and not diagnostics_in(db, CONFIG_PATH):
        globs = ", ".join(f"`{glob or '.'}`" for glob in inputs.config(db).modules) or "no glob"
        raise UserError(
            f"no modules found: nothing matches {globs}; run `yanxi init`, or set `modules` in {CONFIG_PATH}"
        )


def with_children(db: Database, chosen: Sequence[Module]) -> list[Module]:
    """A group stands for its children, at any depth."""
    found = list(dict.fromkeys(chosen))
    for module in found:
        own = contract(db, module.folder)
        children = (module_named(db, name) for name in (own.children if own else ()))
        found += [child for child in dict.fromkeys(children) if child and child not in found]
    return found


def findings_of(db: Database, chosen: Sequence[Module]) -> Sequence[Diagnostic]:
    """The findings of some modules, sorted, with those of the settings; of the whole project, for none."""
    if not chosen:
        return all_diagnostics(db)
    names = {module.name for module in with_children(db, chosen)}
    found = [diagnostic for name in names for diagnostic in module_diagnostics(db, name)]
    return sorted([*found, *diagnostics_in(db, CONFIG_PATH)], key=lambda diagnostic: diagnostic.order)


def as_report(module_count: int, found: Sequence[Diagnostic]) -> dict[str, Any]:
    return {"modules": module_count, "diagnostics": [diagnostic.as_json() for diagnostic in found]}


def absent_from(known: Sequence[Diagnostic], found: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Those of `found` that `known` lacks. One that only moved, or whose suggestion changed, is the same."""
    remaining = Counter(map(_identity, known))
    in_place = {(_identity(each), each.span) for each in known}
    absent = []
    for each in sorted(found, key=lambda each: (_identity(each), each.span) not in in_place):
        remaining[_identity(each)] -= 1
        if remaining[_identity(each)] < 0:
            absent.append(each)
    return sorted(absent, key=lambda each: each.order)


def _identity(found: Diagnostic) -> tuple[str, str, str]:
    return found.path, found.code, found.message.partition("; did you mean")[0]
