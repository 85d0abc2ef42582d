"""Judges a change to a schema: the same, a compatible addition, a break with its proof, or undecided."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from yanxi.schemas.checker import accepts, errors_of, node_of
from yanxi.schemas.declarations import lost_property
from yanxi.schemas.document import Document, Node
from yanxi.schemas.limits import MOST_SEARCH_STEPS, Budget, LimitError
from yanxi.schemas.messages import keyword_of, message_of, most_telling
from yanxi.schemas.outline import branches_of, members_at
from yanxi.schemas.reading import document_of
from yanxi.schemas.search.constraints import Claim, Found
from yanxi.schemas.search.formulas import Formulas
from yanxi.schemas.search.optional_properties import LenientSolver
from yanxi.schemas.search.solver import Solver
from yanxi.schemas.search.twins import twins_among
from yanxi.schemas.values import Path, dotted

Direction = Literal["input", "output"]
Verdict = Literal["same", "compatible", "breaking", "undecided"]


@dataclass(frozen=True, slots=True)
class Comparison:
    verdict: Verdict
    reason: str
    path: Path = ()
    """A place in the new schema, as near to the change as exists."""
    has_counterexample: bool = False
    counterexample: object = None
    """An input that only the old schema accepts, or an output that only the new one does. May be null."""


def compare(old: object, new: object, direction: Direction) -> Comparison:
    """An input schema must accept all that it did, and an output schema may promise no less.

    Removing a declared property breaks, and adding an optional one does not. Both schemas must stand
    alone (see `bundled`). The result is memoised by content, so its counterexample must not be changed.
    """
    return _compared(document_of(old), document_of(new), direction == "input")


_SAME = Comparison("same", "both schemas accept the same values")


@lru_cache(maxsize=1024)
def _compared(old: Document, new: Document, is_input: bool) -> Comparison:
    if old is new:
        return _SAME
    if new.problems:
        problem = new.problems[0]
        return Comparison("undecided", f"the new schema is invalid: {problem.message}", problem.path)
    if old.problems:
        return Comparison("undecided", f"the old schema is invalid: {old.problems[0].message}")
    verdict = Comparison("undecided", "")
    try:
        judge = _Judge(old.root, new.root, is_input)
        # Each later step refines the verdict, so that running out of steps loses only the refinement.
        verdict = judge.removal() or verdict
        verdict = judge.inclusion(verdict)
        if verdict.verdict != "compatible":
            return verdict
        verdict = judge.removal_from_variant() or verdict
        return _SAME if judge.is_equivalent() else verdict
    except (LimitError, RecursionError) as error:
        cause = str(error) if isinstance(error, LimitError) else "the schemas are nested too deeply"
        return verdict if verdict.reason else Comparison("undecided", cause)


class _Judge:
    def __init__(self, old: Node, new: Node, is_input: bool) -> None:
        self._old, self._new = old, new
        self._is_input = is_input
        self._subject, self._target = (old, new) if is_input else (new, old)
        self._budget = Budget(MOST_SEARCH_STEPS, "comparing the schemas")
        self._twins = twins_among([old, new], self._budget)
        self._solver = Solver(Formulas(self._budget, self._twins))

    def removal(self) -> Comparison | None:
        lost = lost_property(self._old, self._new, self._twins, self._budget)
        if lost is None:
            return None
        return Comparison("breaking", f"the property `{dotted(lost.path)}` was removed", lost.place)

    def removal_from_variant(self) -> Comparison | None:
        """Where no tag tells which variant became which, a sibling may or may not speak for a property."""
        lost = lost_property(self._old, self._new, self._twins, self._budget, by_likeness=True)
        if lost is None:
            return None
        reason = f"the property `{dotted(lost.path)}` seems to be gone from one variant of a union"
        return Comparison("undecided", reason, lost.place)

    def inclusion(self, so_far: Comparison) -> Comparison:
        found = LenientSolver(self._solver, self._is_input).find(self._only_in(self._subject, self._target))
        if found and accepts(self._subject, found.value) and not accepts(self._target, found.value):
            return self._explained(found, so_far)
        if so_far.verdict == "breaking":
            return so_far
        if found or self._solver.doubts:
            return Comparison("undecided", next(iter(self._solver.doubts), "a counterexample did not hold"))
        if added := lost_property(self._new, self._old, self._twins, self._budget):
            return Comparison(
                "compatible", f"the property `{dotted(added.path)}` was added", self._place_of(added.path)
            )
        return Comparison("compatible", "it accepts more" if self._is_input else "it promises more")

    def is_equivalent(self) -> bool:
        return not (
            lost_property(self._new, self._old, self._twins, self._budget)
            or self._solver.find(self._only_in(self._subject, self._target))
            or self._solver.find(self._only_in(self._target, self._subject))
            or self._solver.doubts
        )

    def _only_in(self, one: Node, other: Node) -> list[Claim]:
        return [Claim(self._twins[one], True, is_subject=True), Claim(self._twins[other], False)]

    def _explained(self, found: Found, so_far: Comparison) -> Comparison:
        error = most_telling(errors_of(self._target, found.value, 1)[0])
        path, keyword = tuple(error.absolute_path), keyword_of(error)
        if self._is_input:
            node = node_of(error)
            place = (*node.place, keyword) if keyword in node.keywords else node.place
        else:
            place = self._place_of(path, keyword)
        where = f" at `{dotted(path)}`" if path else ""
        lead = "a valid input is now refused" if self._is_input else "an output may now break the old schema"
        reason = f"{lead}{where}: {message_of(error)}"
        if so_far.verdict == "breaking":
            reason = f"{so_far.reason}; {reason}"
        return Comparison("breaking", reason, place, True, found.value)

    def _place_of(self, path: Path, keyword: str = "") -> Path:
        """Where the new schema describes this place in a value."""
        nodes = [self._new]
        for step in path:
            if not (deeper := members_at(branches_of(nodes), step)):
                return nodes[0].place
            nodes = deeper
        places = ((*node.place, keyword) for node in branches_of(nodes) if keyword in node.keywords)
        return next(places, nodes[0].place)
