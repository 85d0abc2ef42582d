"""Works out what syncing some contracts would change, for the tool and for the editor's action."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from yanxi.engine.database import Database
from yanxi.model import paths
from yanxi.model.errors import UserError
from yanxi.model.json_document import Pointer
from yanxi.model.json_edits import set_values, value_at
from yanxi.model.source_changes import FileEdits, SourceChange, edits_between
from yanxi.model.test_cases import TestCases
from yanxi.model.user_models import read_model
from yanxi.semantics import inputs
from yanxi.semantics.declared import declared
from yanxi.semantics.modules import Module
from yanxi.tools.syncing.sync_steps import Draft, left_undone, sync_steps
from yanxi.workspace.home.synced_additions import AdditionsFile, is_untouched
from yanxi.workspace.loading.overlay import Unsaved
from yanxi.workspace.workspace import Workspace
from yanxi.workspace.writing.contract_text import require_contract


class SyncPlan(NamedTuple):
    change: SourceChange
    drafts: list[Draft]
    """One for each module whose contract is valid, changed or not."""
    notes: list[str]
    """What was skipped or left undone, and why."""


def plan_sync(
    workspace: Workspace, modules: Sequence[Module], unsaved: Unsaved, dependencies: bool = False
) -> SyncPlan:
    """Takes the contracts through the steps together. Call it with the workspace locked.

    The synced contracts stay in view, as unsaved text, until the workspace is next asked for something.
    """
    db = workspace.db
    drafts, notes = _drafts(workspace, modules)
    originals = {draft.module.contract_path: draft.text for draft in drafts}
    for step in sync_steps(dependencies):
        with workspace.fresh({**unsaved, **_changed_contracts(drafts)}):
            for draft in drafts:
                if own := declared(db, draft.module.folder):
                    step(db, own, draft)
    edited = {}
    with workspace.fresh({**unsaved, **_changed_contracts(drafts)}):
        notes += dict.fromkeys(note for draft in drafts for note in left_undone(db, draft.module))
        for draft in drafts:
            if draft.changes:
                path = draft.module.contract_path
                edited[path] = edits_between(originals[path], draft.text)
                edited |= _renamed_test_cases(db, draft)
    return SyncPlan(SourceChange(edited), drafts, notes)


def _drafts(workspace: Workspace, modules: Sequence[Module]) -> tuple[list[Draft], list[str]]:
    db = workspace.db
    added_on_save: dict[str, set[str]] = defaultdict(set)
    for addition in AdditionsFile(workspace.root).load():
        if not addition.item.dependency and is_untouched(db, addition):
            added_on_save[addition.folder].add(addition.item.name)
    drafts = []
    notes = []
    for module in modules:
        try:
            require_contract(db, module)
        except UserError as error:
            notes.append(f"Skipped `{module.name}`: {error}")
        if own := declared(db, module.folder):
            drafts.append(Draft(workspace.root, module, own.document.text, added_on_save[module.folder]))
    return drafts, notes


def _changed_contracts(drafts: list[Draft]) -> dict[str, str]:
    return {draft.module.contract_path: draft.text for draft in drafts if draft.changes}


def _renamed_test_cases(db: Database, draft: Draft) -> dict[str, FileEdits]:
    """The edits of the test cases that name an entry which was renamed, by path."""
    path = paths.join(draft.module.folder, paths.TEST_CASES_FILE)
    document = inputs.json_document(db, path) if draft.new_names else None
    if not document or not read_model(TestCases, document).value:
        return {}
    new_names: dict[Pointer, str] = {
        ("cases", index, "entry"): draft.new_names[case["entry"]]
        for index, case in enumerate(value_at(document.text, ("cases",)) or ())
        if case.get("entry") in draft.new_names
    }
    return {path: edits_between(document.text, set_values(document.text, new_names))} if new_names else {}
