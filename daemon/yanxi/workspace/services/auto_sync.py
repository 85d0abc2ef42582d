"""Adds to a detailed contract the entries and calls that a save added to its source."""

from typing import Any

from msgspec.structs import replace

from yanxi.model import paths
from yanxi.model.errors import UserError
from yanxi.model.json_edits import set_values
from yanxi.rules.cross_module.calls import undeclared_calls
from yanxi.rules.source.declared_entries import undeclared_functions
from yanxi.semantics import inputs
from yanxi.semantics.declared import declared
from yanxi.semantics.entries import offered
from yanxi.semantics.modules import Module, contract, home_of, module_at, module_files, modules
from yanxi.workspace.git import git
from yanxi.workspace.home import job_errors, synced_additions
from yanxi.workspace.home.synced_additions import Addition, History, Item, Record, described, items_in_source
from yanxi.workspace.services.quoting import Quoting
from yanxi.workspace.services.service import AlwaysOn, Service
from yanxi.workspace.watching import saves
from yanxi.workspace.workspace import Workspace
from yanxi.workspace.writing.contract_text import contract_text
from yanxi.workspace.writing.settings_guard import require_readable_settings
from yanxi.workspace.writing.writes import ConflictError, Transaction

# Long enough for a formatter to follow the save, and for a checkout to finish.
SETTLE_SECONDS = 0.3
_JOB = "auto-sync"


class AutoSync(Service):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._edited: set[str] = set()
        self._known: dict[str, frozenset[Item]] | None = None
        """What each detailed module's source held before those edits; None while nobody holds the project."""
        self._patience = saves.Patience()
        self._passed_over: dict[str, tuple[str, set[Item]]] = {}
        """The module and the new items of each file that was last not known to be saved."""
        workspace.changes.creations.on_report.append(self._on_report)

    @property
    def is_idle(self) -> bool:
        return not self._edited

    def feed(self, edited: set[str]) -> None:
        if not self.workspace.holders:
            self._known = None
            self._edited.clear()
        elif self._known is None:
            self._known = {folder: frozenset(items_in_source(self.db, folder)) for folder in modules(self.db)}

    def after_change(self, edited: set[str]) -> None:
        if self._known is not None:
            self._edited |= edited
            for path in edited.intersection(self._passed_over):
                del self._passed_over[path]
            self._patience.renew()
            self.workspace.later(SETTLE_SECONDS, self._settle)

    def _on_report(self) -> None:
        if self._passed_over:
            self.workspace.later(0, self._take_up_reported)

    def _take_up_reported(self) -> None:
        """An agent's hook may report a save only after it was passed over."""
        for path, (folder, items) in list(self._passed_over.items()):
            if (
                self._known
                and folder in self._known
                and self.workspace.changes.creations.is_reported_saved(path)
            ):
                del self._passed_over[path]
                self._known[folder] -= items
                self.after_change({path})

    def _settle(self) -> None:
        if self._known is None or not self.workspace.holders:
            return
        homes = (home_of(self.db, paths.parent(path)) for path in self._edited)
        touched = {home for home in homes if home}
        detailed = [module for module in touched if self._may_sync(module)]
        is_on = inputs.config(self.db).auto_sync
        is_busy = is_on and git.operation_in_progress(self.workspace.root)
        try:
            again = not self._patience.has_run_out() if is_busy else is_on and self._sync(detailed)
        except ConflictError:
            again = not self._patience.has_run_out()
        except (UserError, OSError) as error:
            job_errors.note_failure(self.workspace, _JOB, error)
            # Nothing is remembered, so the next save adds it all, once there is room.
            self._edited.clear()
            return
        if again:
            self.workspace.later(SETTLE_SECONDS, self._settle)
            return
        for module in touched:
            self._remember(self._known, module, only_add=is_busy)
        for folder in map(paths.parent, self._edited):
            if module_at(self.db, folder) is None:
                self._known.pop(folder, None)
        self._edited.clear()

    def _may_sync(self, module: Module) -> bool:
        own = contract(self.db, module.folder)
        is_unsaved = any(module.contract_path in listener.unsaved() for listener in self.workspace.listeners)
        return bool(own and own.is_detailed) and not is_unsaved

    def _remember(self, known: dict[str, frozenset[Item]], module: Module, only_add: bool) -> None:
        """What could not be synced for a passing reason stays new until the next save."""
        own, files = contract(self.db, module.folder), module_files(self.db, module.folder)
        is_first_sight = module.folder not in known
        if own is None or (own.is_detailed and not self._may_sync(module)):
            return
        broken = {path for path in files if inputs.facts(self.db, path).problem}
        found = items_in_source(self.db, module.folder).items()
        now = frozenset(item for item, sources in found if broken.isdisjoint(sources))
        before = known.get(module.folder, frozenset())
        if is_first_sight or only_add or not self._edited.isdisjoint(files):
            known[module.folder] = now | before if only_add or broken else now
        else:
            # Only the contract changed. What it lists now was seen, so deleting it there is final.
            known[module.folder] = before | (now - self._undeclared(module).keys())

    def _sync(self, touched: list[Module]) -> bool:
        """Whether a contract changed, which may make another module's call one to an entry."""
        db, root = self.db, self.workspace.root
        record = Record(root)
        if not record.load() and not any(self._new(module) for module in touched):
            return False
        creations = self.workspace.changes.creations
        written = saves.saved_files(creations, self._edited)
        self._note_passed_over(touched, self._edited.difference(written))
        if not written:
            return False
        require_readable_settings(root)
        self.workspace.service(Quoting).require_allowed()
        transaction = Transaction(root)
        with transaction.locked():
            before = record.load()
            sources = [path for path in written if (f := inputs.source(db, path)) and not f.problem]
            saved, history = saves.differing_from_index(root, sources), History(db, root)
            by_folder: dict[str, list[Addition]] = {}
            for each in before:
                by_folder.setdefault(each.folder, []).append(each)
            for folder, earlier in by_folder.items():
                by_folder[folder] = self._revise(transaction, folder, earlier, saved, history)
            for module in touched:
                self._add_new(
                    transaction, module, saved, history.head, by_folder.setdefault(module.folder, [])
                )
            kept = [addition for of_folder in by_folder.values() for addition in of_folder]
            if git.operation_in_progress(root):
                raise ConflictError("git's index")
            follows_a_save = saves.look_saved(creations, self._edited)
            changed = transaction.commit()
            # Or else the contract's change would run the tests that a patch must not.
            for path in changed:
                creations.report(path, "saved" if follows_a_save else "new")
            if kept != before:
                record.save(kept)
        job_errors.note_success(self.workspace, _JOB)
        return bool(changed)

    def _note_passed_over(self, touched: list[Module], unsaved: set[str]) -> None:
        self._passed_over = {}
        for module in touched:
            sources = items_in_source(self.db, module.folder)
            for item in self._new(module):
                for path in unsaved.intersection(sources.get(item, ())):
                    self._passed_over.setdefault(path, (module.folder, set()))[1].add(item)

    def _add_new(
        self, transaction: Transaction, module: Module, saved: set[str], head: str, kept: list[Addition]
    ) -> None:
        sources = items_in_source(self.db, module.folder)
        new = {
            item: v for item, v in self._new(module).items() if not saved.isdisjoint(sources.get(item, ()))
        }
        if new:
            text, added = synced_additions.add(
                self._text(transaction, module), module.folder, new, head, kept
            )
            transaction.write(module.contract_path, text.encode())
            kept += added

    def _revise(
        self,
        transaction: Transaction,
        folder: str,
        earlier: list[Addition],
        saved: set[str],
        history: History,
    ) -> list[Addition]:
        """Take a module's additions back, or follow their docstrings. Gives those that are still ours."""
        db, module = self.db, module_at(self.db, folder)
        if module is None:
            return []
        ours = {
            each.item: each
            for each in earlier
            if synced_additions.is_untouched(db, each)
            and (history.head == each.head or not history.holds(module, each.item))
        }
        # An undo brings a file back to the index, but so does a checkout, which moves the head.
        open_items = [item for item, each in ours.items() if saved or history.head == each.head]
        if not self._may_sync(module):
            return list(ours.values())
        litter, taken, values = synced_additions.litter(db, module, open_items), [], {}
        for item in open_items:
            symbol = None if item.dependency else offered(db, folder).get(item.name)
            value = described(db, symbol) if symbol and symbol.path in saved else ours[item].value
            if item not in litter and value == ours[item].value:
                continue
            if history.holds(module, item):
                del ours[item]
            elif item in litter:
                taken.append(ours.pop(item))
            else:
                ours[item], values[item.pointer] = replace(ours[item], value=value), value
        if taken or values:
            text = synced_additions.take_back(set_values(self._text(transaction, module), values), taken)
            transaction.write(module.contract_path, text.encode())
        return list(ours.values())

    def _new(self, module: Module) -> dict[Item, dict[str, Any]]:
        known = (self._known or {}).get(module.folder, ())
        return {item: value for item, value in self._undeclared(module).items() if item not in known}

    def _undeclared(self, module: Module) -> dict[Item, dict[str, Any]]:
        db, own = self.db, declared(self.db, module.folder)
        functions = undeclared_functions(db, module.folder).items()
        called = undeclared_calls(db, own) if own else ()
        return {Item(name): described(db, symbol) for name, symbol in functions} | {
            Item(entry, other.name): {} for other, entry, _ in called
        }

    def _text(self, transaction: Transaction, module: Module) -> str:
        if module.contract_path in transaction.changed:
            return transaction.read_text(module.contract_path)
        return contract_text(self.db, transaction, module)


AUTO_SYNC = AlwaysOn(AutoSync)
