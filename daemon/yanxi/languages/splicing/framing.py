"""What a language must say for some lines of a file to be read without the rest."""

from typing import NamedTuple

from yanxi.model.facts import Definition, Facts


class Excerpt(NamedTuple):
    """Some lines in their frame, and what they say when read as a file of their own."""

    text: str
    facts: Facts


class Passage(NamedTuple):
    """The lines round one edit."""

    was: Excerpt
    now: Excerpt
    edited: range
    """The lines of `now` that are new."""
    lines: list[str]
    """The whole file before the edit."""
    whole: Facts
    first: int
    last: int
    """Where `was` stands in `lines`."""
    classes: list[Definition]
    """Those of which it holds only a part."""

    def other_definitions(self) -> list[Definition]:
        return [each for each in self.whole.definitions if not self.first <= each.span.line <= self.last]

    def changed_names(self) -> set[str]:
        """What is defined, imported or exported in one version and not in just that way in the other."""
        return {name for name, _ in _bindings(self.was.facts) ^ _bindings(self.now.facts)}


class Framing:
    """The defaults suit a language in which no declaration changes what another says."""

    preamble = ""
    """The one line that stands for the top of the file."""
    class_closing = ""

    def class_opening(self, owner: Definition) -> str:
        """The one line that stands for the top of a class."""
        return self.preamble

    def suits(self, lines: list[str]) -> bool:
        """False for a file that is read in a special way as a whole."""
        return True

    def is_body_apart(self, passage: Passage) -> bool:
        """Whether an edit in a function's body neither depends on the rest of the file nor affects it."""
        return True

    def is_stretch_apart(self, passage: Passage) -> bool:
        """The same for an edit that may add, change or remove declarations."""
        return True


def _bindings(facts: Facts) -> set[tuple[str, object]]:
    found: set[tuple[str, object]] = {(each.name, (each.kind, each.doc)) for each in facts.definitions}
    found.update((item.alias, item.top_level) for item in facts.imports if item.alias)
    for export in facts.exports or ():
        found.update((name, (export.name, export.local, "export")) for name in (export.name, export.local))
    return {binding for binding in found if binding[0]}
