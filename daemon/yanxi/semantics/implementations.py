"""Whether a value has the members that it needs in order to be used as an interface."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from yanxi.semantics.classes import Member
from yanxi.semantics.conformance import Conformance
from yanxi.semantics.signatures import method_fault, result_count
from yanxi.semantics.targets import Symbol
from yanxi.semantics.values import (
    PRELUDE,
    SELF,
    Function,
    Instance,
    OneOf,
    Record,
    TypeVariable,
    Value,
    with_certainty,
)
from yanxi.syntax.bodies import RESULT
from yanxi.syntax.summaries import Item, Parameter

_HOLDERS = ("Array", "Promise", "function")
"""The built-in classes that fit a wanted type only if their first type argument does."""


class UnmetMember(NamedTuple):
    required: Symbol
    given_type: Symbol | None
    """None for an object literal."""
    text: str
    is_certain: bool
    given: Symbol | None = None
    """The method that is there, and whose parameters do not fit those of `required`."""


def may_lack_members(given: Value) -> bool:
    """A quick test, which saves asking what is wanted of most arguments."""
    if isinstance(given, Instance) and given.builtin_name:
        return given.builtin_name in _HOLDERS and any(map(may_lack_members, given.arguments[:1]))
    return isinstance(given, Instance | Record | TypeVariable | OneOf)


def unmet_members(
    conformance: Conformance, given: Value, wanted: Value, is_declared: bool = False
) -> tuple[UnmetMember, ...]:
    """The first member that is certainly not implemented, or else all those that may not be.

    `is_declared` is for a class that says it extends or implements the type. An abstract member that it
    leaves out is a fault there alone, and a method that does not fit is marked by `name-removed` instead.
    """
    types = conformance.types
    if isinstance(given, TypeVariable) and given.name == SELF:
        given = given.bound
    if types.rules.has_static_side and (held := _held_values(conformance, given, wanted)):
        # A test of the elements may have narrowed them, which also leaves out a union.
        faults = unmet_members(conformance, with_certainty(held[0], "likely"), held[1])
        return tuple(member._replace(is_certain=False) for member in faults)
    if isinstance(wanted, Record) and wanted.certainty != "likely":
        # An intersection requires the members of each of its parts.
        by_part = (unmet_members(conformance, given, base, is_declared) for base in wanted.bases)
        return tuple(chain.from_iterable(by_part))
    if not isinstance(wanted, Instance) or wanted.certainty == "likely" or wanted.builtin_name:
        return ()
    if not isinstance(given, Instance | Record) or not _is_met_by_members(conformance, wanted.cls):
        return ()
    if isinstance(given, Instance) and (
        given.builtin_name or _may_be_narrowed_to(conformance, given, wanted)
    ):
        return ()
    unfit: tuple[UnmetMember, ...] = ()
    if isinstance(given, Instance) and not is_declared:
        unfit = _unfit_methods(conformance, given.cls, wanted.cls)
    if isinstance(given, Instance) and _inherits_all(conformance, given.cls, wanted.cls, is_declared):
        return unfit
    if isinstance(given, Record) and _has_unknown_part(given):
        return ()
    given_type = given.cls if isinstance(given, Instance) else None
    is_known = types.rules.is_static and given.certainty != "likely"
    subset_depth = _depth_of_first_subset(conformance, wanted.cls)
    doubtful = []
    for name in dict.fromkeys(conformance.member_names(wanted)):
        required = types.classes.find_member(wanted.cls, name)
        if required is None or not _is_required(required) or name in types.rules.members_of_every_object:
            continue
        if subset_depth is not None and required.ancestor.depth >= subset_depth:
            continue
        member = types.classes.find_member(given.cls, name) if isinstance(given, Instance) else None
        if isinstance(given, Instance) and member:
            fault, is_certain = _fault_of(conformance, given, member, required.declarations[-1][1]), is_known
        elif name in conformance.member_names(given):
            continue
        else:
            fault, is_certain = f"it lacks `{name}`", is_known and conformance.is_closed(given, name)
        if fault:
            text = f"does not implement `{wanted.cls.name}`: {fault}"
            unmet = UnmetMember(required.symbol, given_type, text, is_certain)
            if is_certain:
                return (unmet,)
            is_common = name in types.rules.common_member_names or name.startswith("__")
            if not is_common or not _may_have_library_members(conformance, given_type):
                doubtful.append(unmet)
    return (*doubtful, *unfit)


def _may_be_narrowed_to(conformance: Conformance, given: Instance, wanted: Instance) -> bool:
    return given.certainty == "likely" and conformance.types.classes.derives_from(wanted.cls, given.cls)


def _unfit_methods(conformance: Conformance, given: Symbol, wanted: Symbol) -> tuple[UnmetMember, ...]:
    """For TypeScript, where parameters are given by position alone."""
    rules, classes = conformance.types.rules, conformance.types.classes
    if not rules.has_static_side or given == wanted:
        return ()
    unmet = []
    for name in dict.fromkeys(conformance.member_names(Instance(wanted))):
        own, required = classes.find_member(given, name), classes.find_member(wanted, name)
        if not own or not required or own.symbol == required.symbol or name in rules.constructors:
            continue
        taken, passed = _only_signature(own), _only_signature(required)
        if taken is not None and passed is not None and (fault := method_fault(taken, passed)):
            text = f"does not implement `{wanted.name}`: its `{name}` {fault}"
            unmet.append(UnmetMember(required.symbol, given, text, False, own.symbol))
    return tuple(unmet)


def _only_signature(method: Member) -> Sequence[Parameter] | None:
    (_, item), *overloads = method.declarations
    return None if overloads or not {"static", "property"}.isdisjoint(item.traits) else item.parameters


def _held_values(conformance: Conformance, given: Value, wanted: Value) -> tuple[Value, Value] | None:
    """The elements of two arrays or promises, or the results of two functions."""
    if not isinstance(given, Instance) or given.builtin_name not in _HOLDERS or not given.arguments:
        return None
    if isinstance(wanted, Function) and given.builtin_name == "function":
        return given.arguments[0], conformance.types.expected_by(wanted, RESULT)
    if isinstance(wanted, Instance) and wanted.has_class_of(given) and wanted.arguments:
        return given.arguments[0], wanted.arguments[0]
    return None


def _has_unknown_part(value: Value) -> bool:
    """For a literal with spreads, or an intersection."""
    if isinstance(value, Record):
        return any(map(_has_unknown_part, value.bases))
    return not isinstance(value, Instance) or bool(value.builtin_name)


def _may_have_library_members(conformance: Conformance, given_type: Symbol | None) -> bool:
    if given_type is None:
        return False
    types = conformance.types
    lineage = types.classes.lineage(given_type)
    has_builtin_base = any(ancestor.type.builtin_name for ancestor in lineage.ancestors)
    return not types.rules.is_static or has_builtin_base or bool(lineage.other_bases)


def _is_met_by_members(conformance: Conformance, wanted: Symbol) -> bool:
    """Whether any value with the right members will do, whatever its own type is."""
    rules, classes = conformance.types.rules, conformance.types.classes
    if rules.is_structural:
        return wanted.kind == "interface"
    return rules.is_static or any(item.is_protocol for _, item in classes.declarations(wanted))


def _depth_of_first_subset(conformance: Conformance, cls: Symbol) -> int | None:
    """A base such as `Omit<Item, "id">` or `Partial<Item>` requires only some of its argument's members."""
    ancestors = conformance.types.classes.lineage(cls).ancestors
    return min(
        (ancestor.depth for ancestor in ancestors if ancestor.type.certainty == "likely"), default=None
    )


def _inherits_all(conformance: Conformance, given: Symbol, wanted: Symbol, is_declared: bool) -> bool:
    """A subclass has every member of its base. A Go type may hide one that it embeds."""
    classes = conformance.types.classes
    if given == wanted or conformance.types.rules.is_structural:
        return given == wanted
    is_abstract = any("abstract" in item.traits for _, item in classes.declarations(wanted))
    return classes.derives_from(given, wanted) and not (is_declared and is_abstract)


def _is_required(member: Member) -> bool:
    traits = {trait for _, item in member.declarations for trait in item.traits}
    return member.symbol.path != PRELUDE and traits.isdisjoint(("optional", "static"))


def _fault_of(conformance: Conformance, given: Instance, member: Member, required: Item) -> str:
    """What is wrong with a member that has the right name; "" if nothing is known to be."""
    rules, classes = conformance.types.rules, conformance.types.classes
    name = required.own_name
    items = [item for _, item in member.declarations]
    is_inherited = member.ancestor.depth > 0
    if not rules.is_static:
        return ""
    if not rules.is_structural:
        is_abstract = any("abstract" in item.traits for _, item in classes.declarations(given.cls))
        is_unimplemented = is_inherited and all("abstract" in item.traits for item in items)
        is_missing = is_unimplemented and not is_abstract and given.cls.kind == "class"
        return f"it lacks `{name}`" if is_missing else ""
    # A base from outside the project may have a method of this name at a lesser depth.
    may_be_hidden = is_inherited and not all(
        conformance.is_closed(base, name) for base in classes.lineage(given.cls).other_bases
    )
    if may_be_hidden or any(item.kind != "method" for item in items):
        return ""
    if all(_arity(item) != _arity(required) for item in items):
        return f"its `{name}` has other parameters or results"
    has_address = given.is_pointer or member.ancestor.is_behind_a_pointer
    if not has_address and all("pointer-receiver" in item.traits for item in items):
        return f"its `{name}` has a pointer receiver"
    return ""


def _arity(method: Item) -> tuple[int, int]:
    return len(method.parameters or ()), result_count(method)
