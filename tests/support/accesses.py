"""The accesses in a file's facts, spelt as a test can compare them."""

from typing import NamedTuple

from yanxi.model.positions import Span
from yanxi.syntax.bodies import UNKNOWN, Positions

_SPELLINGS = {
    "call": "{}()",
    "index": "{}[]",
    "local": "{}",
    "alias": "{}",
    "pointer": "*{}",
    "instance": "<{}>",
}


class Written(NamedTuple):
    """An access that is written out in the source."""

    path: str
    """How its value is reached: `<Cart>.items[].price`. A value of which nothing is known is `?`."""
    name: str
    role: str
    span: Span
    optional: bool


def written(facts):
    """In source order."""
    rows = []
    for body in facts.bodies:
        code = body.decode()
        positions, paths = Positions(code, body.line), []
        for access in code.accesses:
            paths.append(_path(access, paths))
            if access.role not in ("", "value"):
                rows.append(
                    Written(paths[-1], access.name, access.role, positions.span(access), access.optional)
                )
    return sorted(rows, key=lambda row: row.span)


def _path(access, paths):
    operand = paths[access.operand][-200:] if access.operand != UNKNOWN else "?"
    if access.kind == "member":
        return f"{operand}.{access.name}"
    if access.kind in ("name", "keyword"):
        return access.name
    if access.kind in _SPELLINGS:
        return _SPELLINGS[access.kind].format(operand)
    return f"{access.kind}({access.name or access.source or operand})"
