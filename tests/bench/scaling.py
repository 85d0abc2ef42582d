"""Yanxi against itself: other sizes, other languages, and other things going on."""

import subprocess
import time

from tests.bench.bench import at_both_ends, heading, inserting, megabytes, row, timed
from tests.bench.generated import source, write_project

IN_A_FUNCTION = {
    "python": inserting("    total = base", "    base.gone{}()", "    total += {}"),
    "go": inserting("\ttotal := base", "\tbase.Hgone{}()", "\ttotal += {}"),
    "typescript": inserting("  let total = base", "  base.gone{}();", "  total += {};"),
}
AT_THE_TOP = {
    "python": inserting("import base", "base.gone{}()", "a{} = 1"),
    "go": inserting("type Order", "var _ = base.Hgone{}()", "const a{} = 1"),
    "typescript": inserting("import type", "base.gone{}();", "void {};"),
}
WITH_A_SYNTAX_ERROR = inserting("    total = base", "    total = {} +", "    total += {}")


def run(bench):
    def saves(edit=None, language="python", word="gone", **size):
        folder = bench.scratch("generated")
        path = write_project(folder, language=language, **size)
        bench.first_check(folder)
        with bench.editor(folder) as editor:
            return bench.saves(editor, path, edit or IN_A_FUNCTION[language], word)

    heading("Generated projects", "Against")
    row("Save, 1,000 modules", saves(modules=1000), saves(modules=50), "50 modules:", within=1.5)
    for work, measure in {
        "edit in a function": lambda lines: saves(modules=50, saved_lines=lines),
        "the file's first": lambda lines: _first_saves(bench, lines),
        "edit at the top": lambda lines: saves(AT_THE_TOP["python"], saved_lines=lines),
        "Go, edit at the top": lambda lines: saves(AT_THE_TOP["go"], "go", saved_lines=lines),
        "TypeScript, edit at the top": lambda lines: saves(
            AT_THE_TOP["typescript"], "typescript", saved_lines=lines
        ),
        "edits at both ends": lambda lines: saves(at_both_ends(AT_THE_TOP["python"]), saved_lines=lines),
        # Every other save mends the error, and is left out.
        "with a syntax error": lambda lines: saves(WITH_A_SYNTAX_ERROR, word="syntax", saved_lines=lines)[
            ::2
        ],
    }.items():
        row(f"Save, 3,000 lines, {work}", measure(3000), measure(500), "500 lines:", within=2)
    python = saves()
    for language, name in (("go", "Go"), ("typescript", "TypeScript")):
        row(f"Save, {name}, 500 lines", saves(language=language), python, "Python:", within=1.5)
    _growth(bench)
    _busy(bench)


def _first_saves(bench, saved_lines):
    """Each round saves a file that has not been edited since the daemon started."""
    folder, rounds = bench.scratch("generated"), 20
    text = (folder / write_project(folder, saved_lines=saved_lines)).read_text()
    paths = [f"source/modules/work/copy{turn}.py" for turn in range(rounds + 2)]
    for path in paths:
        (folder / path).write_text(f"# {path}\n{text}")
    bench.first_check(folder)

    def save(turn):
        path = paths[turn]
        (folder / path).write_text(IN_A_FUNCTION["python"](f"# {path}\n{text}", turn))
        editor.notify("textDocument/didSave", {"textDocument": editor.document(path)})
        editor.until_marked(path, "gone")

    with bench.editor(folder) as editor:
        return bench.repeat(save, rounds)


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
