"""Finds the uses of a removed member, or calls of a changed method, that the resolver could not resolve."""

import re
from collections.abc import Iterator

from yanxi.engine.database import Database, query
from yanxi.languages.language import Language
from yanxi.model import paths
from yanxi.model.findings import Finding
from yanxi.model.positions import Span
from yanxi.rules.cross_module.leftovers.leftover_findings import lost_name_finding
from yanxi.rules.cross_module.mismatch_findings import member_finding, what_it_was
from yanxi.rules.cross_module.mismatch_proofs import extends_deleted, fits, had_member
from yanxi.semantics.call_shapes import call_shape
from yanxi.semantics.changes import taken_from_super_at_baseline
from yanxi.semantics.code_graph import ancestors, descendants, has_outside_base, inherited, receiver_of
from yanxi.semantics.declared import defined_at
from yanxi.semantics.imports import loaded_units
from yanxi.semantics.known_languages import language_of
from yanxi.semantics.lookups import summary
from yanxi.semantics.modules import source_file
from yanxi.semantics.new_names import is_member_replaced
from yanxi.semantics.signatures import parameter_shapes
from yanxi.semantics.symbols import named
from yanxi.semantics.targets import External, Symbol, Target, Unit, UnknownMember
from yanxi.semantics.uses import Occurrence, files_naming, mismatches, occurrences
from yanxi.syntax.summaries import Item

_SEVERAL_WORDS = re.compile(r"[a-z\d]_[a-z]|[a-z][A-Z]|^_")


def uses_of_removed_member(db: Database, language: Language, path: str, item: Item) -> Iterator[Finding]:
    name = item.own_name
    is_gone = _is_gone(db, language, path, item)
    may_be_inherited = _may_have_been_an_override(db, language, path, item, is_gone)
    for user, occurrence in _unknown_uses(db, language, name):
        target, span = occurrence.use.target, occurrence.use.span
        owner = target.owner if isinstance(target, UnknownMember) else None
        if _is_reported_for_a_part(db, user, span):
            continue
        if isinstance(owner, Symbol) and had_member(db, owner, name):
            is_reported = any(mismatch.span == span for mismatch in mismatches(db, user))
            is_dispatched = receiver_of(occurrence) != "class"
            may_remain = _may_still_have(db, language, owner, name, is_dispatched) or (
                may_be_inherited and has_outside_base(db, owner) and not is_member_replaced(db, owner, name)
            )
            if not is_reported and not may_remain:
                yield member_finding(db, user, span, owner, name)
        elif isinstance(owner, Symbol) and extends_deleted(db, owner, path, item.parent):
            yield lost_name_finding(
                db, user, span, path, item.name, f"`{name}` came from `{item.parent}`, which is gone"
            )
        elif is_gone and not isinstance(owner, External | Unit) and occurrence.use.role != "key":
            is_related = owner is None or _is_combined_with(db, owner, path, item.parent)
            if is_related and _may_receive_from(db, language, user, path, name):
                yield lost_name_finding(
                    db, user, span, path, item.name, f"no class has `{name}` any more, as `{item.parent}` had"
                )


def calls_of_changed_method(db: Database, language: Language, path: str, old: Item) -> Iterator[Finding]:
    """Calls on a receiver of unknown type that fitted a method, and now fit no method of its name."""
    name = old.own_name
    current = [
        item
        for symbol in _definitions_of(db, language, name)
        for item in summary(db, symbol.path).items_by_name[symbol.name]
    ]
    is_same = any(parameter_shapes(item) == parameter_shapes(old) for item in current)
    if is_same or not current or not _is_distinctive(language, path, name):
        return
    for user, occurrence in _unknown_uses(db, language, name):
        if occurrence.use.target != UnknownMember(name):
            continue
        shape = call_shape(occurrence.code, occurrence.access)
        if shape is None or not fits(language, old, shape):
            continue
        if any(item.parameters is None or fits(language, item, shape) for item in current):
            continue
        if _may_receive_from(db, language, user, path, name):
            method = Symbol(path, old.name, "method")
            message = f"this call no longer fits `{old.name}`{what_it_was(db, method)}"
            yield Finding(
                user, occurrence.use.span, message, defined_at(db, method), {"name": name, "file": path}
            )


def _is_reported_for_a_part(db: Database, user: str, span: Span) -> bool:
    """Whether the receiver is a union or an intersection, one of whose types has lost the member."""
    at_the_use = (mismatch for mismatch in mismatches(db, user) if mismatch.span == span)
    return any(had_member(db, part, mismatch.name) for mismatch in at_the_use for part in mismatch.parts)


def _unknown_uses(db: Database, language: Language, name: str) -> Iterator[tuple[str, Occurrence]]:
    def is_wanted(target: Target) -> bool:
        return isinstance(target, UnknownMember) and target.name == name

    for user in files_naming(db, UnknownMember(name)):
        other = language_of(db, user)
        if other and other.family == language.family:
            for occurrence in occurrences(db, user, is_wanted):
                if not occurrence.use.optional:
                    yield user, occurrence


@query
def _definitions_of(db: Database, language: Language, name: str) -> list[Symbol]:
    """The members with this name in classes outside tests. A test's fake of a class does not count."""
    definitions = []
    for symbol in named(db, name):
        file = source_file(db, symbol.path)
        is_same_family = file is not None and file.language.family == language.family
        if is_same_family and symbol.name.endswith(f".{name}") and not _is_test(language, symbol.path):
            definitions.append(symbol)
    return definitions


def _is_gone(db: Database, language: Language, path: str, member: Item) -> bool:
    """Whether a use of a lost member's name is probably broken, whatever its receiver is."""
    if language.types.is_structural or not _is_distinctive(language, path, member.own_name):
        return False
    # A component's data is often named for the fields of other objects.
    if "component-member" in member.traits and member.kind == "value":
        return False
    # A type that has become an alias, as of an intersection or a schema's type, no longer lists its members.
    if any("alias" in item.traits for item in summary(db, path).items_by_name.get(member.parent, ())):
        return False
    # A method may have been setting a field of a library's class.
    is_inherited = "assigned" in member.traits and has_outside_base(db, Symbol(path, member.parent, "class"))
    return not is_inherited and not _definitions_of(db, language, member.own_name)


def _is_distinctive(language: Language, path: str, name: str) -> bool:
    """Whether a use of a name on an unknown receiver is likely to mean the project's member."""
    is_common = name in language.types.common_member_names or name.startswith("__") or len(name) < 3
    return not is_common and not _is_test(language, path)


def _may_still_have(db: Database, language: Language, owner: Symbol, name: str, is_dispatched: bool) -> bool:
    if is_member_replaced(db, owner, name):
        return False
    if language.types.is_structural:
        return name in language.types.common_member_names
    if is_dispatched and any(child and inherited(db, child, name) for child in descendants(db, owner)):
        return True
    return name.startswith("__")


def _may_have_been_an_override(
    db: Database, language: Language, path: str, item: Item, is_gone: bool
) -> bool:
    """An override that is removed leaves the member of a base from outside the project.

    In Python, a library's hook shows itself by being defined in several classes.
    """
    if language.types.is_structural:
        return False
    if "override" in item.traits or "component-member" in item.traits:
        return True
    if item.own_name in taken_from_super_at_baseline(db, path):
        return True
    if language.types.is_static:
        return item.own_name in language.types.common_member_names
    return not is_gone or item.kind == "value"


def _is_combined_with(db: Database, owner: Symbol, path: str, class_name: str) -> bool:
    """Whether a class is a base or a mixin of the class that has lost a member."""
    related = {other for child in descendants(db, owner) if child for other in ancestors(db, child)}
    return any((other.path, other.name) == (path, class_name) for other in related)


def _may_receive_from(db: Database, language: Language, user: str, definer: str, name: str) -> bool:
    """Any class may have a one-word name, so it counts only in a file whose imports lead to the definer."""
    return (
        user == definer
        or bool(_SEVERAL_WORDS.search(name))
        or definer in _imported_nearby(db, language, user)
    )


@query
def _imported_nearby(db: Database, language: Language, path: str) -> frozenset[str]:
    """The files that a file imports, and those that they import."""

    def imported_by(importer: str) -> set[str]:
        return {location.unit for location in loaded_units(db, importer) if location.kind == "project"}

    direct = imported_by(path)
    return frozenset(direct.union(*map(imported_by, direct)))


def _is_test(language: Language, path: str) -> bool:
    top_folder = path.partition("/")[0]
    return language.is_test(paths.basename(path)) or top_folder in ("test", "tests", "__tests__")
