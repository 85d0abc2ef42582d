"""Which definitions the project uses: those that the resolver leads to, and the names that it cannot explain.

A word that occurs anywhere in the project, and is not known to mean something else, counts as a use. That
covers strings, templates, members of unknown receivers and source that did not parse.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from yanxi.engine.database import Database, query
from yanxi.languages.ecosystems import ENTRY_POINTS
from yanxi.semantics import inputs
from yanxi.semantics.imports import imports_of
from yanxi.semantics.modules import SourceFile, source_file
from yanxi.semantics.targets import Symbol, Unit
from yanxi.semantics.uses import occurrences
from yanxi.syntax.bodies import UNKNOWN, Access, Code

_WORD = re.compile(r"[\w$]+")
_PREFIX = re.compile(r"""(\[|attr\([\w.]+, f?)?["'`]([A-Za-z_]\w+?)(?:\$?\{|%s|["']\s*\+|(?<=_)["'])""")
_SUFFIX = re.compile(r"""(?:\}|%s|\+\s*["'])(\w{3,})["'`]""")
_PASSING_STEPS = ("call", "new", "keyword", "argument", "conversion", "likely")


class ResolvedUses(NamedTuple):
    names: frozenset[tuple[str, str]]
    """Each top-level name with its unit, since Go defines one name for several platforms."""
    members: frozenset[str]
    """By name alone, since a use of one member may reach any override or implementation."""
    whole_units: frozenset[str]
    """The units that are passed on as a value, so that any of their names may be used."""
    passed_classes: frozenset[Symbol] = frozenset()
    """Those that are passed on, or whose new instance is, so that whoever gets it may use any member."""


class ComputedNames(NamedTuple):
    """The fixed parts of the names that strings are joined into: `"visit_" + kind`."""

    prefixes: tuple[str, ...]
    suffixes: tuple[str, ...]

    def may_give(self, name: str) -> bool:
        return name.startswith(self.prefixes) or name.endswith(self.suffixes)


@query
def resolved_uses(db: Database, path: str, export_lines: frozenset[int]) -> ResolvedUses:
    """A definition's use of itself is left out, and so is its place in a list of exports."""
    file, facts = source_file(db, path), inputs.facts(db, path)
    if file is None:
        return ResolvedUses(frozenset(), frozenset(), frozenset())
    names, members, whole_units, passed_classes = set(), set(), set(), set()
    variables = (definition for definition in facts.outline.all_definitions if definition.kind == "value")
    variable_lines = {variable.span.line for variable in variables}
    for use, access, code, _ in occurrences(db, path, lambda target: isinstance(target, Symbol | Unit)):
        target = use.target
        if isinstance(target, Symbol):
            own = facts.outline.by_name.get(target.name) if target.path == path else None
            if own and (own.span.line <= use.span.line <= own.end_line or use.span.line in export_lines):
                continue
            if target.kind == "class" and use.role in ("read", "call"):
                is_stored = use.role == "call" and use.span.line in variable_lines
                if not is_stored and _is_passed_on(access, code):
                    passed_classes.add(target)
            if "." in target.name:
                members.add(target.own_name)
            else:
                names.add((file.language.unit_of(target.path), target.name))
        elif isinstance(target, Unit) and use.role != "import":
            members_taken = (step.name for step in _steps_from(access, code) if step.kind == "member")
            if all(name.startswith("__") for name in members_taken):
                whole_units.add(target.path)
    bindings = Counter(alias for alias, _ in {(item.alias, item.source) for item in facts.imports})
    for item, location in imports_of(db, path):
        names.add((location.unit, item.name))
        is_unnamed = not item.name and item.alias == ""
        is_taken_whole = is_unnamed and (not item.top_level or facts.summary.exports is not None)
        if is_taken_whole or location.kind == "opaque" or (item.alias and bindings[item.alias] > 1):
            whole_units.add(location.unit)
    return ResolvedUses(
        frozenset(names), frozenset(members), frozenset(whole_units), frozenset(passed_classes)
    )


def lines_of_export_lists(file: SourceFile, text: str) -> frozenset[int]:
    entry_points = ENTRY_POINTS.get(file.language.family)
    if entry_points is None:
        return frozenset()
    lines: set[int] = set()
    for match in entry_points.export_list.finditer(text):
        first = text.count("\n", 0, match.start()) + 1
        lines.update(range(first, first + match[0].count("\n") + 1))
    return frozenset(lines)


def unexplained_words(
    db: Database, texts: Mapping[str, str], sources: Mapping[str, SourceFile], wanted: set[str]
) -> set[str]:
    """The wanted words that occur, outside comments, where they are neither defined nor resolved."""
    remaining = set(wanted)
    for path, text in texts.items():
        present = remaining.intersection(_WORD.findall(text))
        if present and path in sources:
            present = set(_unexplained_in(db, sources[path], text, present))
        remaining -= present
    return wanted - remaining


def computed_names(source_texts: list[str]) -> ComputedNames:
    """A prefix must end in `_`, or be part of a lookup, since most joined strings are only text."""
    starts = (match for text in source_texts for match in _PREFIX.findall(text))
    prefixes = {prefix for lookup, prefix in starts if prefix.strip("_") and (lookup or prefix.endswith("_"))}
    suffixes = {suffix for text in source_texts for suffix in _SUFFIX.findall(text)}
    return ComputedNames(tuple(prefixes), tuple(suffixes))


def _is_passed_on(access: Access, code: Code) -> bool:
    """Whether a class, or the instance that is made of it, leaves the body with no member taken."""
    # An `expected` step only asks for the type of a parameter.
    steps = (step for step in _steps_from(access, code) if step.kind != "expected")
    return all(step.kind in _PASSING_STEPS and _is_passed_on(step, code) for step in steps)


def _steps_from(access: Access, code: Code) -> Iterator[Access]:
    return (
        step for step in code.accesses if step.operand != UNKNOWN and code.accesses[step.operand] is access
    )


def _unexplained_in(db: Database, file: SourceFile, text: str, words: set[str]) -> Iterator[str]:
    def is_wanted(target: object) -> bool:
        return isinstance(target, Symbol) and target.own_name in words

    spans = [occurrence.use.span for occurrence in occurrences(db, file.path, is_wanted)]
    spans += [definition.span for definition in inputs.facts(db, file.path).outline.all_definitions]
    explained = {(span.line, span.column) for span in spans}
    # A directive has no space after the comment's mark, and a type in JSDoc stands in braces.
    comment_starts = (f"{file.language.comment} ", "/** ")
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(comment_starts) and "{" not in line and "type:" not in line:
            continue
        for match in _WORD.finditer(line):
            if match[0] in words and (number, match.start() + 1) not in explained:
                yield match[0]
