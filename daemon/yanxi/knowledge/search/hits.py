"""Turns a matching passage into the line that a search shows, and merges keyword and vector rankings."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from yanxi.knowledge.markdown import shortened
from yanxi.knowledge.memory import printable
from yanxi.knowledge.search.passages import Passage

Kind = Literal["aiexplain", "source", "all"]
"""`aiexplain` is what is written about the code: cards and memory."""
Mode = Literal["bm25", "vector", "hybrid"]

_LONGEST_TITLE = 110
_LONGEST_DOC = 90
_FUSION_DAMPING = 10


class Hit(NamedTuple):
    path: str
    line: int
    text: str


def hit(path: str, passage: Passage, terms: Sequence[str]) -> Hit:
    if passage.title:
        doc = f" — {shortened(passage.doc, _LONGEST_DOC)}" if passage.doc else ""
        return Hit(path, passage.title_line, _one_line(shortened(passage.title, _LONGEST_TITLE) + doc))
    folded = passage.text.casefold().split("\n")
    present = [term for term in map(_stem, terms) if any(term in line for line in folded)]
    scores = [len([term for term in present if term in line]) if line.strip() else -1 for line in folded]
    best = scores.index(max(scores))
    line = _one_line(passage.text.split("\n")[best])
    return Hit(path, passage.line + best, shortened(line, _LONGEST_TITLE + _LONGEST_DOC))


def fused(*rankings: Sequence[Hit]) -> list[Hit]:
    """Reciprocal rank fusion, which needs no common scale for the rankings' scores."""
    scores: Counter[Hit] = Counter()
    for ranking in rankings:
        for rank, ranked_hit in enumerate(ranking):
            scores[ranked_hit] += 1_000_000 // (_FUSION_DAMPING + rank)
    return [ranked_hit for ranked_hit, _ in scores.most_common()]


def _stem(term: str) -> str:
    """The index matches `hashing` with `hashed`, so a line is judged by how its words begin."""
    return term[: max(4, len(term) - 3)]


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
