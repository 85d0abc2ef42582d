"""`yanxi hook`: answers Claude Code's hook events, so that the agent learns of the errors its edits cause.

Only the JSON printed here reaches the model.
"""

import argparse
import json
import os
from collections import Counter
from pathlib import Path
from typing import Any

import msgspec

from yanxi.cli.command import command
from yanxi.model.errors import UserError, counted
from yanxi.model.findings import Diagnostic, worst_first
from yanxi.rules.verdict import all_diagnostics
from yanxi.server.session import Session
from yanxi.tools.checking.feedback import Conversation, ReportedErrors, conversation, worth_telling
from yanxi.tools.rendering import compact
from yanxi.tools.tool import Answer, Call
from yanxi.tools.write_lease import GRANTED, refusal
from yanxi.workspace.home.locations import find_root
from yanxi.workspace.writing.lease import Leases

EDIT_TOOLS = ("Edit", "MultiEdit", "NotebookEdit", "Write")
_BEFORE = ("SessionStart", "UserPromptSubmit", "PreToolUse")
_AFTER = ("PostToolUse", "PostToolUseFailure")

_Reply = dict[str, Any] | None


class _HookEvent(msgspec.Struct):
    hook_event_name: str
    session_id: str = ""
    cwd: str = ""
    tool_name: str = ""
    tool_input: dict[str, Any] = {}
    tool_response: Any = None
    stop_hook_active: bool = False

    @property
    def target(self) -> str:
        """The file or project that the tool works on."""
        named = (self.tool_input.get(key) for key in ("file_path", "notebook_path", "project_dir"))
        path = next((value for value in named if isinstance(value, str) and "\0" not in value), "")
        return os.path.join(self.cwd, os.path.expanduser(path))


@command(formats=(), repeatable=True)
def hook(session: Session, options: argparse.Namespace) -> int:
    """Claude Code's hook: the event on stdin, new errors to the agent. `yanxi setup claude` installs it."""
    try:
        event = msgspec.convert(json.loads(session.stdin.removeprefix("\ufeff")), _HookEvent)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise UserError(f"stdin must hold a Claude Code hook event as JSON: {error}") from None
    event.cwd = os.path.join(session.client.folder, event.cwd)
    if event.hook_event_name not in (*_BEFORE, *_AFTER, "Stop"):
        return 0
    with conversation(event.session_id) as record:
        if event.hook_event_name == "Stop":
            reply = _at_stop(session, event, record)
        else:
            reply = _around_tool(session, event, record)
    if reply:
        session.print(json.dumps(reply))
    return 0


def _around_tool(session: Session, event: _HookEvent, record: Conversation) -> _Reply:
    is_after = event.hook_event_name in _AFTER
    if is_after and "lease" in f"{event.tool_name} {event.tool_input.get('command')}":
        granted = GRANTED.findall(json.dumps(event.tool_response))
        record.leases = list(dict.fromkeys(record.leases + granted))
    root = find_root(event.target)
    if root is None:
        return None
    if lease := Leases(root).current():
        if lease.identifier in record.leases:
            Leases(root).keep_alive(record.leases)
        elif event.hook_event_name == "PreToolUse" and event.tool_name in EDIT_TOOLS:
            reason = f"Yanxi: {refusal(lease)}"
            return _hook_specific_reply(event, permissionDecision="deny", permissionDecisionReason=reason)
    call = Call(session.client, root)
    if event.hook_event_name == "PostToolUse" and event.tool_name in EDIT_TOOLS:
        _report_save(call, event.target)
    findings = _findings(call)
    # With no earlier event, nothing shows that an error is older than this edit, so all are reported.
    older = [] if is_after else findings
    account = record.accounts.setdefault(root, ReportedErrors(seen=older, heard=older, excused=older))
    account.observe(findings, is_caused_by_agent=is_after)
    if is_after and (unheard := account.take_unreported()):
        counts = Counter(finding.severity for finding in worst_first(unheard))
        news = " and ".join(counted(count, f"new {severity}") for severity, count in counts.items())
        heading = f"Yanxi: {news} in {root}:"
        return _hook_specific_reply(event, additionalContext=compact(call, Answer(heading, findings=unheard)))
    return None


def _at_stop(session: Session, event: _HookEvent, record: Conversation) -> _Reply:
    if event.stop_hook_active:
        return None
    for root, account in record.accounts.items():
        if account.caused and find_root(root) == root:
            call = Call(session.client, root)
            account.observe(_findings(call), is_caused_by_agent=False)
            if blocking := account.take_blocking():
                heading = (
                    f"Yanxi: your edits left {counted(len(blocking), 'error')} in {root}. "
                    "Fix what is listed, or tell the user why it stays:"
                )
                return {"decision": "block", "reason": compact(call, Answer(heading, findings=blocking))}
    return None


def _report_save(call: Call, location: str) -> None:
    """The watcher cannot always tell an agent's write from one by version control."""
    file = Path(os.path.realpath(location))
    root = call.workspace.root
    if file.is_relative_to(root):
        call.workspace.changes.creations.report(file.relative_to(root).as_posix(), "saved")


def _findings(call: Call) -> list[Diagnostic]:
    with call.fresh() as db:
        return worth_telling(all_diagnostics(db))


def _hook_specific_reply(event: _HookEvent, **output: str) -> _Reply:
    return {"hookSpecificOutput": {"hookEventName": event.hook_event_name, **output}}
