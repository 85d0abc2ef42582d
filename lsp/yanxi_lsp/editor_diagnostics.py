"""Converts findings to LSP diagnostics, each with a link to its rule's manual page."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from lsprotocol import types

from yanxi.model.findings import SEVERITIES, Diagnostic, tally, worst_first
from yanxi.model.positions import START_OF_FILE
from yanxi.rules.all_rules import rules
from yanxi.rules.rule import STAGES
from yanxi.workspace.home.locations import home, private_folder
from yanxi.workspace.home.state_files import replace_file
from yanxi_lsp.texts import Places

MOST_IN_A_FILE = 100
SOURCE = "yanxi"
_TAGS = {
    "dependency-deprecated": [types.DiagnosticTag.Deprecated],
    "dependency-unused": [types.DiagnosticTag.Unnecessary],
    "call-stale": [types.DiagnosticTag.Unnecessary],
    "ignore-unused": [types.DiagnosticTag.Unnecessary],
}


def for_file(findings: Sequence[Diagnostic], places: Places) -> list[types.Diagnostic]:
    """The worst of one file's findings, and a note that counts the others."""
    if len(findings) <= MOST_IN_A_FILE:
        return [converted(finding, places) for finding in findings]
    ranked = worst_first(findings)
    note = types.Diagnostic(
        places.range(findings[0].path, START_OF_FILE),
        f"not shown in this file: {tally(ranked[MOST_IN_A_FILE:])}; `yanxi check` lists them all",
        types.DiagnosticSeverity.Information,
        source=SOURCE,
    )
    return [*(converted(finding, places) for finding in ranked[:MOST_IN_A_FILE]), note]


def converted(finding: Diagnostic, places: Places) -> types.Diagnostic:
    return types.Diagnostic(
        range=places.range(finding.path, finding.span),
        message=finding.message,
        severity=severity_of(finding),
        code=finding.code,
        code_description=_rule_page(home(), finding.code),
        source=SOURCE,
        tags=_TAGS.get(finding.code),
        related_information=[
            types.DiagnosticRelatedInformation(places.location(place.path, place.span), place.note)
            for place in finding.related
        ]
        or None,
    )


def severity_of(finding: Diagnostic) -> types.DiagnosticSeverity:
    return types.DiagnosticSeverity(SEVERITIES.index(finding.severity) + 1)


@cache
def _rule_page(yanxi_home: str, code: str) -> types.CodeDescription | None:
    """The rule's manual as a file, written at its first finding, so that no link needs a network."""
    rule = rules()[code]
    stage = f"Stage {rule.stage} ({STAGES[rule.stage]})" if rule.stage else "Any stage"
    text = (
        f"# {code}\n\n{stage}; by default: {rule.severity}.\n\n{rule.manual}\n\n"
        f'To turn it off, set `"rules": {{"{code}": "off"}}` in `.yanxi/project.json`.\n'
    )
    try:
        page = Path(private_folder("rules"), f"{code}.md")
        replace_file(page, text.encode())
    except OSError:
        # A full disk must cost the link, not the finding.
        return None
    return types.CodeDescription(page.as_uri())
