"""Offers the fixes as workspace edits, which the editor applies and can undo."""

import logging
from collections.abc import Iterator
from functools import cache

from lsprotocol import types

from yanxi.model.findings import worst_first
from yanxi.rules.verdict import diagnostics_in
from yanxi_lsp.editor_diagnostics import converted
from yanxi_lsp.edits import workspace_edit
from yanxi_lsp.fixes import contracts, names, source
from yanxi_lsp.fixes.fix import Fix, Fixer, Problem
from yanxi_lsp.requests import Request, answer
from yanxi_lsp.server import EditorServer
from yanxi_lsp.syncing import SYNC_KIND, sync_action
from yanxi_lsp.texts import Places

# In the order in which their fixes are listed.
_FIXERS: tuple[Fixer, ...] = (
    names.take_suggestion,
    contracts.edit_own_contract,
    contracts.make_public,
    contracts.write_contract,
    contracts.write_test_case,
    source.write_stub,
    source.remove_ignore,
    source.ignore_line,
)
_MOST_FINDINGS_AT_ONCE = 5
_log = logging.getLogger(__name__)


def register(server: EditorServer) -> None:
    options = types.CodeActionOptions([types.CodeActionKind.QuickFix, SYNC_KIND])
    answer(server, types.TEXT_DOCUMENT_CODE_ACTION, _actions, options)


def _actions(request: Request, parameters: types.CodeActionParams) -> list[types.CodeAction]:
    asked = [f"{getattr(kind, 'value', kind)}." for kind in parameters.context.only or ()]

    def is_wanted(kind: str) -> bool:
        return not asked or f"{kind}.".startswith(tuple(asked))

    return [
        *(_quick_fixes(request, parameters.range) if is_wanted("quickfix") else ()),
        *(sync_action(request) if is_wanted(SYNC_KIND) else ()),
    ]


def _quick_fixes(request: Request, selection: types.Range) -> Iterator[types.CodeAction]:
    """For the findings on the selected lines, those under the cursor first."""
    first, last = selection.start.line + 1, selection.end.line + 1
    in_file = diagnostics_in(request.db, request.path)
    near = worst_first(found for found in in_file if found.span.line <= last and first <= found.span.end_line)
    cursor = request.place(selection.start) if near else (first, 1)
    near.sort(key=lambda found: not found.span.contains(*cursor))
    places, text, offered = Places(request.texts), cache(request.texts.text), []
    for found in near[:_MOST_FINDINGS_AT_ONCE]:
        for fix in _fixes(Problem(request.db, found, text, request.texts.root)):
            if fix not in offered and (edit := workspace_edit(request, places, fix)):
                offered.append(fix)
                yield types.CodeAction(
                    title=fix.title,
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[converted(found, places)],
                    is_preferred=fix.is_preferred,
                    edit=edit,
                )


def _fixes(problem: Problem) -> Iterator[Fix]:
    for fixer in _FIXERS:
        try:
            yield from fixer(problem)
        except Exception:
            _log.exception("%s failed on %s", fixer.__name__, problem.found.as_line())
