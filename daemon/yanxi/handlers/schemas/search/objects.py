"""Builds an object. A demand that some property exist is tried on each known name, then on new ones."""

from collections.abc import Iterator

from yanxi.handlers.schemas.search.constraints import (
    Claim,
    Every,
    Exists,
    Present,
    Solution,
    claims_by_step,
    only,
    size_range,
)
from yanxi.handlers.schemas.search.formula_evaluation import meets
from yanxi.handlers.schemas.search.task import Task

_Chosen = dict[str, list[Claim]]
"""The properties that the object has, each with the demands placed on it."""

_FRESH_NAME = "extra"


def built_object(task: Task) -> Solution | None:
    return _Builder(task).built()


class _Builder:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._least, self._most = size_range(task.constraints)
        self._presence = only(Present, task.constraints)
        self._absent = {each.name for each in self._presence if not each.holds}
        self._rules, self._demands = only(Every, task.constraints), only(Exists, task.constraints)
        self._members = claims_by_step(task.constraints)

    def built(self) -> Solution | None:
        chosen: _Chosen = {each.name: [] for each in self._presence if each.holds}
        if self._least > self._most or not self._absent.isdisjoint(chosen):
            return None
        # The latest constraints are the likeliest to fail, so they are tried first.
        if not all(self._value(name, []) for name in reversed(chosen)):
            return None
        for placed in self._placements(self._demands, chosen):
            if (padded := self._padded(placed)) is not None:
                values = {name: self._value(name, demands) for name, demands in padded.items()}
                return Solution({name: found.value for name, found in values.items() if found})
        return None

    def _placements(self, demands: list[Exists], chosen: _Chosen) -> Iterator[_Chosen]:
        if len(chosen) > self._most:
            return
        if not demands:
            yield chosen
            return
        demand = demands[0]
        for name in self._names(chosen):
            self._task.spend()
            if not demand.selector.picks(name) or not self._task.may_use(name, demand):
                continue
            if demand.is_about_name and not meets(self._task.formulas, demand.claim, name):
                continue
            claims = [*chosen.get(name, ()), *([] if demand.is_about_name else [demand.claim])]
            if self._value(name, claims):
                yield from self._placements(demands[1:], chosen | {name: claims})

    def _padded(self, chosen: _Chosen) -> _Chosen | None:
        """No property stands in the way of another, so the first that can be added will do."""
        while len(chosen) < self._least:
            self._task.spend(len(chosen))
            name = next(
                (each for each in self._names(chosen) if each not in chosen and self._value(each, [])), None
            )
            if name is None:
                return None
            chosen = chosen | {name: []}
        return chosen

    def _value(self, name: str, demands: list[Claim]) -> Solution | None:
        if name in self._absent or not self._task.may_use(name, None):
            return None
        claims = [*self._members.get(name, ())]
        for rule in self._rules:
            if not rule.is_about_name:
                claims += [rule.claim] if rule.selector.picks(name) else []
            elif not meets(self._task.formulas, rule.claim, name):
                return None
        return self._task.find([*claims, *demands])

    def _names(self, chosen: _Chosen) -> Iterator[str]:
        """Every name that a constraint spells out, then one from each set of names that they treat alike."""
        made = self._task.formulas.made
        selectors = [rule.selector for rule in self._rules] + [demand.selector for demand in self._demands]
        spelt = [name for selector in selectors for name in selector.other_names]
        known = dict.fromkeys(
            [*chosen, *map(str, self._members), *(each.name for each in self._presence), *spelt]
        )
        yield from known
        patterns = [each for selector in selectors for each in (selector.pattern, *selector.other_patterns)]
        tests = [made(pattern=pattern) for pattern in dict.fromkeys(patterns) if pattern is not None]
        tests += [demand.claim for demand in self._demands if demand.is_about_name]
        claims = [made(type="string"), made(enum=sorted(known)).opposite()]
        yield from self._new_names(
            [*claims, *(rule.claim for rule in self._rules if rule.is_about_name)], tests
        )

    def _new_names(self, claims: list[Claim], tests: list[Claim]) -> Iterator[str]:
        is_fresh_name_fit = all(meets(self._task.formulas, claim, _FRESH_NAME) for claim in claims)
        found = Solution(_FRESH_NAME) if is_fresh_name_fit else self._task.find(claims)
        if found and tests:
            yield from self._new_names([*claims, tests[0].opposite()], tests[1:])
            yield from self._new_names([*claims, tests[0]], tests[1:])
        elif found:
            if self._task.may_use(found.value, None):
                yield found.value
            else:
                barred = self._task.formulas.made(const=found.value).opposite()
                yield from self._new_names([*claims, barred], [])
