"""Records what auto-sync has added to contracts, and decides when an addition may be removed again.

Auto-sync and `module_sync` use it, so that undoing an edit also undoes the contract change that it caused.
"""

import contextlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from yanxi.engine.database import Database, query
from yanxi.model import contract_edits, paths
from yanxi.model.json_document import JsonDocument, Pointer, read_json
from yanxi.model.json_edits import remove, set_values, value_at
from yanxi.semantics import inputs
from yanxi.semantics.baseline import snapshot_path
from yanxi.semantics.entries import calls, entries, find_entry, main_files, offered, targets_of_module
from yanxi.semantics.lookups import definition
from yanxi.semantics.modules import (
    Module,
    contract,
    contract_path_in,
    module_files,
    module_named,
    modules,
    read_files,
)
from yanxi.semantics.partial_reads import why_partly_read, why_use_may_be_hidden
from yanxi.semantics.targets import Missing, Symbol, Target
from yanxi.semantics.uses import missing_uses, targets
from yanxi.workspace.git import git
from yanxi.workspace.home.state_files import replace_file, writable_state_folder
from yanxi.workspace.loading.reading import Content, as_document
from yanxi.workspace.watching import saves


class SyncItem(msgspec.Struct, frozen=True, order=True):
    """An entry of a module, or its call to an entry of a `dependency`."""

    name: str
    dependency: str = ""

    @property
    def pointer(self) -> Pointer:
        within = (*contract_edits.CALLS, self.dependency) if self.dependency else contract_edits.ENTRIES
        return (*within, self.name)


class Addition(msgspec.Struct, frozen=True):
    folder: str
    item: SyncItem
    value: dict[str, Any]
    head: str
    """The commit that was checked out at the time."""
    made_parents: int = 0
    """How many of the objects around it auto-sync made."""


class AdditionsFile:
    """Kept in the Yanxi home, for every daemon that serves the project. Use it under the write lock."""

    def __init__(self, root: Path) -> None:
        self._file = writable_state_folder(root) / "auto-sync.json"

    def load(self) -> list[Addition]:
        """A damaged record is an empty one: no addition is then removed."""
        with contextlib.suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._file.read_bytes(), type=list[Addition])
        return []

    def save(self, additions: list[Addition]) -> None:
        replace_file(self._file, msgspec.json.encode(additions))


@query
def items_in_source(db: Database, folder: str) -> dict[SyncItem, frozenset[str]]:
    """What a detailed contract could list, each with the files whose edits can add it."""
    own = contract(db, folder)
    if not own or not own.is_detailed:
        return {}
    main = main_files(db, folder)
    functions = {
        SyncItem(name): frozenset([symbol.path] if symbol.path in main else [symbol.path, *main])
        for name, symbol in offered(db, folder).items()
        if symbol.kind == "function"
    }
    called = {
        SyncItem(name, other.name): entries(db, other.folder)[name]
        for other, used in calls(db, folder).items()
        if other.name in own.dependencies
        for name in used
    }
    if not called:
        return functions
    using: dict[Target, list[str]] = {target: [] for target in called.values()}
    for path in module_files(db, folder):
        for target in filter(using.__contains__, targets(db, path)):
            using[target].append(path)
    return functions | {item: frozenset(using[target]) for item, target in called.items()}


def described(db: Database, symbol: Symbol) -> dict[str, Any]:
    """A new entry: its docstring, and nothing made up."""
    defined = definition(db, symbol)
    return {"description": defined.doc} if defined and defined.doc else {}


def add(
    text: str, folder: str, values: Mapping[SyncItem, dict[str, Any]], head: str, earlier: list[Addition]
) -> tuple[str, list[Addition]]:
    document = value_at(text, ())
    others = {(other.item.pointer[:-1], other.made_parents) for other in earlier if other.folder == folder}
    # Whichever of several additions goes last must clear away the objects that the first one made.
    made_before = {parent[: len(parent) + 1 - made]: made for parent, made in others if made}
    added = []
    for item, value in values.items():
        parents = [item.pointer[:length] for length in range(2, len(item.pointer))]
        made = len([parent for parent in parents if _value_or_none(document, parent) is None])
        made = max(made, *(made_before.get(parent, 0) for parent in parents))
        added.append(Addition(folder, item, value, head, made))
    return set_values(text, {item.pointer: value for item, value in values.items()}), added


def remove_additions(text: str, additions: Collection[Addition]) -> str:
    text = remove(text, *(addition.item.pointer for addition in additions))
    for height in range(1, max((addition.made_parents for addition in additions), default=0) + 1):
        document = value_at(text, ())
        parents = {
            addition.item.pointer[:-height] for addition in additions if addition.made_parents >= height
        }
        text = remove(text, *(parent for parent in parents if _value_or_none(document, parent) == {}))
    return text


def is_untouched(db: Database, addition: Addition) -> bool:
    """A contract that is broken for the moment may yet come back as it was."""
    document = inputs.json_document(db, contract_path_in(db, addition.folder))
    written = _value_or_none(document.value, addition.item.pointer) if document else None
    return bool(document and (document.problem or written == addition.value))


class CommittedContracts:
    """The contracts in git's index and HEAD, read once for each round of syncing."""

    def __init__(self, db: Database, root: Path) -> None:
        self.head = saves.head(root)
        self._db = db
        self._root = root
        self._versions: dict[Module, list[JsonDocument]] = {}

    def holds(self, module: Module, item: SyncItem) -> bool:
        """Staging counts as a commit, and so does the snapshot that stands in for one outside git."""
        if git.find_repository(self._root) is None:
            snapshot = inputs.json_document(self._db, snapshot_path(module.name))
            return bool(
                snapshot and not item.dependency and _value_or_none(snapshot.value, item.pointer) is not None
            )
        if module not in self._versions:
            # The contract may have been renamed since.
            places = [paths.join(module.folder, name) for name in paths.CONTRACT_FILES]
            blobs = (git.blob_at(self._root, version, path) for version in (":0", "HEAD") for path in places)
            self._versions[module] = [read_json(as_document(Content(blob))) for blob in blobs if blob]
        return any(
            _value_or_none(document.value, item.pointer) is not None for document in self._versions[module]
        )


def obsolete_items(db: Database, module: Module, items: Iterable[SyncItem]) -> set[SyncItem]:
    """The items that the source certainly no longer has, and that nothing else names."""
    gone = set(items) - items_in_source(db, module.folder).keys()
    if not gone or why_partly_read(db, module.folder):
        return set()
    obsolete = {item for item in gone if item.dependency and is_uncalled(db, module, item)}
    lost = {item: find_entry(db, module.folder, item.name) for item in gone if not item.dependency}
    if lost := {item: target for item, target in lost.items() if isinstance(target, Missing)}:
        named = set(_entries_named_for(db, module))
        asked_for = {use.target for path in read_files.groups(db) for use in missing_uses(db, path)}
        obsolete.update(
            item for item, target in lost.items() if item.name not in named and target not in asked_for
        )
    return obsolete


def is_uncalled(db: Database, module: Module, call: SyncItem) -> bool:
    """A call to a name that has gone missing is still a call, and one into a broken module may be."""
    other = module_named(db, call.dependency)
    if other is None or why_use_may_be_hidden(db, module.folder, other.folder):
        return False
    target = find_entry(db, other.folder, call.name)
    used = targets_of_module(db, module.folder)
    return target is not None and used is not None and target not in used


def _entries_named_for(db: Database, module: Module) -> Iterator[str]:
    """By any contract, or by the module's test cases."""
    for folder in modules(db):
        if other := contract(db, folder):
            yield from other.calls.get(module.name, ())
            yield from (name.removeprefix(f"{module.name}.") for name, _ in other.middleware_pointers())
            if folder == module.folder:
                yield from other.transport.http.routes
    tests = inputs.json_document(db, paths.join(module.folder, paths.TEST_CASES_FILE))
    cases = tests.value.get("cases") if tests and isinstance(tests.value, dict) else None
    if isinstance(cases, list):
        for case in cases:
            if isinstance(case, dict) and isinstance(case.get("entry"), str):
                yield case["entry"]


def _value_or_none(value: Any, pointer: Pointer) -> Any:
    for key in pointer:
        value = value.get(key) if isinstance(value, dict) else None
    return value
