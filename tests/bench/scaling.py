"""Yanxi against itself: other sizes, other languages, and other things going on."""

import subprocess
import time

from tests.bench import definition_changes
from tests.bench.bench import heading, inserting, megabytes, row, timed
from tests.bench.definition_changes import Change, Changes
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

_DEFINITIONS = """def price(order):
    return 1


class Cart:
    def total(self, order):
        return 1
"""
_USES = """from source.modules.base import pricing


def pay(cart: pricing.Cart, order):
    return pricing.price(order) + cart.total(order)
"""
_USER = "source/modules/work/paying.py"
GENERATED_CHANGES = Changes(
    "source/modules/base/pricing.py",
    Change("def price(", "def renamed{}(", _USER, "price"),
    Change("def total(", "def renamed{}(", _USER, "total"),
    Change("def price(", "def price(added{}, ", _USER, "price"),
)


def run_saves(bench):
    def saves(edit=None, language="python", word="gone", **size):
        folder = bench.scratch("generated")
        path = write_project(folder, language=language, **size)
        bench.reset()
        # This fails on an error, which every save would have to report again.
        bench.command(folder, "check")
        with bench.editor(folder) as editor:
            return bench.saves(editor, path, edit or IN_A_FUNCTION[language], word)

    heading("Saves in generated projects", "Against")
    row("Save, 1,000 modules", saves(modules=1000), saves(modules=50), "50 modules:", within=1.5)
    for work, measure in {
        "edit in a function": lambda lines: saves(modules=50, saved_lines=lines),
        "the file's first": lambda lines: _first_saves(bench, lines),
    }.items():
        row(f"Save, 3,000 lines, {work}", measure(3000), measure(500), "500 lines:", within=2)
    # These have the whole file parsed, and so have no target.
    for work, measure in {
        "edit at the top": lambda lines: saves(AT_THE_TOP["python"], saved_lines=lines),
        "Go, edit at the top": lambda lines: saves(AT_THE_TOP["go"], "go", saved_lines=lines),
        "TypeScript, edit at the top": lambda lines: saves(
            AT_THE_TOP["typescript"], "typescript", saved_lines=lines
        ),
        # Every other save mends the error, and is left out.
        "with a syntax error": lambda lines: saves(WITH_A_SYNTAX_ERROR, word="syntax", saved_lines=lines)[
            ::2
        ],
    }.items():
        row(f"Save, 3,000 lines, {work}", measure(3000), measure(500), "500 lines:")
    python = saves()
    for language, name in (("go", "Go"), ("typescript", "TypeScript")):
        row(f"Save, {name}, 500 lines", saves(language=language), python, "Python:", within=1.5)
    folder = bench.scratch("generated")
    write_project(folder, modules=50)
    (folder / GENERATED_CHANGES.path).write_text(_DEFINITIONS)
    (folder / _USER).write_text(_USES)
    bench.reset()
    definition_changes.measure(bench, folder, GENERATED_CHANGES)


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


def run_growth(bench):
    heading("Large generated projects", "Against")
    times, sizes = [], []
    for modules in (100, 1000):
        folder = bench.scratch(f"files-{modules}")
        write_project(folder, modules, files_each=10)
        times.append([bench.first_check(folder)])
        sizes.append(megabytes(bench.daemon()))
    row("First check, 10,000 files", times[1], times[0], "1,000 files:", within=10)
    row("Memory, 10,000 files", sizes[1], sizes[0], "1,000 files:", within=10, unit="MB")
    _busy(bench)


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
    bench.commit_all(folder)
    bench.git(folder, "checkout", "-qb", "other")
    for file in folder.glob("source/modules/m*/*.py"):
        file.write_text(file.read_text() + source("python", 9).replace("step_0", "extra"))
    bench.git(folder, "commit", "-qam", "Other")
    with bench.agent(folder) as agent:
        agent.call("diagnostics")

        def switch(branch):
            bench.git(folder, "checkout", "-q", branch)
            agent.call("diagnostics")

        row(
            "Branch switch of 1,000 files → fresh answer, git included",
            [timed(lambda b=b: switch(b)) for b in ("main", "other") * 3],
        )
