"""`yanxi init`: adopts an existing repository, by writing the settings and contracts that fit its code."""

import argparse
import os
from contextlib import closing

from yanxi.cli.command import command, option, print_json, root_or_folder
from yanxi.model.errors import UserError
from yanxi.server.session import Session
from yanxi.tools.adoption import init_report
from yanxi.tools.adoption.init_plan import make_plan
from yanxi.workspace.workspaces import open_workspace


@command(
    option(
        "--modules",
        action="append",
        default=[],
        metavar="GLOB",
        help="make a module of each folder that matches, from the project's root; may be repeated",
    ),
    option("--detailed", action="store_true", help="also write entries, calls and `public`"),
    option("--dry-run", action="store_true", help="say what would be written, and write nothing"),
)
def init(session: Session, options: argparse.Namespace) -> int:
    """Find the modules of a repository, and write contracts that match its code."""
    root = root_or_folder(session)
    homes = (session.client.environment.get(name) for name in ("HOME", "USERPROFILE"))
    if root == os.path.dirname(root) or root in map(os.path.realpath, filter(None, homes)):
        raise UserError(f"{root} is no repository: run `yanxi init` in one, or name it with -C DIR")
    with closing(open_workspace(root, live=False)) as workspace:
        if session.client.progress:
            workspace.progress_listeners.append(session.client.progress)
        plan = make_plan(workspace, options.modules, options.detailed)
    written = list(plan.transaction.changed) if options.dry_run else plan.transaction.commit()
    if options.format == "json":
        print_json(session, init_report.as_json(plan, written, options.dry_run))
    else:
        session.print(init_report.as_text(plan, written, options.dry_run))
    return 0
