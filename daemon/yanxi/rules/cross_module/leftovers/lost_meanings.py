"""Finds the uses of a name that meant both a value and a type, or either, and has lost one meaning.

The name still resolves, as after `const Kind` is renamed beside `type Kind`.
"""

from collections.abc import Iterator

from yanxi.engine.database import Database
from yanxi.languages.language import Language
from yanxi.model.findings import Finding
from yanxi.semantics.declared import defined_at
from yanxi.semantics.lookups import summary
from yanxi.semantics.targets import Symbol
from yanxi.semantics.uses import files_naming, occurrences
from yanxi.syntax.bodies import AS_EITHER, AS_TYPE
from yanxi.syntax.summaries import TYPE_KINDS, Item


def uses_of_lost_meaning(
    db: Database, language: Language, path: str, before: list[Item]
) -> Iterator[Finding]:
    """`before` has the baseline's items of one top-level name."""
    name, declared = before[0].name, summary(db, path)
    now = declared.items_by_name[name]
    has_lost_value = all(map(_is_only_a_type, now)) and not all(map(_is_only_a_type, before))
    has_lost_type = not any(map(_is_a_type, now)) and any(map(_is_a_type, before))
    if not (has_lost_value or has_lost_type) or name in declared.imports_by_alias:
        return
    symbol = Symbol(path, name, now[-1].kind)
    message = f"`{name}` is now only a {'type' if has_lost_value else 'value'} in {path}"
    for user in files_naming(db, symbol):
        if user == path and language.is_known_global(name):
            continue
        for use, access, _, _ in occurrences(db, user, {symbol}.__contains__):
            is_lost = access.number != AS_EITHER and (access.number == AS_TYPE) == has_lost_type
            if is_lost and use.is_counted and not use.optional:
                yield Finding(user, use.span, message, defined_at(db, symbol), {"name": name, "file": path})


def _is_a_type(item: Item) -> bool:
    return item.kind in TYPE_KINDS


def _is_only_a_type(item: Item) -> bool:
    """An enum is a value too, and so may a namespace be, which is a type whose members are not all known."""
    if item.kind == "type":
        return "alias" in item.traits or (item.complete and "enum" not in item.traits)
    return item.kind == "interface"
