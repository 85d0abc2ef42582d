"""`Task`: the constraints and callbacks that the solver hands to the builder of one kind of value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from yanxi.handlers.schemas.search.constraints import Claim, Exists, Formula, Solution
from yanxi.handlers.schemas.search.formula_evaluation import meets
from yanxi.handlers.schemas.search.formulas import Formulas


@dataclass(slots=True)
class Task:
    constraints: Sequence[Formula]
    """All must be met, and none is a choice."""
    formulas: Formulas
    find: Callable[[Sequence[Claim]], Solution | None]
    """Searches for a property, an item or a name."""
    report_undecided: Callable[[str], None]
    """Must be told why, whenever a builder gives up although a value may exist."""
    may_use: Callable[[str, Exists | None], bool] = lambda _name, _demand: True
    """Whether an object may have this property, at all or in order to meet this demand."""

    def spend(self, steps: int = 1) -> None:
        self.formulas.budget.spend(steps)

    def is_met_by(self, value: object) -> bool:
        return all(meets(self.formulas, constraint, value) for constraint in self.constraints)
