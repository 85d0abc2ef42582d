"""Rewrites a schema's pattern so that Python, Go, JavaScript and Perl all read it as Yanxi does.

Their engines disagree on `.`, `\\d`, `\\w`, `\\s` and `\\p{…}`, so each is written as ranges of code points.
Generated routers use the result. Each `$` in it is an anchor, and means the very end of the text.
"""

import re
import sys
from functools import cache, lru_cache
from typing import Any

from yanxi.handlers.schemas.pattern_matching import character_matches
from yanxi.handlers.schemas.pattern_syntax import (
    Anchor,
    Character,
    Group,
    Lookaround,
    Part,
    PatternError,
    Repeat,
    parsed,
)
from yanxi.model.user_patterns import re2_pattern

_LARGEST_COUNT = 32_766
"""Perl's limit."""
_MAY_NAME_NON_ASCII = re.compile(r"[^\x00-\x7f]|\\[pPx0-9]")
_SURROGATES = range(0xD800, 0xE000)


@lru_cache(maxsize=1024)
def portable_pattern(pattern: str, has_lookahead: bool) -> str | None:
    """None where the engines share no spelling. One with no lookahead is taken to have RE2's limits."""
    try:
        portable = "|".join(_choices(parsed(pattern)))
    except PatternError:
        return None
    if not has_lookahead and isinstance(re2_pattern(portable.encode(), captures=False), str):
        return None
    return portable


def _choices(group: Group) -> list[str]:
    return ["".join(_spelling(part) for part in choice) for choice in group.choices]


def _spelling(part: Part) -> str:
    match part:
        case Character(source):
            return _character_class(source)
        case Anchor(source):
            return source
        case Group():
            return f"(?:{'|'.join(_choices(part))})"
        case Lookaround(is_behind=False):
            return f"(?{'!' if part.is_negated else '='}{'|'.join(_choices(part.group))})"
        case Repeat() if max(part.least, part.most or 0) <= _LARGEST_COUNT:
            repeated = _spelling(part.part)
            if not isinstance(part.part, Character | Group):
                repeated = f"(?:{repeated})"
            return f"{repeated}{{{part.least},{'' if part.most is None else part.most}}}"
    raise PatternError("the engines share no spelling of it")


@lru_cache(maxsize=1024)
def _character_class(source: str) -> str:
    ranges = _matched_ranges(source)
    if not ranges:
        return r"[^\s\S]"
    if len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
        return _literal(ranges[0][0])
    members = (_literal(low) if low == high else f"{_literal(low)}-{_literal(high)}" for low, high in ranges)
    return f"[{''.join(members)}]"


def _matched_ranges(source: str) -> list[tuple[int, int]]:
    """The first and last code point of each run that one character of a pattern matches."""
    if any(ord(character) in _SURROGATES for character in source):
        raise PatternError("half of a surrogate pair is no character")
    if len(source) == 1 and source != ".":
        return [(ord(source), ord(source))]
    run: Any = re2_pattern(f"(?:{source})+".encode(), captures=False)
    if isinstance(run, str):
        raise PatternError(run)
    if _MAY_NAME_NON_ASCII.search(source):
        return _runs(run, _all_characters())
    # Such a class treats all other characters alike, which saves a scan of a million of them.
    ranges = _runs(run, bytes(range(0x80)))
    if character_matches(source, "\x80"):
        ranges.append((0x80, sys.maxunicode))
    return ranges


def _runs(run: Any, characters: bytes) -> list[tuple[int, int]]:
    texts = (match.group().decode() for match in run.finditer(characters))
    return [(ord(text[0]), ord(text[-1])) for text in texts]


@cache
def _all_characters() -> bytes:
    return "".join(map(chr, range(sys.maxunicode + 1))).encode(errors="ignore")


def _literal(code_point: int) -> str:
    character = chr(code_point)
    return character if character.isalnum() or code_point > 0xFF else f"\\x{code_point:02x}"
