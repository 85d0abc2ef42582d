"""Each step edits one contract. It sees a graph that holds the edits of the steps before it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from yanxi.graph import inputs
from yanxi.graph.dependencies import imported
from yanxi.graph.entries import find_entry, offered
from yanxi.graph.incremental import Database
from yanxi.graph.modules import Module, contract, module_files, module_named
from yanxi.graph.targets import Missing, Symbol
from yanxi.model import contract_edits
from yanxi.model.errors import listed
from yanxi.model.json_edits import set_value
from yanxi.rules.cross_module.calls import stale_calls, undeclared_calls
from yanxi.rules.findings import diagnostics_in
from yanxi.rules.rule import Declared
from yanxi.rules.source.entries import undeclared_functions
from yanxi.tools.checking.baseline import needed_version
from yanxi.tools.syncing.inference import type_reader
from yanxi.workspace.additions import Item, described, is_uncalled


@dataclass
class Draft:
    """A contract on its way."""

    root: Path
    module: Module
    text: str
    added_on_save: set[str]
    """The entries that auto-sync added and nobody has touched. One may be an old entry's new name."""
    changes: list[str] = field(default_factory=list)
    new_names: dict[str, str] = field(default_factory=dict)
    """Of the entries that were renamed, by their old ones."""
    loses_schemas: bool = False

    def edit(self, change: str, apply: Callable[..., str], *arguments: Any) -> None:
        before, self.text = self.text, apply(self.text, *arguments)
        self.changes += [change] * (self.text != before)


Step = Callable[[Database, Declared, Draft], None]


def sync_steps(dependencies: bool) -> list[Step]:
    """All entries are settled before any call, since a call counts only if it reaches an entry."""
    middle = [rename_or_drop_entries, add_entries, describe_entries, sync_calls]
    if dependencies:
        return [add_dependencies, *middle, drop_dependencies, raise_version]
    return [*middle, raise_version]


def left_undone(db: Database, module: Module) -> list[str]:
    own, notes = contract(db, module.folder), []
    undeclared = [
        f"`{other.name}`"
        for other in imported(db, module.folder)
        if own and other.name not in own.dependencies
    ]
    if undeclared:
        notes.append(f"`{module.name}` imports {listed(undeclared, 5)} undeclared; `dependencies` allows it.")
    if unparsed := [path for path in module_files(db, module.folder) if inputs.facts(db, path).problem]:
        notes.append(f"{listed(unparsed, 3)} did not parse, so `{module.name}` may not be fully synced.")
    return notes


def add_dependencies(db: Database, own: Declared, draft: Draft) -> None:
    for other in imported(db, own.module.folder):
        if contract(db, other.folder):
            draft.edit(f"added dependency `{other.name}`", contract_edits.add_dependency, other.name)


def rename_or_drop_entries(db: Database, own: Declared, draft: Draft) -> None:
    """An entry follows a function with a like name or the same description, and keeps its schemas."""
    folder = own.module.folder
    fresh = {name: s for name, s in offered(db, folder).items() if name in draft.added_on_save}
    spare = {
        name: described(db, s).get("description")
        for name, s in (undeclared_functions(db, folder) | fresh).items()
    }
    for name, entry in own.contract.entries.items() if module_files(db, folder) else ():
        if not isinstance(find_entry(db, folder, name), Missing):
            continue
        alike = [other for other, description in spare.items() if description == entry.description]
        if len(alike) != 1:
            alike = [other for other in spare if _extends_or_shortens(name, other)]
        if len(alike) == 1:
            del spare[new := alike[0]]
            draft.new_names[name] = new
            draft.edit(f"renamed entry `{name}` to `{new}`", contract_edits.rename_entry, name, new)
        else:
            draft.edit(f"removed entry `{name}`", contract_edits.drop_entry, name)
            draft.loses_schemas |= entry.is_handler or entry.output_schema is not None


def add_entries(db: Database, own: Declared, draft: Draft) -> None:
    for name, symbol in undeclared_functions(db, own.module.folder).items():
        draft.edit(f"added entry `{name}`", contract_edits.add_entry, name, described(db, symbol))


def describe_entries(db: Database, own: Declared, draft: Draft) -> None:
    """Fill in the descriptions and schemas that entries lack. What is written already stays."""
    language = own.module.language
    reader = type_reader(db, draft.root, language) if language and own.contract.entries else None
    for name, entry in own.contract.entries.items():
        symbol = find_entry(db, own.module.folder, name)
        if not isinstance(symbol, Symbol) or name == own.contract.interface.flat_entry:
            continue
        found = {} if entry.description else described(db, symbol)
        if reader and (entry.input_schema is None or entry.output_schema is None):
            schemas = reader.handler_schemas(symbol.path, symbol.name)
            if entry.is_handler or "input_schema" in schemas:
                found |= {key: schema for key, schema in schemas.items() if getattr(entry, key) is None}
        for key, value in found.items():
            draft.edit(f"set {key} of `{name}`", set_value, (*own.contract.entry_pointer(name), key), value)


def sync_calls(db: Database, own: Declared, draft: Draft) -> None:
    for other, entry, _ in undeclared_calls(db, own):
        draft.edit(f"added call `{other.name}.{entry}`", contract_edits.add_call, other.name, entry)
    unused = [(other.name, entry) for other, entry in stale_calls(db, own)]
    for name, called in own.contract.calls.items() if own.contract.is_detailed else ():
        unused += [(name, entry) for entry in called if _has_gone(db, own.module, Item(entry, name))]
    for name, entry in unused:
        draft.edit(f"removed call `{name}.{entry}`", contract_edits.drop_call, name, entry)


def drop_dependencies(db: Database, own: Declared, draft: Draft) -> None:
    """By the rule's findings, so that a project that has turned it off keeps them."""
    for found in diagnostics_in(db, own.module.contract_path):
        if found.code == "dependency-unused" and found.data:
            name = found.data["dependency"]
            draft.edit(f"removed dependency `{name}`", contract_edits.drop_dependency, name)


def raise_version(db: Database, own: Declared, draft: Draft) -> None:
    if version := needed_version(db, own.module.folder):
        draft.edit(f"version {own.contract.version} -> {version}", contract_edits.set_version, version)


def _extends_or_shortens(old: str, new: str) -> bool:
    """Mere likeness would hand the schemas, route and cases of `create_user` to `delete_user`."""
    one, other = (name.rpartition(".")[2].replace("_", "").casefold() for name in (old, new))
    return one.startswith(other) or other.startswith(one)


def _has_gone(db: Database, module: Module, call: Item) -> bool:
    """Whether both sides have dropped a name. A call into another language cannot be seen, so it stays."""
    other = module_named(db, call.dependency)
    if (
        not other
        or not other.language
        or not module.language
        or other.language.family != module.language.family
    ):
        return False
    return isinstance(find_entry(db, other.folder, call.name), Missing) and is_uncalled(db, module, call)
