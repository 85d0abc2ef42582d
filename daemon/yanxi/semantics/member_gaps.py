"""Which of the types in a union or an intersection lack a member.

`mismatches.py` records them, so that a rule can ask whether a change took the member from one of them.
"""

from typing import NamedTuple

from yanxi.semantics.targets import Symbol, UnknownMember
from yanxi.semantics.value_types import Types
from yanxi.semantics.values import Instance, OneOf, Record, TypeVariable, Value


class MemberGap(NamedTuple):
    owners: tuple[Symbol, ...] = ()
    """The types that lack the member. A type with no name counts as the item in which it is written."""
    is_shared: bool = False
    """Whether some option of a union has the member, or may have it."""


NO_GAP = MemberGap((), True)


def member_gap(types: Types, value: Value, name: str) -> MemberGap:
    """A union needs the member in every option, and an intersection in one part."""
    if isinstance(value, TypeVariable):
        value = value.bound
    if value is None:
        return MemberGap()
    if isinstance(value, OneOf):
        return _joined([types.memo.ask(member_gap, types, option, name) for option in value.options])
    if isinstance(value, Record):
        if any(field == name for field, _ in value.fields):
            return NO_GAP
        return _of_parts(types, value.origin, value.bases, name)
    target = types.memo.ask(types.member, value, name, False).target
    if not isinstance(target, UnknownMember):
        return NO_GAP
    if not isinstance(target.owner, Symbol):
        builtin_name = value.builtin_name if isinstance(value, Instance) else ""
        return MemberGap((), types.rules.outside_type_may_have(builtin_name, name))
    bases = types.classes.lineage(value.cls).other_bases if isinstance(value, Instance) else ()
    return _of_parts(types, target.owner, tuple(base for base in bases if isinstance(base, Record)), name)


def _of_parts(types: Types, owner: Symbol | None, parts: tuple[Value, ...], name: str) -> MemberGap:
    gaps = [types.memo.ask(member_gap, types, part, name) for part in parts]
    if NO_GAP in gaps:
        return NO_GAP
    return _joined([MemberGap((owner,) if owner else ()), *gaps])


def _joined(gaps: list[MemberGap]) -> MemberGap:
    owners = dict.fromkeys(owner for gap in gaps for owner in gap.owners)
    return MemberGap(tuple(owners), any(gap.is_shared for gap in gaps))
