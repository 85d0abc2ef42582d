from collections.abc import Iterator
from difflib import SequenceMatcher

from yanxi.engine.database import Database, query
from yanxi.languages.language import Language
from yanxi.model import paths
from yanxi.model.errors import did_you_mean
from yanxi.model.findings import Finding, Place
from yanxi.model.positions import START_OF_FILE, Span
from yanxi.rules.rule import file_rule
from yanxi.rules.suggestions import MOST_SUGGESTIONS
from yanxi.semantics.added_names import is_added_from_outside
from yanxi.semantics.declared import defined_at
from yanxi.semantics.imports import unit_files
from yanxi.semantics.lookups import lookup, offered_names, star_units
from yanxi.semantics.modules import SourceFile
from yanxi.semantics.removed_names import removed_bare_names
from yanxi.semantics.targets import External, Missing, Symbol, Target
from yanxi.semantics.uses import missing_uses, names_target, users, uses

_SIMILAR_ENOUGH = 0.6
_BONUS_FOR_BEING_UNUSED = 0.25


@file_rule(3, "error")
def symbol_missing(db: Database, file: SourceFile) -> Iterator[Finding]:
    """A name is imported from, or used through, a project file that does not have it.

    This is what a rename or a deletion leaves behind. Each import and each use is marked, in tests and
    loose files too. Outside Go a bare name may be a global, so those in the file that lost the name are
    marked only while another file still asks for it. Methods reached through an instance are not checked.
    Nothing is reported missing from a file that does not parse, that makes its names at run time, or that
    is given names by a decorator.

        from shop.stock import reserve        # renamed to `reserve_items`

    Take the suggested name (the first 20 names of a file get one), or restore the old one. No contract
    needs to change.
    """
    ranks: dict[Missing, int] = {}
    for span, target in _lost_names(db, file):
        yield _finding(db, file, span, target, ranks.setdefault(target, len(ranks)) < MOST_SUGGESTIONS)


def _lost_names(db: Database, file: SourceFile) -> Iterator[tuple[Span, Missing]]:
    for use in missing_uses(db, file.path):
        target = use.target
        if (
            isinstance(target, Missing)
            and not use.optional
            and not is_added_from_outside(db, file.language, target)
        ):
            yield use.span, target
    for use in uses(db, file.path, removed_bare_names(db, file.language, file.path)):
        if isinstance(use.target, External) and not use.optional:
            yield use.span, Missing(file.path, use.target.name)


def _finding(db: Database, file: SourceFile, span: Span, target: Missing, suggests: bool) -> Finding:
    language = file.language
    # Inside a Go package, a bare name is missing from the whole package and not from one file.
    unit = language.unit_of(file.path) if target.unit == file.path else target.unit
    suggestion = _likely_new_name(db, language, unit, target.name) if suggests else None
    message = f"`{target.name}` is not defined in {unit or 'the root package'}{did_you_mean(suggestion)}"
    related = defined_at(db, lookup(db, language, unit, suggestion)) if suggestion else ()
    home = next(iter(unit_files(db, language, unit)), file.path)
    data = {"name": target.name, "suggestion": suggestion, "file": home}
    return Finding(file.path, span, message, related or (Place(home, START_OF_FILE, "not in here"),), data)


@query
def _likely_new_name(db: Database, language: Language, unit: str, lost: str) -> str | None:
    """Judged from the present alone, so that a cold run agrees: a new name is one that nothing uses yet."""
    units = [unit, *star_units(db, language, unit)]
    scores, unused = {}, []
    for name in sorted({name for each in units for name in offered_names(db, language, each)} - {lost}):
        target = lookup(db, language, unit, name)
        if isinstance(target, Missing) or not _could_replace(language, lost, name, target):
            continue
        is_unused = (
            isinstance(target, Symbol) and not users(db, target) and (name[0] != "_" or lost[0] == "_")
        )
        if is_unused and isinstance(target, Symbol) and target.kind != "value":
            unused += [name] if not names_target(db, target.path, target) else []
        matcher = SequenceMatcher(None, lost.casefold(), name.casefold())
        if matcher.quick_ratio() >= _SIMILAR_ENOUGH - _BONUS_FOR_BEING_UNUSED:
            scores[name] = matcher.ratio() + _BONUS_FOR_BEING_UNUSED * is_unused
    best = max(scores, key=scores.__getitem__, default=None)
    if best and scores[best] >= _SIMILAR_ENOUGH + _BONUS_FOR_BEING_UNUSED * (len(unused) == 1):
        return best
    # A name of a letter or two is being typed, and was never renamed.
    return unused[0] if len(unused) == 1 and len(lost) > 2 else None


def _could_replace(language: Language, lost: str, name: str, target: Target) -> bool:
    """A rename keeps a name's leading capital or lack of one, and makes no test or entry point of it."""
    is_test = isinstance(target, Symbol) and language.is_test(paths.basename(target.path))
    same_case = name[0].isupper() == lost[0].isupper() or name.casefold() == lost.casefold()
    return same_case and not is_test and name not in ("main", "init", "default")
