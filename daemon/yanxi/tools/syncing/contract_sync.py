"""Syncs some contracts with their source, and writes them all or none."""

from collections.abc import Sequence

from yanxi.model.errors import counted, listed
from yanxi.model.line_diffs import unified_diff
from yanxi.model.source_changes import FileEdits, apply_edits
from yanxi.semantics.modules import modules, require_module
from yanxi.tools.checking.baseline_choice import stage_snapshot
from yanxi.tools.checking.finding_selection import require_modules, with_children
from yanxi.tools.syncing.sync_plan import plan_sync
from yanxi.tools.tool import Answer, Call
from yanxi.workspace.services.quoting import Quoting
from yanxi.workspace.writing.contract_text import require_contract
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
        change, drafts, notes = plan_sync(call.workspace, chosen, {}, dependencies)
        if not dry_run:
            transaction = Transaction(call.workspace.root)
            for draft in drafts:
                if draft.loses_schemas:
                    copy = transaction.copy_to_trash(draft.module.contract_path)
                    notes.append(f"Removed schemas are in {copy}.")
                stage_snapshot(db, transaction, draft.module)
            transaction.stage(change)
            transaction.commit()
    changed = [draft for draft in drafts if draft.changes]
    diff = "".join(_diff(path, file_edits) for path, file_edits in change.edited.items())
    lines = [f"{draft.module.name}: {listed(draft.changes, _MOST_CHANGES_NAMED)}" for draft in changed]
    verdict = (
        f"{'Would change' if dry_run else 'Changed'} {len(changed)} of {counted(len(chosen), 'contract')}."
    )
    text = "\n".join([verdict if changed else "Nothing to sync.", *notes, *lines, diff]).rstrip()
    changes = {draft.module.name: draft.changes for draft in changed}
    data = {"changes": changes, "notes": notes, "diff": diff, "dry_run": dry_run}
    return Answer(text, data, failed=len(drafts) < len(chosen))


def _diff(path: str, file_edits: FileEdits) -> str:
    texts = file_edits.original, apply_edits(file_edits.original, file_edits.edits)
    old, new = (text.removesuffix("\n").split("\n") for text in texts)
    return unified_diff(path, old, new)
