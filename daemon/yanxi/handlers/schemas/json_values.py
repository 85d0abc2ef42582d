"""JSON values: their kinds, their equality and their short forms in messages.

The rest of this package shares them, because Python's own equality takes `1` for `true`.
"""

import json
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

Path = tuple[str | int, ...]

KINDS = ("string", "number", "boolean", "object", "array", "null")


def kind_of(value: object) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return "boolean"
        case int() | float():
            return "number"
        case str():
            return "string"
        case list():
            return "array"
    return "object"


def canonical(value: object) -> str:
    """A text that two values share exactly when JSON Schema calls them equal: 1 is 1.0, but not true."""
    return json.dumps(_with_whole_numbers(value), sort_keys=True, default=repr)


def distinct(values: Iterable[Any]) -> list[Any]:
    first: dict[str, Any] = {}
    for value in values:
        first.setdefault(canonical(value), value)
    return list(first.values())


def exact(number: float) -> Fraction:
    """The number as it was written, so that 19.99 is a multiple of 0.01."""
    return Fraction(repr(number)) if isinstance(number, float) else Fraction(number)


def shown(value: object, most: int = 60) -> str:
    text = json.dumps(value, ensure_ascii=False, default=repr).encode(errors="backslashreplace").decode()
    return text if len(text) <= most else text[: most - 1] + "…"


def dotted(path: Path) -> str:
    """A place in a value, as in `lines[0].sku`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


def _with_whole_numbers(value: object) -> object:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, list):
        return [_with_whole_numbers(item) for item in value]
    if isinstance(value, dict):
        return {key: _with_whole_numbers(item) for key, item in value.items()}
    return value
