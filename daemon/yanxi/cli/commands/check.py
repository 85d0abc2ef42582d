import argparse

from yanxi.cli.command import call_of, command
from yanxi.cli.report import REPORT_FORMATS, REPORT_OPTIONS, report
from yanxi.graph.modules import modules, require_module
from yanxi.rules.findings import stage_of
from yanxi.server.session import Session
from yanxi.tools.checking import findings_of, require_modules

_RUNTIME_STAGE = 5


@command(*REPORT_OPTIONS, formats=REPORT_FORMATS, repeatable=True)
def check(session: Session, options: argparse.Namespace) -> int:
    """Check the project against its contracts. Runs none of its code and changes no file."""
    call = call_of(session)
    with call.fresh() as db:
        require_modules(db)
        chosen = [require_module(db, name) for name in options.modules]
        found = [each for each in findings_of(db, chosen) if stage_of(each) != _RUNTIME_STAGE]
        count = len(set(chosen)) or len(modules(db))
    return report(session, options, call.workspace.root, count, found)
