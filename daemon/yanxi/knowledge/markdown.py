"""Keeps users' text as text inside Markdown."""

import re

_MARKUP = re.compile(r"(`+)[^`]*\1(?!`)|(?P<markup><(?=[A-Za-z/!?])|\](?=\()|`|^[#>])")


def prose(text: str) -> str:
    """One line that can start no block, tag or link. Code spans stay as they are."""
    return _MARKUP.sub(lambda found: "\\" + found[0] if found["markup"] else found[0], " ".join(text.split()))


def code(text: str) -> str:
    text = " ".join(text.split())
    fence = _longer_fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def block(text: str, language: str = "") -> str:
    fence = _longer_fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def cell(text: str) -> str:
    return prose(text).replace("|", "\\|")


def shortened(text: str, width: int) -> str:
    """Cut at a space, where there is one in the second half."""
    if len(text) <= width:
        return text
    words = text[:width].rpartition(" ")[0]
    return (words if len(words) > width // 2 else text[: width - 1]) + "…"


def _longer_fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall(r"`+", text))])
