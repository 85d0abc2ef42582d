"""`yanxi rule`: lists the rules, or prints the manual page of one."""

import argparse

from yanxi.cli.command import command, option, print_json
from yanxi.rules.all_rules import require_rule, rules
from yanxi.rules.rule import STAGES
from yanxi.server.session import Session


@command(option("code", nargs="?", metavar="CODE", help="without one, all are listed"), repeatable=True)
def rule(session: Session, options: argparse.Namespace) -> int:
    """Explain a rule."""
    chosen = [require_rule(options.code)] if options.code else list(rules().values())
    if options.format == "json":
        records = [
            {"code": listed.code, "stage": listed.stage, "severity": listed.severity, "manual": listed.manual}
            for listed in chosen
        ]
        print_json(session, records[0] if options.code else records)
    elif options.code:
        stage = f"stage {chosen[0].stage}, {STAGES[chosen[0].stage]}" if chosen[0].stage else "any stage"
        session.print(f"{chosen[0].code} ({chosen[0].severity}; {stage})\n\n{chosen[0].manual}")
    else:
        session.print(
            "\n".join(f"{listed.code:<25} {listed.severity:<8} {listed.summary}" for listed in chosen)
        )
    return 0
