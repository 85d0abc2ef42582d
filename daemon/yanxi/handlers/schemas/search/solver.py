"""The search itself: which choices of a formula to take."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from yanxi.handlers.schemas.hints import implied_kinds, suggestions_of
from yanxi.handlers.schemas.json_values import KINDS, kind_of
from yanxi.handlers.schemas.limits import MOST_EXAMPLE_SIZE, MOST_NESTING, LimitError, count_values
from yanxi.handlers.schemas.search.arrays import built_array
from yanxi.handlers.schemas.search.constraints import (
    AllOf,
    Among,
    AnyOf,
    Claim,
    Formula,
    Opaque,
    Solution,
    only,
)
from yanxi.handlers.schemas.search.formula_evaluation import meets
from yanxi.handlers.schemas.search.formulas import Formulas
from yanxi.handlers.schemas.search.numbers import built_number
from yanxi.handlers.schemas.search.objects import built_object
from yanxi.handlers.schemas.search.strings import built_string
from yanxi.handlers.schemas.search.task import Task

_BUILDERS = {"object": built_object, "array": built_array, "string": built_string, "number": built_number}
_ALL_VALUES = {"boolean": (True, False), "null": (None,)}


@dataclass(slots=True)
class SearchBranch:
    """What the choices taken so far ask of a value, and the choices that are still open."""

    kind: str
    claims: dict[Claim, None] = field(default_factory=dict)
    constraints: list[Formula] = field(default_factory=list)
    choices: list[AnyOf] = field(default_factory=list)


class Solver:
    """After `find` gives None there is no such value, unless `doubts` says why there may be one."""

    def __init__(self, formulas: Formulas, prefers_typical: bool = False) -> None:
        self._prefers_typical = prefers_typical
        self.formulas = formulas
        self.doubts: list[str] = []
        self._found: dict[frozenset[Claim], Solution] = {}
        self._failed: dict[frozenset[Claim], None] = {}
        self._open: dict[frozenset[Claim], bool] = {}

    def find(self, claims: Sequence[Claim]) -> Solution | None:
        """A value of which every claim is true. Raises `LimitError`, which leaves the solver unusable."""
        self.formulas.budget.spend()
        goal = frozenset(claims)
        if goal in self._found or goal in self._failed:
            return self._found.get(goal)
        if goal in self._open:
            # The smallest value that meets a goal does not hold another that meets it.
            self._open[goal] = True
            return None
        if len(self._open) >= MOST_NESTING:
            raise LimitError(f"an example would be nested more than {MOST_NESTING} levels deep")
        self._open[goal] = False
        failures = len(self._failed)
        found = None
        # A handler takes and gives an object, so that is what a whole value had best be.
        likely = (
            implied_kinds(claim.node for claim in claims if claim.holds)
            if len(self._open) > 1
            else {"object"}
        )
        for kind in sorted(KINDS, key=lambda each: each not in likely):
            found = found or self._find_of_kind(claims, kind)
        was_assumed_to_fail = self._open.pop(goal)
        if found is None:
            self._failed[goal] = None
            return None
        while was_assumed_to_fail and len(self._failed) > failures:
            self._failed.popitem()
        self._found[goal] = found
        return found

    def _find_of_kind(self, claims: Sequence[Claim], kind: str) -> Solution | None:
        waiting: list[tuple[SearchBranch, Formula]] = [(SearchBranch(kind), AllOf([*claims]))]
        while waiting:
            branch = self._extended(*waiting.pop())
            outcome = branch and self._examined(branch)
            if isinstance(outcome, Solution):
                return outcome
            if branch and outcome:
                branch.choices = [choice for choice in branch.choices if choice is not outcome]
                waiting += [(branch, part) for part in reversed(outcome.parts)]
        return None

    def _examined(self, branch: SearchBranch) -> Solution | AnyOf | None:
        """A value, or the choice to take next, or None for a dead end."""
        return self._tried(branch, self.task_of(branch))

    def task_of(self, branch: SearchBranch) -> Task:
        return Task(branch.constraints, self.formulas, self.find, self.doubts.append)

    def _tried(self, branch: SearchBranch, task: Task) -> Solution | AnyOf | None:
        """Only a choice that a trial value fails is taken, so most are never gone through."""
        found = _suggested(branch, task) if self._prefers_typical else None
        # A suggestion may also fit a pattern for which no string can be built.
        found = found or _built(branch.kind, task) or _suggested(branch, task)
        if found is None:
            return None
        task.spend(count_values(found.value, MOST_EXAMPLE_SIZE) // 4)
        for choice in branch.choices:
            if not meets(self.formulas, choice, found.value):
                return choice
        for opaque in only(Opaque, branch.constraints):
            if not meets(self.formulas, opaque, found.value):
                self.doubts.append(f"this use of `{opaque.keyword}` cannot be compared")
                return None
        return found

    def _extended(self, earlier: SearchBranch, formula: Formula) -> SearchBranch | None:
        """The branch with the formula added, or None where that is a plain contradiction."""
        branch = SearchBranch(earlier.kind, dict(earlier.claims), [*earlier.constraints], [*earlier.choices])
        self.formulas.budget.spend(len(branch.constraints) // 16)
        waiting = [formula]
        while waiting:
            self.formulas.budget.spend()
            match part := waiting.pop():
                case Claim(node, holds):
                    if (node, not holds, True) in branch.claims or (node, not holds, False) in branch.claims:
                        return None
                    if part not in branch.claims:
                        branch.claims[part] = None
                        waiting.append(self.formulas.of(part, branch.kind))
                case AllOf(parts) | AnyOf([_] as parts):
                    waiting += reversed(parts)
                case AnyOf([]):
                    return None
                case AnyOf():
                    branch.choices.append(part)
                case _:
                    branch.constraints.append(part)
        return branch


def _suggested(branch: SearchBranch, task: Task) -> Solution | None:
    if branch.kind in ("object", "array"):
        return None
    values = suggestions_of(claim.node for claim in branch.claims if claim.holds)
    return next(
        (Solution(each) for each in values if kind_of(each) == branch.kind and task.is_met_by(each)), None
    )


def _built(kind: str, task: Task) -> Solution | None:
    listed = [each.values.values() for each in only(Among, task.constraints) if each.holds]
    if kind in _BUILDERS and not listed:
        return _BUILDERS[kind](task)
    values = min(listed, key=len) if listed else _ALL_VALUES[kind]
    return next((Solution(value) for value in values if task.is_met_by(value)), None)
