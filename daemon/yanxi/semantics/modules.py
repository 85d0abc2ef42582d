"""Which folders are modules, which files belong to each, and their contracts. Most queries start here."""

import re
from collections import Counter
from fnmatch import fnmatchcase
from typing import NamedTuple

from yanxi.engine.database import Database, Index, query
from yanxi.languages.language import Language
from yanxi.model import paths
from yanxi.model.contract import MODULE_NAME, Contract
from yanxi.model.errors import UserError, no_such
from yanxi.model.user_models import Reading, read_model
from yanxi.semantics import inputs
from yanxi.semantics.contract_names import contract_path_in as contract_path_in
from yanxi.semantics.known_languages import language_of, languages

_FIRST_NAME = re.compile(r'"name"\s*:\s*"([^"\n]*)"')


class Module(NamedTuple):
    folder: str
    name: str
    language: Language | None
    """None where the contract names a language that the project lacks."""
    contract_path: str
    """As `contract_path_in` gives it, so the file need not exist."""


class SourceFile(NamedTuple):
    path: str
    language: Language
    home: str | None
    """The folder of the nearest module above it."""
    is_test: bool

    @property
    def member_of(self) -> str | None:
        """The folder of the module whose dependency rules bind it; None for a loose file."""
        return None if self.is_test else self.home


@query
def modules(db: Database) -> dict[str, Module]:
    """By folder, in order of name."""
    unordered = filter(None, (module_at(db, folder) for folder in matching_folders(db)))
    return {
        module.folder: module for module in sorted(unordered, key=lambda module: (module.name, module.folder))
    }


@query
def module_at(db: Database, folder: str) -> Module | None:
    if not _matches(db, folder):
        return None
    reading = contract_reading(db, folder)
    contract_path = contract_path_in(db, folder)
    if reading and reading.value:
        return Module(folder, reading.value.name, languages(db).get(reading.value.language), contract_path)
    code = (language for path, language in _files_below(db, folder) if not _is_test(language, path))
    commonest = [language for language, _ in Counter(code).most_common(1)]
    if not reading and not commonest:
        return None
    # A contract that is broken for the moment keeps its name, so that its dependents are undisturbed.
    name = _name_in_broken_contract(reading) or paths.basename(folder).replace(".", "-") or "root"
    return Module(folder, name, commonest[0] if commonest else None, contract_path)


@query
def modules_named(db: Database, name: str) -> tuple[Module, ...]:
    return _by_name(db).get(name, ())


def module_named(db: Database, name: str) -> Module | None:
    return next(iter(modules_named(db, name)), None)


def module_names(db: Database) -> list[str]:
    return list(_by_name(db))


def require_module(db: Database, name: str) -> Module:
    """The module that a person or an agent asked for, by name or by folder."""
    if module := module_named(db, name) or modules(db).get(name.strip("/")):
        return module
    raise UserError(no_such("module", name, module_names(db)))


@query
def contract_reading(db: Database, folder: str) -> Reading[Contract] | None:
    document = inputs.json_document(db, contract_path_in(db, folder))
    return read_model(Contract, document) if document else None


@query
def contract(db: Database, folder: str) -> Contract | None:
    """None where it is missing or broken."""
    reading = contract_reading(db, folder)
    return reading.value if reading else None


@query
def may_be_hidden(db: Database, name: str) -> bool:
    """Whether a name that no module has may be that of one whose contract is missing or broken."""
    nameless = (folder for folder in modules(db) if not contract(db, folder))
    return any(not folder or name.endswith(paths.basename(folder)) for folder in nameless)


@query
def home_of(db: Database, folder: str) -> Module | None:
    """The nearest module at or above a folder."""
    return next(filter(None, (module_at(db, above) for above in paths.upwards(folder))), None)


@query
def source_file(db: Database, path: str) -> SourceFile | None:
    """None for a file that is not read: not source, a router, or in another language than its module."""
    language = language_of(db, path)
    if not language or inputs.kind(db, path) != "file" or not _is_read(language, path):
        return None
    home = home_of(db, paths.parent(path))
    if home and (not home.language or home.language.family != language.family):
        # A module at the root would otherwise hide every other language in the repository.
        return None if home.folder else SourceFile(path, language, None, _is_test(language, path))
    return SourceFile(path, language, home.folder if home else None, _is_test(language, path))


@query
def module_files(db: Database, folder: str) -> tuple[str, ...]:
    """A module's own source, sorted, without its tests."""
    files = (source_file(db, path) for path, _ in _files_below(db, folder))
    return tuple(file.path for file in files if file and file.member_of == folder)


@query
def module_tests(db: Database, folder: str) -> tuple[str, ...]:
    files = (source_file(db, path) for path, _ in _files_below(db, folder))
    return tuple(file.path for file in files if file and file.is_test and file.home == folder)


@query
def matching_folders(db: Database) -> frozenset[str]:
    return frozenset().union(*(expand(db, pattern) for pattern in _patterns(db)))


def expand(db: Database, pattern: str) -> set[str]:
    """The folders that a glob matches. `**` crosses folders, and a wildcard passes over hidden ones."""
    folders = {""}
    for part in filter(None, pattern.split("/")):
        if part == "**":
            pending = list(folders)
            while pending:
                below = set(_children(db, pending.pop(), "*")) - folders
                folders |= below
                pending += below
        else:
            folders = {child for folder in folders for child in _children(db, folder, part)}
    return folders


def _read_in(db: Database, folder: str) -> dict[str, Language]:
    files = (source_file(db, path) for path, _ in files_in(db, folder))
    return {file.path: file.language for file in files if file}


read_files = Index(inputs.all_folders, _read_in)
"""Its groups are the paths of all source files that are read."""


def _children(db: Database, folder: str, pattern: str) -> list[str]:
    names = ((child, paths.basename(child)) for child in inputs.subfolders(db, folder))
    if not pattern.startswith("."):
        names = ((child, name) for child, name in names if not name.startswith("."))
    return [child for child, name in names if name == pattern or fnmatchcase(name, pattern)]


@query
def _patterns(db: Database) -> list[str]:
    return inputs.config(db).modules


@query
def _matches(db: Database, folder: str) -> bool:
    return folder in matching_folders(db)


@query
def _by_name(db: Database) -> dict[str, tuple[Module, ...]]:
    by_name: dict[str, tuple[Module, ...]] = {}
    for module in modules(db).values():
        by_name[module.name] = (*by_name.get(module.name, ()), module)
    return by_name


@query
def files_in(db: Database, folder: str) -> tuple[tuple[str, Language], ...]:
    """The source directly in a folder."""
    files = (paths.join(folder, name) for name, kind in inputs.listing(db, folder).items() if kind == "file")
    typed = ((path, language_of(db, path)) for path in sorted(files))
    return tuple((path, language) for path, language in typed if language and _is_read(language, path))


@query
def _files_below(db: Database, folder: str) -> tuple[tuple[str, Language], ...]:
    """The source in a folder and below it, down to the next folders that match `modules`."""
    files: list[tuple[str, Language]] = []
    pending = [folder]
    while pending:
        current = pending.pop()
        files += files_in(db, current)
        pending += (child for child in inputs.subfolders(db, current) if not _matches(db, child))
    return tuple(sorted(files, key=lambda file: file[0]))


def _is_read(language: Language, path: str) -> bool:
    is_router = paths.parent(path) == paths.ROUTERS_FOLDER and paths.basename(path).startswith("main.")
    return not is_router and language.is_source(path)


def _is_test(language: Language, path: str) -> bool:
    return language.is_test(paths.basename(path))


def _name_in_broken_contract(reading: Reading[Contract] | None) -> str | None:
    match = _FIRST_NAME.search(reading.document.text) if reading else None
    return match[1] if match and MODULE_NAME.fullmatch(match[1]) else None
