"""Finds members of unrelated types that code treats as one: in a union, or by passing one for another."""

from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import NamedTuple

from yanxi.engine.database import Database
from yanxi.model.positions import Span
from yanxi.refactor.written_names import language_at
from yanxi.semantics import inputs
from yanxi.semantics.evaluation import Evaluation, FileEvaluator
from yanxi.semantics.lookups import summary
from yanxi.semantics.resolution import Resolutions
from yanxi.semantics.targets import Symbol
from yanxi.semantics.type_context import NO_MEANING
from yanxi.semantics.values import Instance, OneOf, Outside, Record, TypeObject, Value, options_of
from yanxi.syntax.bodies import UNKNOWN, Access, Positions
from yanxi.syntax.summaries import Term

_DEEPEST_MATCH = 4


class SharedMember(NamedTuple):
    members: frozenset[Symbol]
    span: Span | None = None
    """Of the use that may mean any of them."""
    flow: Span | None = None
    """Where a value with the member is converted to or from a type that is unnamed or unknown."""
    is_seen: bool = True
    """Whether that type is known to have the member."""


def shared_members(db: Database, path: str, name: str) -> Iterator[SharedMember]:
    """Those of one name, as one file shows them."""
    language = language_at(db, path)
    if language.types.is_structural:
        # Such a language matches types with interfaces alone, and overrides cover those.
        return
    evaluator = FileEvaluator(db.attached(Resolutions).types(db, language), path, lambda entry: 0)
    matches: dict[tuple[Value, Value], list[tuple[Value, Value]]] = {}
    for body in inputs.facts(db, path).bodies:
        code = body.decode()
        if not language.types.is_static and all(access.name != name for access in code.accesses):
            continue
        evaluation = evaluator.evaluate(code)
        for access in code.accesses:
            receiver = evaluation.values[access.operand]
            if access.kind == "member" and access.name == name and isinstance(receiver, OneOf):
                members = _members(evaluator, receiver.options, name)
                is_open = any(_may_have_another(evaluator, option, access) for option in receiver.options)
                yield SharedMember(members, None if is_open else Positions(code, body.line).span(access))
        if language.types.is_static:
            for place, given, wanted in chain(
                _conversions(evaluator, evaluation), _type_arguments(db, evaluator, evaluation)
            ):
                flow = Positions(code, body.line).span(place) if place else None
                if wanted is None:
                    held = given.arguments if isinstance(given, Instance) else ()
                    if members := _members(evaluator, (*options_of(given), *held), name):
                        yield SharedMember(members, flow=flow, is_seen=False)
                    continue
                if (given, wanted) not in matches:
                    matches[given, wanted] = list(_matched_types(evaluator, given, wanted, set()))
                for pair in matches[given, wanted]:
                    members = _members(evaluator, pair, name)
                    if len(members) > 1:
                        yield SharedMember(members)
                    elif members and any(_has_unnamed_field(evaluator, value, name) for value in pair):
                        yield SharedMember(members, flow=flow)


def _members(evaluator: FileEvaluator, receivers: tuple[Value, ...], name: str) -> frozenset[Symbol]:
    member = evaluator.types.member
    targets = (evaluator.ask(NO_MEANING, member, receiver, name, False).target for receiver in receivers)
    return frozenset(target for target in targets if isinstance(target, Symbol))


def _may_have_another(evaluator: FileEvaluator, option: Value, use: Access) -> bool:
    """Whether a use may mean a member of a union's option that is no definition, and so keeps its name."""
    rules = evaluator.types.rules
    if isinstance(option, Outside):
        return rules.is_static or rules.outside_type_may_have("", use.name)
    if isinstance(option, Instance) and option.builtin_name:
        return rules.outside_type_may_have(option.builtin_name, use.name)
    return use.role == "key" and _has_unnamed_field(evaluator, option, use.name)


def _has_unnamed_field(evaluator: FileEvaluator, value: Value, name: str) -> bool:
    """Whether a type such as `{ sku: string }`, or that of a literal, has a field that is no definition."""
    has_field = isinstance(value, Record) and name in dict(value.fields)
    return has_field and not _members(evaluator, (value,), name)


def _is_literal(accesses: list[Access], index: int) -> bool:
    """Its keys are uses themselves."""
    while accesses[index].kind in ("argument", "likely") and accesses[index].operand != UNKNOWN:
        index = accesses[index].operand
    return accesses[index].kind == "record"


def _conversions(
    evaluator: FileEvaluator, evaluation: Evaluation
) -> Iterator[tuple[Access | None, Value, Value]]:
    """Each value that is used where a type is wanted, with its place and that type.

    The type is None for a spread into an unknown one, and for the argument of a local function
    whose type is not known.
    """
    values, accesses = evaluation.values, evaluation.code.accesses
    for access in accesses:
        if access.kind in ("conversion", "spread") and access.role == "value":
            wanted = values[access.arguments[0]] if access.arguments else None
            if not _is_literal(accesses, access.operand) and (wanted is not None or access.kind == "spread"):
                yield access, values[access.operand], wanted
        elif access.kind == "call":
            callee = values[access.operand]
            for position, argument in enumerate(access.arguments):
                if argument == UNKNOWN or _is_literal(accesses, argument):
                    continue
                if not isinstance(values[argument], Instance | OneOf | Record):
                    continue
                place = _last_written(accesses, access.operand, argument)
                if callee is None and accesses[access.operand].kind == "local":
                    yield place, values[argument], None
                elif callee and (
                    wanted := evaluator.ask(None, evaluator.types.step, "expected", callee, (), position)
                ):
                    yield place, values[argument], wanted


def _type_arguments(
    db: Database, evaluator: FileEvaluator, evaluation: Evaluation
) -> Iterator[tuple[Access | None, Value, Value]]:
    """As `_conversions`, for each type argument of a function or an alias that must fit a constraint."""
    accesses = evaluation.code.accesses
    for index, access in enumerate(accesses):
        generic = evaluation.targets[access.operand] if access.kind == "index" else None
        if not isinstance(generic, Symbol):
            continue
        for item in summary(db, generic.path).items_by_name.get(generic.name, ()):
            bounds = dict(_bounds_in([item.type, *(parameter.type for parameter in item.parameters or ())]))
            for name, argument in zip(item.type_parameters, access.arguments, strict=False):
                given = evaluation.values[argument]
                if name in bounds and isinstance(given, TypeObject):
                    wanted = evaluator.ask(None, evaluator.types.type_named_by, generic.path, bounds[name])
                    if wanted is not None:
                        yield _last_written(accesses, access.operand, index), given.instance, wanted


def _bounds_in(terms: Iterable[Term | None]) -> Iterator[tuple[str, Term]]:
    for term in filter(None, terms):
        if term.kind == "type-parameter" and term.operand:
            yield term.name, term.operand
        else:
            yield from _bounds_in((term.operand, *term.arguments))


def _last_written(accesses: list[Access], first: int, last: int) -> Access | None:
    """Of an expression's accesses, the last that has a position. A local variable has none."""
    return next((access for access in reversed(accesses[first : last + 1]) if access.role), None)


def _matched_types(
    evaluator: FileEvaluator, given: Value, wanted: Value, seen: set[tuple[Value, Value]], depth: int = 0
) -> Iterator[tuple[Value, Value]]:
    """Where two types match, so do their type arguments and the types of their fields."""
    if (
        given is None
        or wanted is None
        or given == wanted
        or depth > _DEEPEST_MATCH
        or (given, wanted) in seen
    ):
        return
    seen.add((given, wanted))
    wanted_options = options_of(wanted)
    own_options = [option for option in options_of(given) if option not in wanted_options]
    for one, other in product(own_options, wanted_options):
        if not isinstance(one, Instance | Record) or not isinstance(other, Instance | Record):
            continue
        if isinstance(one, Instance) and isinstance(other, Instance) and _share_their_members(one, other):
            inner = list(zip(one.arguments, other.arguments, strict=False))
        else:
            yield one, other
            inner = list(_field_types(evaluator, one, other))
        for pair in inner:
            yield from _matched_types(evaluator, *pair, seen, depth + 1)


def _share_their_members(one: Instance, other: Instance) -> bool:
    return one.cls == other.cls or bool(one.builtin_name or other.builtin_name)


def _field_types(
    evaluator: FileEvaluator, one: Instance | Record, other: Instance | Record
) -> Iterator[tuple[Value, Value]]:
    types = evaluator.types
    names: tuple[str, ...] = ()
    if isinstance(other, Record):
        names = tuple(name for name, _ in other.fields)
    elif not other.builtin_name:
        names = evaluator.ask(names, types.classes.own_members, other.cls)
    for name in names:
        own, wanted = (evaluator.ask(None, types.member, holder, name) for holder in (one, other))
        if own and wanted:
            yield own.value, wanted.value
