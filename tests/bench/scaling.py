"""Yanxi against itself: other sizes, other languages, and other things going on."""

import shutil
import subprocess
import time
from pathlib import Path

from tests.bench.bench import at_both_ends, heading, inserting, megabytes, row, timed
from tests.bench.generated import source, write_project

IN_A_FUNCTION = {
    "python": inserting("    total = base", "    base.gone{}()", "    total += {}"),
    "go": inserting("\ttotal := base", "\tbase.Hgone{}()", "\ttotal += {}"),
    "typescript": inserting("  let total = base", "  base.gone{}();", "  total += {};"),
}
AT_THE_TOP = inserting("import base", "base.gone{}()", "a{} = 1")


def run(bench):
    def saves(edit=None, language="python", **size):
        folder = bench.scratch("generated")
        path = write_project(folder, language=language, **size)
        bench.first_check(folder)
        with bench.editor(folder) as editor:
            return bench.saves(editor, path, edit or IN_A_FUNCTION[language], "gone")

    heading("Generated projects", "Against")
    small = saves(modules=50)
    row("Save, 1,000 modules", saves(modules=1000), small, "50 modules:", within=1.5)
    row(
        "Save, 3,000 lines, edit in a function",
        saves(modules=50, saved_lines=3000),
        small,
        "500 lines:",
        within=2,
    )
    row(
        "Save, 3,000 lines, edit at the top",
        saves(AT_THE_TOP, saved_lines=3000),
        saves(AT_THE_TOP),
        "500 lines:",
        within=2,
    )
    whole = at_both_ends(AT_THE_TOP)
    row(
        "Save, 3,000 lines, edits at both ends",
        saves(whole, saved_lines=3000),
        saves(whole),
        "500 lines:",
        within=2,
    )
    python = saves()
    for language, name in (("go", "Go"), ("typescript", "TypeScript")):
        row(f"Save, {name}, 500 lines", saves(language=language), python, "Python:", within=1.5)
    _growth(bench)
    _busy(bench)


def run_real(bench):
    heading("Large real code bases", "Size")
    goroot = shutil.which("go") and Path(subprocess.check_output(["go", "env", "GOROOT"], text=True).strip())
    for name, origin, suffix in (
        ("Go's own source", goroot and goroot / "src", "go"),
        ("effect 3.10", bench.folder / "node/node_modules/effect/src", "ts"),
    ):
        if not origin or not origin.exists():
            print(f"| {name} | not installed | | | |")
            continue
        folder = bench.scratch("real", origin, "src")
        bench.command(folder, "init", allowed=(0, 1))
        row(
            f"{name} ({len(list(folder.rglob(f'*.{suffix}'))):,} files): first check",
            [bench.first_check(folder)],
        )
        row(
            f"{name}: warm check",
            bench.repeat(lambda _, at=folder: bench.command(at, "check", allowed=(0, 1)), 10),
        )
        row(f"{name}: daemon memory", megabytes(bench.daemon()), unit="MB")


def _growth(bench):
    times, sizes = [], []
    for modules in (100, 1000):
        folder = bench.scratch(f"files-{modules}")
        write_project(folder, modules, files_each=10)
        times.append([bench.first_check(folder)])
        sizes.append(megabytes(bench.daemon()))
    row("First check, 10,000 files", times[1], times[0], "1,000 files:", within=10)
    row("Memory, 10,000 files", sizes[1], sizes[0], "1,000 files:", within=10, unit="MB")


def _busy(bench):
    folder, large = bench.scratch("generated"), bench.folder / "projects" / "files-1000"
    path = write_project(folder, 102, files_each=10)
    bench.first_check(folder)
    with bench.editor(folder) as editor:
        quiet = bench.saves(editor, path, IN_A_FUNCTION["python"], "gone")
        time.sleep(6)
        daemon = bench.daemon()
        time.sleep(1)
        before = sum(daemon.cpu_times()[:2])
        time.sleep(10)
        row("CPU time in 10 idle seconds, editor attached", [(sum(daemon.cpu_times()[:2]) - before) * 1000])
        command = [*bench.yanxi, "check"]
        with subprocess.Popen(
            command, cwd=large, env=bench.environment, stdout=subprocess.DEVNULL
        ) as indexing:
            busy = []
            while indexing.poll() is None:
                busy += bench.saves(editor, path, IN_A_FUNCTION["python"], "gone", rounds=10)
        row("Save while 10,000 files are indexed in another project", busy, quiet, "quiet:")
    _branch_switch(bench, folder)


def _branch_switch(bench, folder):
    def git(*arguments):
        bench.run(
            ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", *arguments], folder
        )

    git("init", "-q", "-b", "one")
    git("add", "-A")
    git("commit", "-qm", "One")
    git("checkout", "-qb", "two")
    for file in folder.glob("source/modules/m*/*.py"):
        file.write_text(file.read_text() + source("python", 9).replace("step_0", "extra"))
    git("commit", "-qam", "Two")
    with bench.agent(folder) as agent:
        agent.call("diagnostics")

        def switch(branch):
            git("checkout", "-q", branch)
            agent.call("diagnostics")

        row(
            "Branch switch of 1,000 files → fresh answer, git included",
            [timed(lambda b=b: switch(b)) for b in ("one", "two") * 3],
        )
