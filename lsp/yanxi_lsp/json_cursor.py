"""Where a cursor stands in JSON that is being typed, and so is seldom valid."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from yanxi.model.json_document import DEEPEST_NESTING

ITEM = "[]"

# A string that is not closed yet ends with its line.
_TOKEN = re.compile(r'"(?P<content>(?:[^"\\\n]|\\.)*+)(?P<closed>")?|(?P<word>[\w.-]+)|[\[\]{}:,]')


class Cursor(NamedTuple):
    trail: tuple[str, ...]
    """The keys that lead to the value being typed, or to the object whose key is. `ITEM` enters a list."""
    is_key: bool
    typed: str
    """The part of the name that is before the cursor."""
    start: int
    end: int
    """What a completion replaces: the name, without its quotes."""
    opening: str
    closing: str
    """The quotes that the name lacks."""
    siblings: set[str]
    """The other keys of the object, or the other strings of the list."""


@dataclass
class _Container:
    is_list: bool
    key: str = ITEM
    wants_key: bool = False
    names: set[str] = field(default_factory=set)


def cursor_at(text: str, offset: int) -> Cursor | None:
    """None where no name can go."""
    open_ones: list[_Container] = []
    found: Cursor | None = None
    previous = ""
    for token in _TOKEN.finditer(text + ","):
        if not found and offset <= token.start() and not token["word"]:
            if not open_ones or previous not in ("{", "[", ":", ","):
                return None
            found = _cursor(open_ones, "", offset, offset, '"', '"')
        if token.lastgroup and open_ones:
            if not found and (found := _within(token, offset, open_ones)):
                continue
            if open_ones[-1].is_list or open_ones[-1].wants_key:
                open_ones[-1].names.add(token["content"] or "")
            if open_ones[-1].wants_key:
                open_ones[-1].key = token["content"] or ""
        elif token[0] in "{[":
            if len(open_ones) > DEEPEST_NESTING:
                return None
            open_ones.append(_Container(is_list=token[0] == "[", wants_key=token[0] == "{"))
        elif token[0] in "]}" and open_ones:
            open_ones.pop()
        elif open_ones:
            open_ones[-1].wants_key = token[0] == "," and not open_ones[-1].is_list
        previous = token[0]
    return found


def _within(token: re.Match[str], offset: int, open_ones: list[_Container]) -> Cursor | None:
    group = "word" if token["word"] else "content"
    start, end = token.span(group)
    if offset > end:
        return None
    if offset < start:
        return _cursor(open_ones, "", offset, offset, '"', '"')
    # The rest of the line is not part of a name that lacks its closing quote.
    end = end if token["closed"] or token["word"] else offset
    opening, closing = '"' * (group == "word"), '"' * (not token["closed"])
    return _cursor(open_ones, token[group][: offset - start], start, end, opening, closing)


def _cursor(
    open_ones: list[_Container], typed: str, start: int, end: int, opening: str, closing: str
) -> Cursor:
    inner = open_ones[-1]
    trail = tuple(container.key for container in (open_ones[:-1] if inner.wants_key else open_ones))
    siblings = inner.names if inner.is_list or inner.wants_key else set()
    return Cursor(trail, inner.wants_key, typed, start, end, opening, closing, siblings)
