"""A fix in the editor's terms."""

import os

from lsprotocol import types

from yanxi_lsp.fixes.fix import Fix
from yanxi_lsp.requests import Request
from yanxi_lsp.texts import Places, plain


def workspace_edit(request: Request, places: Places, fix: Fix) -> types.WorkspaceEdit | None:
    """None where the editor could not apply it, or would apply it to other text than it was made for."""
    texts, support = request.texts, "workspace.workspace_edit"
    can_create = "create" in (request.supports(f"{support}.resource_operations") or ())
    steps: list[types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile] = []
    by_uri: dict[str, list[types.TextEdit]] = {}
    for path, changes in fix.changes.items():
        uri, current = texts.uri(path), texts.in_editor(path)
        is_new = not os.path.lexists(texts.root / path)
        if not changes or plain(current) != texts.text(path) or (is_new and not can_create):
            return None
        by_uri[uri] = [_text_edit(current, places.range(path, span), new) for span, new in changes]
        version = texts.buffers[path].version if path in texts.buffers else None
        steps += [types.CreateFile(uri=uri)] if is_new else []
        document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)
        steps.append(types.TextDocumentEdit(document, by_uri[uri]))
    if can_create or request.supports(f"{support}.document_changes"):
        return types.WorkspaceEdit(document_changes=steps)
    return types.WorkspaceEdit(changes=dict(by_uri))


def _text_edit(current: str, replaced: types.Range, new: str) -> types.TextEdit:
    line_end = "\r\n" if "\r\n" in current else "\n"
    if not current:
        # Neovim's empty buffer holds one line, which would stay behind. Other editors clamp the range.
        replaced = types.Range(types.Position(0, 0), types.Position(1, 0))
    return types.TextEdit(replaced, new.replace("\n", line_end))
