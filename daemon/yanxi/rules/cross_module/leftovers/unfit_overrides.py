"""Finds the overrides that fitted their base's method at the baseline, and no longer do."""

from collections.abc import Iterator, Sequence

from yanxi.engine.database import Database
from yanxi.languages.language import Language
from yanxi.model.findings import Finding
from yanxi.rules.cross_module.leftovers.shifted_arguments import first_moved_parameter
from yanxi.semantics import inputs
from yanxi.semantics.baseline import baseline_facts
from yanxi.semantics.changes import changes_in
from yanxi.semantics.declared import defined_at
from yanxi.semantics.overrides import overridden_by, overrides_of
from yanxi.semantics.signatures import (
    CallShape,
    call_fault,
    parameter_shapes,
    parameters_to_give,
    positional_names,
)
from yanxi.semantics.targets import Symbol
from yanxi.syntax.facts import Facts
from yanxi.syntax.summaries import Item, Parameter


def unfit_overrides(db: Database, language: Language, changed: Symbol) -> Iterator[Finding]:
    if not language.types.is_checked or not _has_other_parameters(db, changed):
        return
    pairs = [(changed, override) for override in overrides_of(db, changed)]
    # Where both have changed, the pair is reported for the base.
    pairs += [(base, changed) for base in overridden_by(db, changed) if not _has_other_parameters(db, base)]
    reported = set()
    for base, override in pairs:
        now = [_method(inputs.facts(db, symbol.path), symbol) for symbol in (base, override)]
        before = [_method(baseline_facts(db, symbol.path), symbol) for symbol in (base, override)]
        if override in reported or not all(before) or _fault(language, *before):
            continue
        if fault := _fault(language, *now) or _shift(language, before, now):
            reported.add(override)
            message = f"`{override.name}` no longer fits `{base.name}`, which it overrides: it {fault}"
            for place in defined_at(db, override):
                yield Finding(place.path, place.span, message, defined_at(db, base), {"name": base.own_name})


def _has_other_parameters(db: Database, method: Symbol) -> bool:
    old = changes_in(db, method.path).changed.get(method.name)
    now = _method(inputs.facts(db, method.path), method) if old else None
    return bool(old and now and parameter_shapes(old[-1]) != parameter_shapes(now))


def _method(facts: Facts | None, symbol: Symbol) -> Item | None:
    """None for one with overloads or a decorator, whose parameters may be others."""
    items = facts.summary.items_by_name.get(symbol.name, []) if facts else []
    is_plain = len(items) == 1 and items[0].parameters is not None and not items[0].decorators
    return items[0] if is_plain else None


def _fault(language: Language, base: Item | None, override: Item | None) -> str:
    """Why the override refuses a call that the base allows; "" if it refuses none."""
    if base is None or override is None:
        return ""
    allowed, taken = parameters_to_give(language.types, base), parameters_to_give(language.types, override)
    if any(parameter.kind in ("rest", "keywords") for parameter in allowed):
        return ""
    if language.types.has_static_side:
        # TypeScript lets a function ignore its last arguments.
        calls = [CallShape(min(len(allowed), len(taken)))]
    else:
        calls = _extreme_calls(allowed)
    return next((fault.text for call in calls if (fault := call_fault(taken, call))), "")


def _shift(language: Language, before: list[Item | None], now: list[Item | None]) -> str:
    """For a base and its override: whether a parameter has moved in the first, and not in the second."""
    old_base, old_override, base, override = (
        parameters_to_give(language.types, item) if item else () for item in (*before, *now)
    )
    moved = first_moved_parameter(old_base, base)
    names = positional_names(override)
    if moved is None or moved >= len(names) or names != positional_names(old_override):
        return ""
    if names[moved].startswith("_"):
        return ""
    return f"takes `{names[moved]}` where the base now has another parameter"


def _extreme_calls(parameters: Sequence[Parameter]) -> list[CallShape]:
    """The calls with the fewest arguments, with the most by position, and with the most by name."""

    def call(given: Sequence[Parameter], by_name: tuple[str, ...]) -> CallShape:
        keywords = tuple(parameter.name for parameter in given if parameter.kind in by_name)
        return CallShape(len(given) - len(keywords), keywords)

    required = [parameter for parameter in parameters if not parameter.optional]
    return [
        call(required, ("keyword",)),
        call(parameters, ("keyword",)),
        call(parameters, ("keyword", "either")),
    ]
