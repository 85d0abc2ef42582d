from collections.abc import Iterator

from yanxi.graph import inputs, outlines
from yanxi.graph.incremental import Database
from yanxi.graph.links import externals, meanings, uses
from yanxi.graph.modules import SourceFile
from yanxi.graph.targets import Symbol, Target
from yanxi.model.diagnostics import Place
from yanxi.model.facts import OWN_TYPE, UNKNOWN_RECEIVER, EffectKind, Reference
from yanxi.model.positions import Span
from yanxi.rules.declared import declared
from yanxi.rules.rule import Finding, file_rule

_WORDING: dict[EffectKind, str] = {
    "files": "uses files",
    "network": "uses the network",
    "processes": "starts or ends a process",
    "globals": "changes global state",
}


@file_rule(4, "warning")
def side_effect(db: Database, file: SourceFile) -> Iterator[Finding]:
    """A module whose `constraints.side_effects` is false uses files, the network, processes or globals.

    Callers may cache, retry or reorder calls on the strength of that promise. Names are followed through
    imports, so an alias is seen, and a comment, a string or a local `open` is not. Only well-known
    libraries are recognised, and only the module's own source is read.

        with open("rates.json") as file:        # "constraints": {"side_effects": false}

    Have the caller pass the data in, or set `side_effects` to true.
    """
    own = declared(db, file.member_of)
    if own and own.contract.constraints.side_effects is False:
        related = (Place(*own.key("constraints", "side_effects"), "the promise"),)
        for span, name, kind in effects_in(db, file):
            message = (
                f"`{name}` {_WORDING[kind]}, but `{own.module.name}` declares no side effects; "
                "move it out, or set `side_effects` to true"
            )
            yield Finding(file.path, span, message, related, {"name": name, "effect": kind})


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
