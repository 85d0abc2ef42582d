"""Finds the calls that still fit a changed signature, but whose arguments now reach other parameters."""

from collections.abc import Iterator, Sequence
from functools import partial

from yanxi.engine.database import Database
from yanxi.languages.language import Language
from yanxi.model.findings import Finding
from yanxi.model.positions import Span
from yanxi.rules.cross_module.mismatch_findings import what_it_was
from yanxi.semantics.call_shapes import call_of, call_shape
from yanxi.semantics.changes import is_in_unchanged_body
from yanxi.semantics.code_graph import owner_of, receiver_of
from yanxi.semantics.declared import defined_at
from yanxi.semantics.lookups import summary
from yanxi.semantics.resolution import ask
from yanxi.semantics.signatures import call_fault, parameters_to_give, positional_names
from yanxi.semantics.targets import Symbol
from yanxi.semantics.uses import Occurrence, files_naming, occurrences
from yanxi.semantics.value_types import Types
from yanxi.semantics.values import Value
from yanxi.syntax.bodies import UNKNOWN, Positions
from yanxi.syntax.summaries import Item, Parameter, Term


def shifted_arguments(db: Database, language: Language, path: str, before: list[Item]) -> Iterator[Finding]:
    """`before` has the baseline's items of one name. A call in an edited function may be right."""
    now = summary(db, path).items_by_name[before[0].name]
    if len(before) != 1 or len(now) != 1:
        return
    parameters = parameters_to_give(language.types, now[0])
    old_parameters = parameters_to_give(language.types, before[0])
    old_names, new_names = positional_names(old_parameters), positional_names(parameters)
    moved = first_moved_parameter(old_parameters, parameters)
    if moved is None and _rest_gives_way(db, language, path, old_parameters, parameters):
        moved = len(old_names)
        old_names.append(old_parameters[moved].name)
    if moved is None:
        return
    function = Symbol(path, now[0].name, now[0].kind)
    for user, occurrence in _calls_of(db, language, function, now[0]):
        shape = call_shape(occurrence.code, occurrence.access)
        count = shape.positional if shape else 0
        # Arguments that change places leave no trace in a body, so a reordered call could not be told apart.
        is_reordered = set(old_names[:count]) == set(new_names[:count])
        if shape is None or count <= moved or is_reordered:
            continue
        if call_fault(parameters, shape) is None and is_in_unchanged_body(db, user, occurrence.use.span.line):
            name = old_names[moved]
            message = f"the argument for `{name}` now goes to another parameter{what_it_was(db, function)}"
            data = {"name": function.own_name, "file": path}
            yield Finding(user, _place_of(occurrence, moved), message, defined_at(db, function), data)


def first_moved_parameter(before: Sequence[Parameter], now: Sequence[Parameter]) -> int | None:
    """The old position of the first parameter that has kept its name, and now has another position."""
    new_names = positional_names(now)
    for position, name in enumerate(positional_names(before)):
        if name.strip("_") and name in new_names and new_names.index(name) != position:
            return position
    return None


def _rest_gives_way(
    db: Database, language: Language, path: str, before: Sequence[Parameter], now: Sequence[Parameter]
) -> bool:
    """Whether the first argument of a rest parameter now goes to a parameter of another declared type.

    With the same type, or none, the change most often just gives that argument a name.
    """
    position = len(positional_names(before))
    rest = next((parameter for parameter in before if parameter.kind == "rest"), None)
    if rest is None or rest.type is None or rest not in now or len(positional_names(now)) <= position:
        return False
    declared = now[position].type
    if declared is None and not language.types.is_static:
        return False
    old, new = (ask(db, language, None, partial(_value_of, path, term)) for term in (rest.type, declared))
    return declared != rest.type and (old is None or old != new)


def _value_of(path: str, term: Term | None, types: Types) -> Value:
    return types.term(path, term, None)


def _place_of(callee: Occurrence, position: int) -> Span:
    """That of an argument if it is known, and otherwise that of the name of what is called."""
    call = call_of(callee.code, callee.access)
    index = call.arguments[position] if call else UNKNOWN
    if index == UNKNOWN or callee.code.accesses[index].kind != "argument":
        return callee.use.span
    positions = Positions(callee.code, 1)
    lines_above = callee.use.span.line - positions.span(callee.access).line
    return positions.span(callee.code.accesses[index]).moved(lines_above)


def _calls_of(
    db: Database, language: Language, function: Symbol, item: Item
) -> Iterator[tuple[str, Occurrence]]:
    """A constructor is called through its class. A call that may give the receiver itself is left out."""
    is_constructor = item.own_name in language.types.constructors
    callees = [function, owner_of(db, function)] if is_constructor else [function]
    may_take_receiver = item.kind == "method" and not language.types.has_static_side
    may_take_receiver = may_take_receiver and {"static", "class-method"}.isdisjoint(item.traits)
    for callee in filter(None, callees):
        for user in files_naming(db, callee):
            for occurrence in occurrences(db, user, {callee}.__contains__):
                if not (may_take_receiver and callee == function and receiver_of(occurrence) == "class"):
                    yield user, occurrence
