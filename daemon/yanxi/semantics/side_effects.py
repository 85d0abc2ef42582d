"""Finds where a file uses files, the network, processes or global state, for the `side-effect` rule."""

from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.languages.language import EffectKind
from yanxi.model.positions import Span
from yanxi.semantics import inputs
from yanxi.semantics.modules import SourceFile
from yanxi.semantics.targets import Target, UnknownMember
from yanxi.semantics.uses import externals, targets, uses


def effects_in(db: Database, file: SourceFile) -> Iterator[tuple[Span, str, EffectKind]]:
    effects: dict[Target, tuple[str, EffectKind]] = {
        target: (target.name, kind)
        for target in externals(db, file.path)
        if (kind := file.language.effect(target.name))
    }
    known = set()
    for use in uses(db, file.path, set(effects)):
        # An import or a type annotation does nothing by itself.
        if use.role in ("call", "write"):
            known.add(use.span)
            yield use.span, *effects[use.target]
    yield from (effect for effect in _effects_by_method_name(db, file) if effect[0] not in known)
    # What `push` or `set` does to an imported object is that object's own business.
    imported = {binding.alias for binding in inputs.facts(db, file.path).imports}
    writes = inputs.facts(db, file.path).global_writes
    yield from ((mark.span, mark.text, "globals") for mark in writes if mark.text not in imported)


def _effects_by_method_name(db: Database, file: SourceFile) -> Iterator[tuple[Span, str, EffectKind]]:
    """Calls on a value of unknown type whose name shows the effect, such as `target.write_text(...)`."""
    for target in targets(db, file.path):
        if isinstance(target, UnknownMember) and (kind := file.language.effect(f"*.{target.name}")):
            yield from (
                (use.span, target.name, kind) for use in uses(db, file.path, {target}) if use.role == "call"
            )
