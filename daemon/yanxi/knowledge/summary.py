"""All that a card says of a module, without positions, so that most edits change none of it."""

from typing import NamedTuple

from yanxi.engine.database import Database, query
from yanxi.knowledge.credentials import without_private_keys
from yanxi.knowledge.memory import lessons_of
from yanxi.model.contract import Contract, Entry
from yanxi.semantics import inputs, lookups
from yanxi.semantics.contract_uses import all_dependencies, all_dependents
from yanxi.semantics.entries import dotted_name, entries, main_files, main_units, offered
from yanxi.semantics.lookups import definitions
from yanxi.semantics.modules import Module, contract, module_at, module_files, source_file
from yanxi.semantics.project_files import ProjectFiles
from yanxi.semantics.targets import Symbol
from yanxi.semantics.uses import users

_MOST_LESSONS = 5


class EntrySummary(NamedTuple):
    name: str
    signature: str
    description: str
    declared: Entry | None


class Summary(NamedTuple):
    module: Module
    contract: Contract | None
    purpose: str
    entries: tuple[EntrySummary, ...]
    dependencies: tuple[str, ...]
    dependents: tuple[str, ...]
    usage: str
    lessons: tuple[str, ...]
    """The latest, newest first."""

    @property
    def status(self) -> str:
        return self.contract.status if self.contract else "no valid contract"

    @property
    def language(self) -> str:
        return self.module.language.name if self.module.language else "unknown"


@query
def summary(db: Database, folder: str) -> Summary | None:
    module, own = module_at(db, folder), contract(db, folder)
    if module is None:
        return None
    described = []
    offers = entries(db, folder) or ({} if own and own.is_detailed else _used_from_outside(db, folder))
    for name, target in offers.items():
        signature, doc = (
            _texts(db, target.path).get(target.name, ("", "")) if isinstance(target, Symbol) else ("", "")
        )
        entry = own.entries.get(name) if own else None
        described.append(EntrySummary(name, signature, (entry.description if entry else "") or doc, entry))
    symbols = {name: target for name, target in offers.items() if isinstance(target, Symbol)}
    return Summary(
        module,
        own,
        purpose(db, folder),
        tuple(described),
        tuple(other.name for other in all_dependencies(db, folder)),
        tuple(other.name for other in all_dependents(db, folder)),
        _usage(db, module, *next(iter(symbols.items()))) if symbols else "",
        lessons_of(db, module.name)[: -_MOST_LESSONS - 1 : -1],
    )


@query
def purpose(db: Database, folder: str) -> str:
    own = contract(db, folder)
    docs = (without_private_keys(inputs.facts(db, path).doc) for path in main_files(db, folder))
    return " ".join((own.purpose if own else "").split()) or next(filter(None, docs), "")


def is_used_outside(db: Database, folder: str, symbol: Symbol) -> bool:
    """By another module than the one in `folder`. Tests and loose files do not count."""
    files = (source_file(db, path) for path in users(db, symbol))
    return any(file and file.member_of not in (None, folder) for file in files)


def _usage(db: Database, module: Module, name: str, symbol: Symbol) -> str:
    if module.language is None:
        return ""
    unit = module.language.unit_of(symbol.path)
    if name in offered(db, module.folder) and unit not in main_units(db, module.folder):
        return module.language.usage(ProjectFiles(db), main_units(db, module.folder)[-1], name)
    return module.language.usage(ProjectFiles(db), unit, symbol.name.partition(".")[0])


@query
def _used_from_outside(db: Database, folder: str) -> dict[str, Symbol]:
    """What stands in for the entries of a module with no main file to speak of: the names others use."""
    used = {}
    for path in module_files(db, folder):
        for name, items in lookups.summary(db, path).items_by_name.items():
            kind = items[-1].kind
            symbol = Symbol(path, name, kind)
            if "." not in name and kind != "value" and name[0] != "_" and is_used_outside(db, folder, symbol):
                used[dotted_name(db, folder, symbol)] = symbol
    return used


@query
def _texts(db: Database, path: str) -> dict[str, tuple[str, str]]:
    return {
        name: (without_private_keys(found.signature), without_private_keys(found.doc))
        for name, found in definitions(db, path).items()
    }
