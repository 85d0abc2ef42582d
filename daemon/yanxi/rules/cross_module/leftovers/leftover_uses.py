"""Runs this folder's searches over the changes to one file, for `name-removed`."""

from collections.abc import Iterator

from yanxi.engine.database import Database, query
from yanxi.languages.language import Language
from yanxi.model.findings import Finding
from yanxi.rules.cross_module.leftovers.leftover_findings import lost_name_finding
from yanxi.rules.cross_module.leftovers.lost_bare_names import lost_bare_names, lost_parameters
from yanxi.rules.cross_module.leftovers.lost_meanings import uses_of_lost_meaning
from yanxi.rules.cross_module.leftovers.orphaned_members import orphaned_members
from yanxi.rules.cross_module.leftovers.shifted_arguments import shifted_arguments
from yanxi.rules.cross_module.leftovers.unfit_overrides import unfit_overrides
from yanxi.rules.cross_module.leftovers.unlinked_uses import unlinked_uses
from yanxi.rules.cross_module.leftovers.unlisted_names import unlisted_uses
from yanxi.rules.cross_module.leftovers.unresolved_members import (
    calls_of_changed_method,
    uses_of_removed_member,
)
from yanxi.semantics.auto_imported_uses import is_still_offered
from yanxi.semantics.changes import changes_in
from yanxi.semantics.deleted_files import deletion_of
from yanxi.semantics.known_languages import language_of
from yanxi.semantics.lookups import summary
from yanxi.semantics.removed_names import removed_bare_names
from yanxi.semantics.targets import External, Symbol
from yanxi.semantics.uses import bare_uses
from yanxi.syntax.summaries import Item


@query
def leftover_uses(db: Database, path: str) -> list[Finding]:
    language, changes = language_of(db, path), changes_in(db, path)
    if language is None:
        return []
    findings: list[Finding] = []
    if not language.types.is_structural:
        findings += _uses_of_bare_names(db, language, path)
    deletion = deletion_of(db, path)
    moved = summary(db, deletion.moved_to).items_by_name if deletion and deletion.moved_to else {}
    for name, items in changes.removed.items():
        if "." not in name:
            findings += _uses_of_top_level_name(db, language, path, items[0])
        elif name not in moved:
            findings += uses_of_removed_member(db, language, path, items[0])
    if not language.types.is_structural:
        findings += orphaned_members(db, path)
    for items in changes.changed.values():
        findings += shifted_arguments(db, language, path, items)
        if language.types.has_type_names and not items[0].parent:
            findings += uses_of_lost_meaning(db, language, path, items)
        if items[-1].kind == "method" and not language.types.is_structural:
            findings += calls_of_changed_method(db, language, path, items[-1])
            findings += unfit_overrides(db, language, Symbol(path, items[-1].name, "method"))
    return findings


def _uses_of_bare_names(db: Database, language: Language, path: str) -> Iterator[Finding]:
    for name, is_proved in lost_bare_names(db, language, path).items():
        if is_proved or External(name) in removed_bare_names(db, language, path):
            continue
        if is_still_offered(db, language, path, name):
            continue
        for use in bare_uses(db, path, {External(name)}):
            yield lost_name_finding(
                db, path, use.span, path, name, f"this file no longer defines or imports `{name}`"
            )
    for name in sorted(lost_parameters(db, language, path)):
        for use in bare_uses(db, path, {External(name)}):
            message = f"`{name}` is no longer a parameter"
            yield Finding(path, use.span, message, data={"name": name, "file": path})


def _uses_of_top_level_name(db: Database, language: Language, path: str, lost: Item) -> Iterator[Finding]:
    for user, span in unlisted_uses(db, language, path, lost):
        yield lost_name_finding(db, user, span, path, lost.name, f"{path} no longer defines `{lost.name}`")
    for user, span, name in unlinked_uses(db, language, path, lost.name):
        if name == lost.name:
            yield lost_name_finding(db, user, span, path, name, f"{path} no longer defines `{name}`")
        else:
            message = f"`{name}` was imported automatically from {path}, which no longer gives it"
            yield Finding(user, span, message, data={"name": name, "file": path})
