"""A template's patterns. RE2 takes linear time, so no template can stall the daemon."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

_ENTRY = re.compile(r"%s|\{\{ *\.Entry *\}\}")
_ANY_NAME = r"(?P<name>[\pL_][\pL\pN_]*)"


class Capture(NamedTuple):
    text: str
    offset: int


def captures(pattern: str, text: str) -> Iterator[list[Capture]]:
    """The groups that took part in each match, or the one that stands for the entry's name."""
    if not pattern:
        return
    expression = compiled(pattern)
    named = expression.groupindex.get("name")
    for found in expression.finditer(text):
        groups = [named] if named else range(1, expression.groups + 1)
        if taken := [
            Capture(found.group(group), found.start(group)) for group in groups if found.group(group)
        ]:
            yield taken


@lru_cache(maxsize=128)
def compiled(pattern: str) -> Any:
    """`^` and `$` match at each line. Raises `ValueError` for what RE2 cannot read."""
    import re2

    options = re2.Options()
    options.log_errors = False
    with_name = _ENTRY.sub(lambda _: _ANY_NAME, pattern, count=1)
    try:
        return re2.compile("(?m)" + _ENTRY.sub(lambda _: r"\w+", with_name), options)
    except re2.error as error:
        reason = error.args[0]
        reason = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
        raise ValueError(f"is not an RE2 pattern ({reason}); RE2 has no look-around or `\\1`") from None
