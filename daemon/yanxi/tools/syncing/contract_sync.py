"""Takes some contracts through the steps together, and writes them all or none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from yanxi.engine.database import Database
from yanxi.model import paths
from yanxi.model.errors import UserError, counted, listed
from yanxi.model.json_edits import BOM, set_values, value_at
from yanxi.model.positions import with_plain_line_ends
from yanxi.model.test_cases import TestCases
from yanxi.model.user_models import read_model
from yanxi.semantics import inputs
from yanxi.semantics.declared import declared
from yanxi.semantics.modules import Module, modules, require_module
from yanxi.tools.checking.baseline_choice import stage_snapshot
from yanxi.tools.checking.finding_selection import require_modules, with_children
from yanxi.tools.syncing.diffs import unified_diff
from yanxi.tools.syncing.sync_steps import Draft, left_undone, sync_steps
from yanxi.tools.tool import Answer, Call
from yanxi.workspace.home.synced_additions import Record, is_untouched
from yanxi.workspace.services.quoting import Quoting
from yanxi.workspace.writing.contract_text import contract_text, require_contract
from yanxi.workspace.writing.settings_guard import require_readable_settings
from yanxi.workspace.writing.writes import Transaction

_MOST_CHANGES_NAMED = 12


def sync_modules(call: Call, names: Sequence[str], dependencies: bool, dry_run: bool) -> Answer:
    """With no name, every module; one whose contract is broken is then skipped, and said to be."""
    with call.fresh() as db:
        if not dry_run:
            require_readable_settings(call.workspace.root)
        call.workspace.service(Quoting).require_allowed()
        require_modules(db)
        named = [require_module(db, name) for name in names]
        for module in named:
            require_contract(db, module)
        chosen = with_children(db, named) or list(modules(db).values())
        transaction = Transaction(call.workspace.root)
        drafts, notes = _drafts(db, transaction, chosen)
        for step in sync_steps(dependencies):
            _show_to_the_graph(call, drafts)
            for draft in drafts:
                if own := declared(db, draft.module.folder):
                    step(db, own, draft)
        _show_to_the_graph(call, drafts)
        notes += dict.fromkeys(note for draft in drafts for note in left_undone(db, draft.module))
        changed = [draft for draft in drafts if draft.changes]
        texts = {path: text for draft in changed for path, text in _edited_files(db, transaction, draft)}
        diff = "".join(_diff(path, transaction.read_text(path), text) for path, text in texts.items())
        if not dry_run:
            for draft in drafts:
                if draft.loses_schemas:
                    copy = transaction.copy_to_trash(draft.module.contract_path)
                    notes.append(f"Removed schemas are in {copy}.")
                stage_snapshot(db, transaction, draft.module)
            for path, text in texts.items():
                transaction.write(path, text.encode())
            transaction.commit()
    lines = [f"{draft.module.name}: {listed(draft.changes, _MOST_CHANGES_NAMED)}" for draft in changed]
    verdict = (
        f"{'Would change' if dry_run else 'Changed'} {len(changed)} of {counted(len(chosen), 'contract')}."
    )
    text = "\n".join([verdict if changed else "Nothing to sync.", *notes, *lines, diff]).rstrip()
    changes = {draft.module.name: draft.changes for draft in changed}
    data = {"changes": changes, "notes": notes, "diff": diff, "dry_run": dry_run}
    return Answer(text, data, failed=len(drafts) < len(chosen))


def _drafts(db: Database, transaction: Transaction, chosen: list[Module]) -> tuple[list[Draft], list[str]]:
    on_save: dict[str, set[str]] = defaultdict(set)
    for each in Record(transaction.root).load():
        if not each.item.dependency and is_untouched(db, each):
            on_save[each.folder].add(each.item.name)
    drafts, notes = [], []
    for module in chosen:
        try:
            require_contract(db, module)
        except UserError as error:
            notes.append(f"Skipped `{module.name}`: {error}")
            continue
        text = contract_text(db, transaction, module)
        drafts.append(Draft(transaction.root, module, text, on_save[module.folder]))
    return drafts, notes


def _show_to_the_graph(call: Call, drafts: list[Draft]) -> None:
    """As unsaved text, which stays in view until the workspace is next asked for something."""
    edited = {draft.module.contract_path: _plain(draft.text) for draft in drafts if draft.changes}
    with call.workspace.fresh(edited):
        pass


def _edited_files(db: Database, transaction: Transaction, draft: Draft) -> Iterator[tuple[str, str]]:
    """The contract, and the test cases if one names an entry that was renamed."""
    yield draft.module.contract_path, draft.text
    path = paths.join(draft.module.folder, paths.TEST_CASES_FILE)
    document = inputs.json_document(db, path) if draft.new_names else None
    if document and read_model(TestCases, document).value:
        text = transaction.read_text(path)
        cases = enumerate(value_at(text, ("cases",)) or ())
        new = {
            at: draft.new_names[case["entry"]] for at, case in cases if case.get("entry") in draft.new_names
        }
        if new:
            yield path, set_values(text, {("cases", at, "entry"): name for at, name in new.items()})


def _diff(path: str, *texts: str) -> str:
    old, new = (_plain(text).removesuffix("\n").split("\n") for text in texts)
    return unified_diff(path, old, new)


def _plain(text: str) -> str:
    return with_plain_line_ends(text.removeprefix(BOM))
