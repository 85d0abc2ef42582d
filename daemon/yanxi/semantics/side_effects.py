"""Where a file uses files, the network, processes or global state."""

from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model.facts import OWN_TYPE, UNKNOWN_RECEIVER, EffectKind, Reference
from yanxi.model.positions import Span
from yanxi.semantics import inputs, outlines
from yanxi.semantics.links import externals, meanings, uses
from yanxi.semantics.modules import SourceFile
from yanxi.semantics.targets import Symbol, Target


def effects_in(db: Database, file: SourceFile) -> Iterator[tuple[Span, str, EffectKind]]:
    effects: dict[Target, tuple[str, EffectKind]] = {
        target: (target.name, kind)
        for target in externals(db, file.path)
        if (kind := file.language.effect(target.name))
    }
    known = set()
    for use in uses(db, file.path, set(effects)):
        # An import or a type annotation does nothing by itself.
        if isinstance(use.site, Reference) and use.is_last and use.site.role in ("call", "write"):
            known.add(use.span)
            yield use.span, *effects[use.target]
    yield from (found for found in _telling_methods(db, file) if found[0] not in known)
    # What `push` or `set` does to an imported object is that object's own business.
    imported = {binding.alias for binding in outlines.outline(db, file.path).imports}
    writes = inputs.facts(db, file.path).global_writes
    yield from ((mark.span, mark.text, "globals") for mark in writes if mark.text not in imported)


def _telling_methods(db: Database, file: SourceFile) -> Iterator[tuple[Span, str, EffectKind]]:
    """Calls on a value of unknown type whose name alone tells, such as `target.write_text(...)`."""
    for call in inputs.facts(db, file.path).references:
        owner, _, method = call.name.rpartition(".")
        is_method = call.origin == UNKNOWN_RECEIVER or (owner and call.origin != OWN_TYPE)
        if call.role == "call" and is_method and (kind := file.language.effect(f"*.{method}")):
            *_, meaning = meanings(db, file.path).get((call.origin, call.name), (None,))
            if not isinstance(meaning, Symbol):
                yield call.part_span(call.name.count(".")), method, kind
