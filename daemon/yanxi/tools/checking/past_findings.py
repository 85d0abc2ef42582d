"""The findings of a commit. Those of a large project are worked out in a child process."""

from pathlib import Path
from typing import NamedTuple

from yanxi.model import paths
from yanxi.model.findings import Diagnostic
from yanxi.model.json_document import Document
from yanxi.rules.verdict import all_diagnostics
from yanxi.semantics import inputs
from yanxi.semantics.modules import read_files
from yanxi.tools.checking.baseline_choice import Base
from yanxi.tools.tool import Call
from yanxi.workspace.home.child_process import call_in_child
from yanxi.workspace.loading.past import database_at
from yanxi.workspace.services.service import Service

_FILES_WORTH_A_PROCESS = 200


class _Question(NamedTuple):
    """All that a commit's findings depend on."""

    root: Path
    commit: str
    settings: Document | None
    """Today's, which count where git does not hold them."""


class _LastAnswer(Service):
    """A branch is checked many times against the same base."""

    kept: tuple[_Question, tuple[Diagnostic, ...]] | None = None


def findings_at(call: Call, base: Base) -> tuple[Diagnostic, ...]:
    """It may index the whole commit: hold no lock."""
    with call.fresh() as db:
        question = _Question(
            call.workspace.root,
            base.commit,
            inputs.document(db, paths.CONFIG_PATH),
        )
        is_large = len(read_files.groups(db)) >= _FILES_WORTH_A_PROCESS
        last = call.workspace.service(_LastAnswer)
    if (kept := last.kept) is None or kept[0] != question:
        # A second database would double the daemon's memory, and slow every save while it is built.
        arguments = question.root, question.commit
        findings = call_in_child(_findings, *arguments) if is_large else _findings(*arguments)
        kept = last.kept = question, findings
    return kept[1]


def _findings(root: Path, commit: str) -> tuple[Diagnostic, ...]:
    db = database_at(root, commit)
    try:
        return all_diagnostics(db)
    finally:
        db.clear()
