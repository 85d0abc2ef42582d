"""Renders a tool's answer as text for an agent or an editor, cut to a fixed length."""

import os

from yanxi.model.findings import worst_first
from yanxi.tools.tool import Answer, Call

LONGEST_ANSWER = 8000
_ROOM_FOR_NOTES = 200
_LONGEST_FINDING = 500


def compact(call: Call, answer: Answer) -> str:
    text = _worktree_line(call) + answer.text
    room = LONGEST_ANSWER - _ROOM_FOR_NOTES - (1500 if answer.findings else 0)
    if len(text) > room:
        kept = text[:room].rpartition("\n")[0] or text[:room]
        text = (
            f"{kept}\n… cut at {len(kept):,} of {len(text):,} characters; the `yanxi` command prints it all"
        )
    lines = [text]
    used = len(text)
    for shown, finding in enumerate(worst_first(answer.findings)):
        line = finding.as_line()[:_LONGEST_FINDING]
        used += len(line) + 1
        if used > LONGEST_ANSWER - _ROOM_FOR_NOTES:
            lines.append(
                f"… {shown} of {len(answer.findings):,}; ask `diagnostics` by `module` or `path` for more"
            )
            break
        lines.append(line)
    # A file name that is not UTF-8 holds surrogates, which JSON cannot carry.
    return "\n".join(filter(None, lines)).encode(errors="replace").decode()


def _worktree_line(call: Call) -> str:
    """Where a repository has several work trees, an answer names the one it speaks of."""
    if "workspace" not in vars(call):
        return ""
    folder = root = str(call.workspace.root)
    while not os.path.lexists(marker := os.path.join(folder, ".git")) and os.path.dirname(folder) != folder:
        folder = os.path.dirname(folder)
    several = os.path.isfile(marker) or os.path.isdir(os.path.join(marker, "worktrees"))
    return f"worktree: {root}\n" if several else ""
