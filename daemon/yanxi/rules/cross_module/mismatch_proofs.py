"""Decides which of the resolver's mismatches are proved, and which are likely leftovers of a change.

The resolver knows one type at a time. Whether a subclass has the member, whether some code assigns it, and
what the baseline had are questions about the whole project, and are asked here.
"""

from typing import Literal

from msgspec.structs import replace

from yanxi.engine.database import Database, query
from yanxi.languages.language import Language
from yanxi.model import paths
from yanxi.semantics import inputs
from yanxi.semantics.baseline import baseline_facts
from yanxi.semantics.changes import changed_files, changes_in, is_lost_member_name, renames_since_baseline
from yanxi.semantics.code_graph import (
    ancestors,
    bases,
    descendants,
    inherited,
    lists_all_members,
    member_names,
    owner_of,
)
from yanxi.semantics.known_languages import language_of
from yanxi.semantics.lookups import summary
from yanxi.semantics.mismatches import Mismatch
from yanxi.semantics.new_names import changed_places_of_member, is_member_replaced
from yanxi.semantics.signatures import (
    CallShape,
    call_fault,
    method_fault,
    parameter_shapes,
    parameters_to_give,
    results_fault,
)
from yanxi.semantics.symbols import named
from yanxi.semantics.targets import Symbol
from yanxi.semantics.uses import assigned_owners, files_naming, uses
from yanxi.syntax.summaries import EVERYTHING, TYPE_KINDS, Item, Parameter, Term

Proof = Literal["proved", "likely"] | None
"""`likely` needs the baseline: the use fitted there. With None, nothing is said."""


def with_changed_part(db: Database, mismatch: Mismatch) -> Mismatch:
    """For a member of a union or an intersection, the mismatch with the type that has lost the member."""
    for part in mismatch.parts:
        if may_have_lost(db, part, mismatch.name) and had_member(db, part, mismatch.name):
            return replace(mismatch, definition=part)
    return mismatch


def may_have_lost(db: Database, owner: Symbol, name: str) -> bool:
    """Far quicker to tell than `had_member`."""
    return is_lost_member_name(db, name) or owner.name in changes_in(db, owner.path).changed


def member_proof(db: Database, language: Language, mismatch: Mismatch) -> Proof:
    owner = mismatch.definition
    name = mismatch.name
    is_lost = owner is not None and had_member(db, owner, name)
    likely: Proof = "likely" if is_lost else None
    # The uses of a renamed member are reported even where a subclass keeps the old name.
    is_renamed = is_lost and owner is not None and is_member_replaced(db, owner, name)
    if not language.types.is_checked or mismatch.receiver == "likely":
        if is_lost and not is_renamed and owner and _subclass_may_have(db, owner, name):
            return None
        return likely
    if owner is None:
        return "proved"
    if language.types.is_structural:
        return None if _has_through_alias(db, owner, name) else "proved"
    if language.types.is_static:
        is_narrowed = not is_lost and mismatch.receiver != "exact" and _subclass_may_have(db, owner, name)
        return None if is_narrowed or _is_augmented(db, owner) else "proved"
    if mismatch.receiver != "exact" and _subclass_may_have(db, owner, name):
        return likely if is_renamed or not _subclass_has(db, owner, name) else None
    if mismatch.is_write or assigned_owners(db, name) or _gets_computed_members(db, owner):
        return likely
    # A mixin's `self` has the members of classes that may be outside the project, as has a protocol.
    is_open = mismatch.receiver == "self" or (mismatch.receiver != "exact" and _is_protocol(db, owner))
    # A class with no members is there to be filled by other code, as `argparse` fills a namespace.
    is_open = is_open or not member_names(db, owner)
    return "proved" if is_lost or not is_open else None


def call_proof(db: Database, language: Language, mismatch: Mismatch) -> Proof:
    definition = mismatch.definition
    if definition is None or mismatch.shape is None:
        return None
    fitted = fitted_at_baseline(db, definition, mismatch.shape)
    is_proved = mismatch.is_certain and mismatch.receiver != "likely"
    if is_proved and not language.types.is_static and mismatch.receiver == "super":
        is_proved = not _has_subclass_with_several_bases(db, owner_of(db, definition) or definition)
    elif is_proved and not language.types.is_static and mismatch.receiver != "exact":
        is_own_class = definition.kind in TYPE_KINDS or definition.own_name in language.types.constructors
        owner = owner_of(db, definition)
        is_open = is_own_class or (owner is not None and _is_protocol(db, owner))
        is_proved = not _may_be_overridden(db, language, definition) and (fitted or not is_open)
    if is_proved and language.types.has_static_side:
        owner = owner_of(db, definition)
        is_proved = not _is_augmented(db, owner or definition)
    if is_proved:
        return "proved"
    return "likely" if fitted else None


def implementation_proof(db: Database, language: Language, mismatch: Mismatch) -> Proof:
    required, given = mismatch.definition, mismatch.given_type
    if required is None:
        return None
    if language.types.is_structural and given and _has_through_alias(db, given, required.own_name):
        return None
    # A test may empty the list of abstract methods, in order to make an instance.
    is_patched = given is None and bool(assigned_owners(db, "__abstractmethods__"))
    if mismatch.is_certain and mismatch.receiver != "likely" and not is_patched:
        return "proved"
    if mismatch.given_member:
        return "likely" if _fitted_as_method(db, mismatch.given_member, required) else None
    name = required.own_name
    is_lost = given is not None and (had_member(db, given, name) or _had_from_deleted_base(db, given, name))
    return "likely" if is_lost or is_new_member(db, required) else None


@query
def is_new_member(db: Database, member: Symbol) -> bool:
    """Whether a type that the baseline had has gained a member."""
    old = baseline_facts(db, member.path)
    if old is None or old.summary_digest == inputs.facts(db, member.path).summary_digest:
        return False
    before = old.summary.items_by_name
    return member.name not in before and member.name.rpartition(".")[0] in before


@query
def has_new_required_field(db: Database, cls: Symbol) -> bool:
    """Whether a class has gained a field that a generated constructor must be given."""
    items = summary(db, cls.path).items_by_name
    added = (item for name in _added_members(db, cls) for item in items.get(f"{cls.name}.{name}", ()))
    return any(item.traits == ("annotated",) for item in added)


def _fitted_as_method(db: Database, given: Symbol, required: Symbol) -> bool:
    """Whether one method could stand for another at the baseline, and more than names has changed since."""
    before, now = [], []
    for method in (given, required):
        items = summary(db, method.path).items_by_name[method.name]
        now.append(items[-1].parameters or ())
        before.append(changes_in(db, method.path).changed.get(method.name, items)[-1].parameters or ())
    return _optional_flags(before) != _optional_flags(now) and not method_fault(*before)


def _optional_flags(signatures: list[tuple[Parameter, ...]]) -> list[list[bool]]:
    return [[parameter.optional for parameter in parameters] for parameters in signatures]


def was_synchronous(db: Database, function: Symbol) -> bool:
    """Whether a function that is async was not at the baseline."""
    old = changes_in(db, function.path).changed.get(function.name, ())
    return any("async" not in item.traits and not _returns_a_promise(item) for item in old)


@query
def had_member(db: Database, owner: Symbol, name: str) -> bool:
    """Whether a type or an ancestor had a member at the baseline that it has lost."""
    for path, member in changed_places_of_member(db, owner, name):
        if member in changes_in(db, path).removed:
            return True
    # The fields of a type with no name are a part of the item in which it is written.
    old = changes_in(db, owner.path).changed.get(owner.name, ())
    terms = [
        term for item in old for term in (item.type, *(parameter.type for parameter in item.parameters or ()))
    ]
    return any(_has_field(term, name) for term in terms)


@query
def extends_deleted(db: Database, cls: Symbol, path: str, base_name: str) -> bool:
    """Whether a class still names a base that a file has lost, and that was neither moved nor renamed."""
    if base_name not in changes_in(db, path).removed or base_name in renames_since_baseline(db, path):
        return False
    if any(symbol.name == base_name for symbol in named(db, base_name)):
        return False
    written = (base for ancestor in ancestors(db, cls) for base in bases(db, ancestor))
    return any(base.target is None and base.written.rpartition(".")[2] == base_name for base in written)


@query
def _had_from_deleted_base(db: Database, cls: Symbol, name: str) -> bool:
    for path in changed_files(db):
        lost = (items[0] for items in changes_in(db, path).removed.values())
        if any(item.own_name == name and extends_deleted(db, cls, path, item.parent) for item in lost):
            return True
    return False


@query
def fitted_at_baseline(db: Database, definition: Symbol, shape: CallShape) -> bool:
    """Whether what is called has changed since the baseline, where the call may have fitted it."""
    changes = changes_in(db, definition.path)
    if definition.kind in TYPE_KINDS:
        # Its constructor is made from its fields, or has been removed.
        prefix = f"{definition.name}."
        has_changed = any(name.startswith(prefix) for name in (*changes.removed, *changes.changed))
        return has_changed or bool(_added_members(db, definition))
    language = language_of(db, definition.path)
    return language is not None and any(
        fits(language, item, shape)
        for item in changes.changed.get(definition.name, ())
        if _differs(db, definition, item)
    )


def fits(language: Language, item: Item, shape: CallShape) -> bool:
    if item.parameters is None or (shape.results and results_fault(item, shape)):
        return False
    return call_fault(parameters_to_give(language.types, item), shape) is None


def _differs(db: Database, definition: Symbol, old: Item) -> bool:
    current = summary(db, definition.path).items_by_name.get(definition.name, ())
    return all(parameter_shapes(item) != parameter_shapes(old) or item.type != old.type for item in current)


def _added_members(db: Database, cls: Symbol) -> set[str]:
    old = baseline_facts(db, cls.path)
    before = old.summary.member_names.get(cls.name) if old else None
    return set(summary(db, cls.path).member_names.get(cls.name, ())).difference(before) if before else set()


def _has_field(term: Term | None, name: str) -> bool:
    if term is None:
        return False
    is_field = term.kind == "keyword" and term.name == name
    return is_field or any(_has_field(part, name) for part in (term.operand, *term.arguments))


def _returns_a_promise(item: Item) -> bool:
    return item.type is not None and str(item.type) in ("Promise", "PromiseLike", "Awaitable", "Coroutine")


def _is_protocol(db: Database, cls: Symbol) -> bool:
    return any(item.is_protocol for item in summary(db, cls.path).items_by_name.get(cls.name, ()))


@query
def _has_through_alias(db: Database, owner: Symbol, name: str) -> bool:
    """Go lets a method name its receiver by an alias: `type token = Token; func (t token) kind() {}`."""
    for ancestor in ancestors(db, owner):
        folder = paths.parent(ancestor.path)
        files = [paths.join(folder, file) for file in inputs.listing(db, folder)]
        aliases = [
            alias for path in files for alias, original in _aliases_in(db, path) if original == ancestor.name
        ]
        if any(inherited(db, alias, name) for alias in aliases):
            return True
    return False


@query
def _aliases_in(db: Database, path: str) -> list[tuple[Symbol, str]]:
    """Each with the name of the type that it stands for."""
    items = summary(db, path).items if inputs.source(db, path) else ()
    return [(Symbol(path, item.name, item.kind), str(item.type)) for item in items if "alias" in item.traits]


def _subclass_has(db: Database, owner: Symbol, name: str) -> bool:
    return any(child and inherited(db, child, name) for child in descendants(db, owner))


@query
def _subclass_may_have(db: Database, owner: Symbol, name: str) -> bool:
    """A subclass inside a function is not read, and one with a base outside the project may have anything."""
    children = descendants(db, owner) if owner.kind in TYPE_KINDS else ()
    return any(
        child is None or inherited(db, child, name) or not lists_all_members(db, child, name)
        for child in children
    )


@query
def _may_be_overridden(db: Database, language: Language, definition: Symbol) -> bool:
    is_class = definition.kind in TYPE_KINDS
    owner = definition if is_class else owner_of(db, definition)
    name = language.types.constructors[0] if is_class else definition.own_name
    if owner is None:
        return False
    own = inherited(db, owner, name)
    return any(
        child is None or is_class or inherited(db, child, name) != own for child in descendants(db, owner)
    )


@query
def _has_subclass_with_several_bases(db: Database, cls: Symbol) -> bool:
    """In such a class, `super()` may lead from one of its bases to another, and not to `cls`."""
    subclasses = set(descendants(db, cls))
    return any(
        subclass is not None and sum(1 for base in bases(db, subclass) if base.target in subclasses) > 1
        for subclass in subclasses
    )


def _gets_computed_members(db: Database, owner: Symbol) -> bool:
    """Whether some code calls `setattr` on an object of the type, with a name that is no literal."""
    return not assigned_owners(db, EVERYTHING).isdisjoint(ancestors(db, owner))


@query
def _is_augmented(db: Database, owner: Symbol) -> bool:
    """Whether a `declare module` block in another file adds to a type or to an ancestor of it."""
    types = ancestors(db, owner) if owner.kind in TYPE_KINDS else [owner]
    for ancestor in types:
        # The block may name its module in a way that is not resolved.
        if None in assigned_owners(db, ancestor.own_name) and ancestor.kind == "interface":
            return True
        for path in files_naming(db, ancestor):
            may_augment = any(item.implied for item in inputs.facts(db, path).imports)
            if may_augment and any(use.role == "write" for use in uses(db, path, {ancestor})):
                return True
    return False
