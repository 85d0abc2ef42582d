"""The findings of a commit. Run as a module, it takes a large project's off the daemon."""

import contextlib
import gc
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from yanxi.engine.database import Database
from yanxi.model import paths
from yanxi.model.findings import Diagnostic
from yanxi.model.json_document import Document
from yanxi.rules.verdict import all_diagnostics
from yanxi.semantics import inputs
from yanxi.semantics.documents import is_document
from yanxi.semantics.known_languages import languages
from yanxi.semantics.modules import read_files
from yanxi.tools.checking.baseline_choice import Base
from yanxi.tools.tool import Call
from yanxi.workspace.home.locations import own_python
from yanxi.workspace.loading.past import graph_at
from yanxi.workspace.services.service import Service

_FILES_WORTH_A_PROCESS = 200


class _Question(NamedTuple):
    """All that a commit's findings depend on."""

    root: Path
    commit: str
    extensions: frozenset[str]
    documents: frozenset[str]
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
            frozenset({".json"}).union(*(language.extensions for language in languages(db).values())),
            frozenset(base.revision.documents),
            inputs.document(db, paths.CONFIG_PATH),
        )
        is_large = len(read_files.groups(db)) >= _FILES_WORTH_A_PROCESS
        last = call.workspace.service(_LastAnswer)
    if (kept := last.kept) is None or kept[0] != question:
        kept = last.kept = question, _in_a_child(question) if is_large else _findings(question)
    return kept[1]


def _in_a_child(question: _Question) -> tuple[Diagnostic, ...]:
    """A second graph would double the daemon's memory, and slow every save while it is built."""
    command, environment = own_python(__name__)
    request = pickle.dumps(tuple(question))
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        done = subprocess.run(command, input=request, env=environment, capture_output=True, check=True)
        found: tuple[Diagnostic, ...] = pickle.loads(done.stdout)
        return found
    # Either no child can start, or this raises the error that it met.
    return _findings(question)


def _findings(question: _Question) -> tuple[Diagnostic, ...]:
    db = _graph(question)
    try:
        return all_diagnostics(db)
    finally:
        db.clear()


def _graph(question: _Question) -> Database:
    def is_read(path: str) -> bool:
        is_known = is_document(path) or path in question.documents
        return is_known or paths.extension(path) in question.extensions

    return graph_at(question.root, question.commit, is_read)


def _serve() -> None:
    gc.disable()
    db = _graph(_Question(*pickle.load(sys.stdin.buffer)))
    pickle.dump(all_diagnostics(db), sys.stdout.buffer)
    sys.stdout.buffer.flush()
    # An ordinary exit would take the graph apart first.
    os._exit(0)


if __name__ == "__main__":
    _serve()
