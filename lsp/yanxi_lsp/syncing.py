"""The source action that syncs a contract, as an edit that the editor applies and can undo."""

from collections.abc import Iterator

from lsprotocol import types

from yanxi.model import paths
from yanxi.model.errors import UserError, listed
from yanxi.semantics.declared import declared
from yanxi.semantics.modules import contract, home_of, require_module
from yanxi.tools.syncing.sync_steps import Draft, left_undone, sync_steps
from yanxi.workspace.home.synced_additions import Record, is_untouched
from yanxi.workspace.services.quoting import Quoting
from yanxi.workspace.workspace import Workspace
from yanxi.workspace.writing.contract_text import require_contract
from yanxi.workspace.writing.settings_guard import require_readable_settings
from yanxi_lsp.edits import workspace_edit
from yanxi_lsp.fixes.fix import Fix, differences
from yanxi_lsp.requests import Request
from yanxi_lsp.server import EditorServer
from yanxi_lsp.texts import Places
from yanxi_lsp.tool_requests import on_saved_module

SYNC = "yanxi.server.sync"
SYNC_KIND = "source.yanxi.sync"
_MOST_CHANGES_NAMED = 6


def register(server: EditorServer) -> None:
    @server.command(SYNC)
    async def sync(uri: str, module: str) -> dict[str, object]:
        if not server.supports("workspace.apply_edit"):
            return await on_saved_module(server, "module_sync", uri, module)
        try:
            text, failed = await _sync_in_editor(server, uri, module), False
        except UserError as error:
            text, failed = str(error), True
        server.say(types.MessageType.Error if failed else types.MessageType.Info, text)
        return {"text": text, "failed": failed, "data": None}


def sync_action(request: Request) -> Iterator[types.CodeAction]:
    """Editors ask for actions at every move of the cursor, so the edit is worked out only once chosen."""
    module = home_of(request.db, paths.parent(request.path))
    if module and contract(request.db, module.folder):
        title = f"Sync the contract of `{module.name}` with its source"
        arguments = [request.texts.uri(request.path), module.name]
        command = types.Command(title=title, command=SYNC, arguments=arguments)
        yield types.CodeAction(title=title, kind=SYNC_KIND, command=command)


async def _sync_in_editor(server: EditorServer, uri: str, name: str) -> str:
    if not (found := server.locate(uri)):
        raise UserError(f"{uri} is in no project")
    view, path = found
    edit, text = await view.ask(
        lambda db, texts: _planned(
            Request(db, texts, path, server.supports, view.may_quote), view.workspace, name
        )
    )
    if edit:
        outcome = await server.workspace_apply_edit_async(
            types.ApplyWorkspaceEditParams(edit, f"Sync {name}")
        )
        if not outcome.applied:
            raise UserError(f"the editor refused the edit: {outcome.failure_reason or 'it gave no reason'}")
    return text


def _planned(request: Request, workspace: Workspace, name: str) -> tuple[types.WorkspaceEdit | None, str]:
    """The steps of `module_sync` over the editor's own text, and what to tell the user."""
    db, texts = request.db, request.texts
    require_readable_settings(workspace.root)
    workspace.service(Quoting).require_allowed()
    module = require_module(db, name)
    require_contract(db, module)
    path, before = module.contract_path, texts.text(module.contract_path)
    recorded = (each for each in Record(texts.root).load() if each.folder == module.folder)
    on_save = {each.item.name for each in recorded if not each.item.dependency and is_untouched(db, each)}
    draft = Draft(texts.root, module, before, on_save)
    for step in sync_steps(False):
        with workspace.fresh({**texts.unsaved, path: draft.text}):
            if own := declared(db, module.folder):
                step(db, own, draft)
    notes = left_undone(db, module)
    if not draft.changes:
        return None, " ".join(["nothing to sync.", *notes])
    edit = workspace_edit(request, Places(texts), Fix("", {path: differences(before, draft.text)}))
    if edit is None:
        raise UserError(f"{path} has changed on disk; reload it first")
    return edit, " ".join([f"{listed(draft.changes, _MOST_CHANGES_NAMED)}; save {path} to keep it.", *notes])
