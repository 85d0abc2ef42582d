"""Matches a user's pattern in bounded time.

RE2 runs whatever it can compile. Lookarounds, backreferences and counts above 1,000 are legal in a
schema but not in RE2, so those patterns go to a small matcher that counts its steps.
"""

from functools import lru_cache
from typing import Any

from yanxi.handlers.schemas.json_values import shown
from yanxi.handlers.schemas.limits import MOST_MATCHING_STEPS, MOST_PATTERN_CHARACTERS, Budget
from yanxi.handlers.schemas.pattern_syntax import (
    Anchor,
    Backreference,
    Character,
    Group,
    Lookaround,
    Part,
    PatternError,
    Repeat,
    in_re2_spelling,
    parsed,
    parts_of,
)
from yanxi.model.user_patterns import re2_pattern


def pattern_fault(pattern: str) -> str | None:
    """Why the text cannot be used as a pattern, if it cannot."""
    if len(pattern) > MOST_PATTERN_CHARACTERS:
        return f"it is longer than {MOST_PATTERN_CHARACTERS:,} characters"
    if not isinstance(_compiled(pattern), str):
        return None
    try:
        parts = parts_of(parsed(pattern))
    except PatternError as error:
        return str(error)
    names = {name for part in parts if isinstance(part, Group) for name in part.names}
    for part in parts:
        if isinstance(part, Character) and isinstance(fault := _compiled(part.source), str):
            return fault
        if isinstance(part, Backreference) and part.name not in names:
            return f"there is no group {part.name} to refer back to"
    return None


def matches(pattern: str, text: str) -> bool:
    """Whether a valid pattern occurs in the text. Raises `LimitError` if that cannot be told."""
    expression = _compiled(pattern)
    if isinstance(expression, str):
        return _PatternMatcher(pattern, text).finds_match()
    return expression.search(_encoded(text)) is not None


@lru_cache(maxsize=16_384)
def character_matches(source: str, character: str) -> bool:
    return matches(source, character)


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Any:
    return re2_pattern(_encoded(in_re2_spelling(pattern)), captures=False)


def _encoded(text: str) -> bytes:
    # JSON can spell half of a surrogate pair, which strict UTF-8 refuses.
    return text.encode(errors="surrogatepass")


_State = tuple[int, frozenset[tuple[str, str]]]
"""A position in the text, and what the groups with a backreference have captured."""


class _PatternMatcher:
    """Carries every live state through the pattern at once, so nothing is ever tried twice."""

    def __init__(self, pattern: str, text: str) -> None:
        self._tree = parsed(pattern)
        self._text = text
        self._wanted = {part.name for part in parts_of(self._tree) if isinstance(part, Backreference)}
        self._budget = Budget(MOST_MATCHING_STEPS, f"matching the pattern {shown(pattern)}")

    def finds_match(self) -> bool:
        self._budget.spend(len(self._text))
        return bool(self._after(self._tree, {(start, frozenset()) for start in range(len(self._text) + 1)}))

    def _after(self, part: Part, states: set[_State]) -> set[_State]:
        self._budget.spend(len(states) + 1)
        text = self._text
        match part:
            case Character(source):
                return {
                    (position + 1, captures)
                    for position, captures in states
                    if position < len(text) and character_matches(source, text[position])
                }
            case Anchor(source):
                return {state for state in states if self._is_at(source, state[0])}
            case Lookaround():
                return {state for state in states if self._lookaround_matches(part, state) != part.is_negated}
            case Backreference(name):
                captured = (
                    (position, captures, dict(captures).get(name, "")) for position, captures in states
                )
                return {
                    (position + len(piece), captures)
                    for position, captures, piece in captured
                    if text.startswith(piece, position)
                }
            case Repeat():
                return self._after_repeat(part, states)
        names = self._wanted.intersection(part.names)
        if not names:
            return self._after_choices(part, states)
        return {
            (end, frozenset((dict(captures) | dict.fromkeys(names, text[state[0] : end])).items()))
            for state in states
            for end, captures in self._after_choices(part, {state})
        }

    def _after_choices(self, group: Group, states: set[_State]) -> set[_State]:
        reached: set[_State] = set()
        for choice in group.choices:
            live = states
            for part in choice:
                if not live:
                    break
                live = self._after(part, live)
            reached |= live
        return reached

    def _after_repeat(self, repeat: Repeat, states: set[_State]) -> set[_State]:
        count = 0
        while states and count < repeat.least:
            states = self._after(repeat.part, states)
            count += 1
        reached = set(states)
        while states and count != repeat.most:
            states = self._after(repeat.part, states) - reached
            reached |= states
            count += 1
        return reached

    def _lookaround_matches(self, look: Lookaround, state: _State) -> bool:
        if not look.is_behind:
            return bool(self._after(look.group, {state}))
        position, captures = state
        return any(
            end == position
            for end, _ in self._after(look.group, {(start, captures) for start in range(position + 1)})
        )

    def _is_at(self, anchor: str, position: int) -> bool:
        if anchor in ("^", "$"):
            return position == (0 if anchor == "^" else len(self._text))
        neighbours = self._text[max(position - 1, 0) : position + 1]
        word_characters = [character for character in neighbours if character_matches(r"\w", character)]
        is_boundary = len(word_characters) == 1
        return is_boundary if anchor == r"\b" else not is_boundary
