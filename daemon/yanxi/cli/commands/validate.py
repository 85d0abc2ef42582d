import argparse

from yanxi.cli.check_report import REPORT_FORMATS, REPORT_OPTIONS, printable, report
from yanxi.cli.command import call_of, command
from yanxi.server.session import Session
from yanxi.tools.checking import validating


@command(*REPORT_OPTIONS, formats=REPORT_FORMATS)
def validate(session: Session, options: argparse.Namespace) -> int:
    """Check the project through all six stages. This runs its handlers."""
    call = call_of(session)
    done = validating.validate(
        call,
        options.modules,
        hung_up=session.hung_up,
        on_start=lambda module: session.progress(f"testing {printable(module.name)}"),
    )
    notes = [f"tests: {validating.tests_in_brief(done.outcomes)}", *validating.omissions(done.outcomes)]
    notes = [printable(note) for note in (*notes, done.baseline)]
    return report(session, options, call.workspace.root, len(done.modules), done.findings, notes)
