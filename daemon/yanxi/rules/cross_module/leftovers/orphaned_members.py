"""Finds the members that a change has left without their counterpart: a base's method, or a getter."""

from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.model.findings import Finding
from yanxi.rules.cross_module.mismatch_proofs import extends_deleted
from yanxi.rules.suggestions import rename_data
from yanxi.semantics.changes import changes_in
from yanxi.semantics.code_graph import descendants, has_outside_base, inherited, owner_of
from yanxi.semantics.declared import defined_at
from yanxi.semantics.lookups import summary
from yanxi.semantics.new_names import renamed_item, replacement_of
from yanxi.semantics.overrides import overridden_by
from yanxi.semantics.symbols import named
from yanxi.semantics.targets import Symbol
from yanxi.syntax.summaries import Item


def orphaned_members(db: Database, path: str) -> Iterator[Finding]:
    changes, items = changes_in(db, path), summary(db, path).items_by_name
    for name, before in changes.removed.items():
        lost = Symbol(path, name, before[0].kind)
        owner, replacement = owner_of(db, lost), replacement_of(db, path, name)
        if owner and not inherited(db, owner, lost.own_name):
            yield from _overrides_of_lost(db, owner, lost, replacement)
        if owner is None and "." in name:
            yield from _overrides_of_deleted(db, lost)
        if replacement and _is_marked_override(db, replacement) and not overridden_by(db, replacement):
            message = f"`{replacement.name}` is marked as an override, but its base has `{lost.own_name}`"
            yield from _findings_at(db, replacement, message, owner, {})
    for name, before in changes.changed.items():
        if _are_setters(items[name]) and not _are_setters(before):
            setter = Symbol(path, name, "method")
            yield from _findings_at(db, setter, f"`{name}` has lost its getter", owner_of(db, setter), {})


def _overrides_of_deleted(db: Database, lost: Symbol) -> Iterator[Finding]:
    """For a member that has gone with its class."""
    base_name = lost.name.rpartition(".")[0]
    for member in named(db, lost.own_name):
        items = summary(db, member.path).items_by_name.get(member.name, ())
        if member.own_name != lost.own_name or not any("override" in item.traits for item in items):
            continue
        owner = owner_of(db, member)
        if owner and not overridden_by(db, member) and extends_deleted(db, owner, lost.path, base_name):
            message = f"`{member.name}` overrides nothing now: `{base_name}` is gone"
            yield from _findings_at(db, member, message, None, {})


def _overrides_of_lost(
    db: Database, base: Symbol, lost: Symbol, replacement: Symbol | None
) -> Iterator[Finding]:
    """A method that is simply removed leaves its overrides as methods in their own right."""
    subclasses = [subclass for subclass in descendants(db, base) if subclass]
    for subclass in subclasses:
        member = inherited(db, subclass, lost.own_name)
        if member is None or owner_of(db, member) != subclass:
            continue
        if any(owner_of(db, other) not in subclasses for other in overridden_by(db, member)):
            continue
        is_replaced = (
            replacement is not None
            and lost.kind == "method"
            and inherited(db, subclass, replacement.own_name) == replacement
        )
        message = f"`{member.name}` overrides nothing now: `{lost.name}` is gone"
        if is_replaced and (renamed := renamed_item(db, lost.path, lost.name)):
            message += f"; it was renamed to `{renamed.own_name}`"
            yield from _findings_at(db, member, message, renamed, rename_data(renamed.own_name))
        elif is_replaced or _is_marked_override(db, member):
            yield from _findings_at(db, member, message, base, {})


def _is_marked_override(db: Database, member: Symbol) -> bool:
    """With a base from outside the project, it may override a member of that one."""
    items, owner = summary(db, member.path).items_by_name[member.name], owner_of(db, member)
    return (
        any("override" in item.traits for item in items)
        and owner is not None
        and not has_outside_base(db, owner)
    )


def _are_setters(items: list[Item]) -> bool:
    return all("setter" in item.traits for item in items)


def _findings_at(
    db: Database, member: Symbol, message: str, cause: Symbol | None, data: dict[str, str]
) -> Iterator[Finding]:
    data = data | {"name": member.own_name, "file": (cause or member).path}
    for place in defined_at(db, member):
        yield Finding(place.path, place.span, message, defined_at(db, cause), data)
