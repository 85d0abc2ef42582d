"""When some lines of a Go file can be read without the rest."""

from itertools import takewhile

from yanxi.languages.go.facts import ONLY_WHEN_INSTRUMENTED
from yanxi.languages.splicing.framing import Framing


class GoFraming(Framing):
    preamble = "package p"

    def suits(self, lines: list[str]) -> bool:
        head = takewhile(lambda line: not line.startswith("package"), lines)
        return not ONLY_WHEN_INSTRUMENTED.search("\n".join(head).encode(errors="replace"))
