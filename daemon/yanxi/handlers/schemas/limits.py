"""How much work a schema may cause. Work is counted in steps, so that no answer depends on a clock."""

MOST_NESTING = 128
"""Levels of JSON objects and arrays, in a schema or in a value."""
MOST_SCHEMA_VALUES = 50_000
"""JSON values in one schema, the files it refers to included."""
MOST_PATTERN_CHARACTERS = 2_000
MOST_VALIDATION_STEPS = 50_000
"""Keywords applied to one value, beyond an allowance that grows with the value's size."""
MOST_MATCHING_STEPS = 200_000
"""For one string and one pattern that RE2 cannot run."""
MOST_SEARCH_STEPS = 300_000
"""For one search for a value, such as a counterexample."""
MOST_EXAMPLE_SIZE = 100_000
"""Characters of a string that a search builds, and JSON values in all that it builds."""
MOST_BREAKS = 10
"""Reported for one change to a schema."""


class LimitError(Exception):
    """The work was given up. The message says why, and can be shown to the user."""


class Budget:
    def __init__(self, steps: int, work: str) -> None:
        self._left = self._steps = steps
        self._work = work

    def spend(self, steps: int = 1) -> None:
        self._left -= steps
        if self._left < 0:
            raise LimitError(f"{self._work} takes more than {self._steps:,} steps")


def count_values(value: object, most_values: float = float("inf")) -> int:
    """The number of JSON values in `value`. Raises `LimitError` if it is too deep or too large."""
    count = 1
    level = [value]
    for _ in range(MOST_NESTING + 1):
        parents = [parent for parent in level if isinstance(parent, dict | list) and parent]
        if not parents:
            return count
        count += sum(map(len, parents))
        if count > most_values:
            raise LimitError(f"it holds more than {most_values:,} values")
        level = []
        for parent in parents:
            level.extend(parent.values() if isinstance(parent, dict) else parent)
    raise LimitError(f"it is nested more than {MOST_NESTING} levels deep")
