"""Yanxi beside tach, import-linter, ty and codegraph, each on its own copy of some real code."""

import json
import shutil
import time

import psutil

from tests.bench import definition_changes
from tests.bench.bench import heading, inserting, megabytes, row, timed
from tests.bench.definition_changes import Change, Changes
from tests.bench.rpc import Lsp, Mcp
from tests.bench.subjects import DJANGO, DJANGO_LONG_IMPORT, DJANGO_SHORT_IMPORT

AT_THE_TOP = inserting("import json", "import django.contrib.auth as a{}", "a{} = 1")
_FUNCTION, _FUNCTION_USER = "select_related_descend", "django/db/models/sql/compiler.py"
DJANGO_CHANGES = Changes(
    "django/db/models/query_utils.py",
    Change(f"def {_FUNCTION}(", "def renamed{}(", _FUNCTION_USER, _FUNCTION),
    Change("def check(self,", "def renamed{}(self,", "django/db/models/constraints.py", "`check`"),
    Change(f"def {_FUNCTION}(", f"def {_FUNCTION}(added{{}}, ", _FUNCTION_USER, _FUNCTION),
)


def run(bench, subject):
    """tach, import-linter and ty read only Python."""
    origin = subject.origin(bench.folder)
    if not origin or not origin.exists():
        print(f"\n{subject.name} is not installed, and was not measured.")
        return
    ours = subject.adopted(bench)
    files = sum(1 for _ in ours.rglob(f"*.{subject.short.path.rpartition('.')[2]}"))
    heading(f"{subject.name}, {files:,} files", "Against")
    cold = [bench.first_check(ours) for _ in range(subject.cold_rounds)]
    restarts = [bench.restart(ours) for _ in range(3)]
    row(
        "Restart with the store → first answer", restarts, cold, "first index:", within=subject.restart_target
    )
    if subject is DJANGO:
        _saves(bench, ours)
        _long_saves(bench, ours, "import added in a function", DJANGO_SHORT_IMPORT, DJANGO_LONG_IMPORT)
        _checks(bench, ours)
    else:
        row(
            "Whole-project check, warm",
            bench.repeat(lambda _: bench.command(ours, "check", allowed=(0, 1)), 20),
        )
    _long_saves(bench, ours, "edit in a function", subject.short, subject.long)
    if bench.with_codegraph:
        _agents(bench, subject, ours, cold)
    else:
        _memory_alone(bench, subject, ours)
    if subject is DJANGO:
        definition_changes.measure(bench, ours, DJANGO_CHANGES)
        _checks_without_a_daemon(bench)


def _long_saves(bench, ours, place, in_short_file, in_long_file):
    with bench.editor(ours) as editor:
        short, long = (bench.saves(editor, *saved) for saved in (in_short_file, in_long_file))
    lines = [(ours / saved.path).read_text().count("\n") for saved in (in_short_file, in_long_file)]
    row(
        f"Save → diagnostic, {lines[1]:,} lines, {place}",
        long,
        short,
        f"{lines[0]} lines:",
        within=2,
    )


def _saves(bench, ours):
    theirs, saved = DJANGO.copy(bench, "tach"), DJANGO.short.path
    contracts = [json.loads(path.read_text()) for path in ours.glob("django/*/module.json")]
    tables = (
        f'[[modules]]\npath = "django.{each["name"]}"\n'
        f"depends_on = {json.dumps([f'django.{d}' for d in each['dependencies']])}\n"
        for each in contracts
    )
    (theirs / "tach.toml").write_text('source_roots = ["."]\nroot_module = "ignore"\n' + "".join(tables))
    lines = (ours / saved).read_text().count("\n")
    for place, edit in (
        ("import added at the top", AT_THE_TOP),
        ("import added in a function", DJANGO_SHORT_IMPORT.edit),
    ):
        times = []
        for editor in (
            lambda: bench.editor(ours),
            lambda: Lsp([str(bench.bin / "tach"), "server"], theirs, bench.environment),
        ):
            with editor() as attached:
                attached.open(saved)
                times.append(bench.saves(attached, saved, edit, "contrib"))
        row(f"Save → diagnostic, {lines} lines, {place}", *times, "tach", faster=20)


def _import_linter_copy(bench):
    theirs = DJANGO.copy(bench, "import-linter")
    rule = (
        "type = forbidden\nsource_modules = django.utils\nforbidden_modules = django.contrib\n"
        "allow_indirect_imports = True"
    )
    (theirs / ".importlinter").write_text(
        f"[importlinter]\nroot_package = django\n[importlinter:contract:1]\nname = utils\n{rule}\n"
    )
    return theirs


def _checks(bench, ours):
    theirs = _import_linter_copy(bench)
    mine = bench.repeat(lambda _: bench.command(ours, "check"), 20)
    peer = bench.repeat(lambda _: bench.run([str(bench.bin / "lint-imports")], theirs), 20)
    row("Whole-project check, warm", mine, peer, "import-linter", faster=5)


def _checks_without_a_daemon(bench):
    ours, theirs = DJANGO.adopted(bench), _import_linter_copy(bench)

    def cold_check():
        bench.reset()
        return timed(lambda: bench.command(ours, "check", "--no-daemon"))

    def after_an_edit(folder, command):
        file = folder / DJANGO.short.path
        text = file.read_text()

        def edit_and_check(turn):
            file.write_text(DJANGO.short.edit(text, turn, mended=True))
            bench.run(command, folder)

        return bench.repeat(edit_and_check, 4)

    mine = [cold_check() for _ in range(DJANGO.cold_rounds)]
    ty = [str(bench.bin / "ty"), "check", "--python", str(bench.bin.parent), "--output-format", "concise"]
    peer = [timed(lambda: bench.run(ty, theirs, allowed=(1,))) for _ in mine]
    row("Check with no daemon and no store", mine, peer, "ty", within=1)
    mine = after_an_edit(ours, [*bench.yanxi, "check", "--no-daemon"])
    peer = after_an_edit(theirs, [str(bench.bin / "lint-imports")])
    row("The same with the store, one file changed", mine, peer, "import-linter", within=1)


def _memory_alone(bench, subject, ours):
    with bench.editor(ours), bench.agent(ours) as agent:
        agent.call("module_search", query=subject.words[0])
        agent.call("module_read", module=subject.module)
        agent.call("code_graph", symbol=subject.symbol, relation="callers")
        daemon = bench.daemon()
        size = megabytes(daemon, *daemon.children(recursive=True))
        row("Daemon memory, with search and the code graph", size, unit="MB")


def _agents(bench, subject, ours, cold):
    theirs = subject.copy(bench, "codegraph")

    def index():
        shutil.rmtree(theirs / ".codegraph", ignore_errors=True)
        return timed(lambda: bench.run([*bench.codegraph, "init", "--yes"], theirs))

    def attach_peer():
        return Mcp([*bench.codegraph, "serve", "--mcp"], theirs, bench.environment)

    def attaching(attach):
        times = []
        for _ in range(10):
            start = time.perf_counter()
            with attach():
                times.append((time.perf_counter() - start) * 1000)
        return times

    row("First index, no daemon and no store", cold, [index() for _ in cold], "codegraph", faster=2)
    with bench.editor(ours), bench.agent(ours) as agent, attach_peer() as peer:
        for name, question in ((agent, "module_search"), (peer, "codegraph_search")):
            name.call(question, query=subject.words[0])
        row(
            "Agent attaches, warm",
            attaching(lambda: bench.agent(ours)),
            attaching(attach_peer),
            "codegraph",
            faster=5,
        )
        mine = _fresh_answers(bench, subject, ours, lambda name: agent.call("code_graph", symbol=name), 20)
        other = _fresh_answers(
            bench,
            subject,
            theirs,
            lambda name: peer.call("codegraph_search", query=name),
            subject.codegraph_save_rounds,
        )
        row("Save → fresh MCP answer", mine, other, "codegraph", faster=25)
        words = subject.words
        rounds = len(words) * 5
        mine = bench.repeat(lambda turn: agent.call("module_search", query=words[turn % len(words)]), rounds)
        other = bench.repeat(
            lambda turn: peer.call("codegraph_search", query=words[turn % len(words)]), rounds
        )
        row("Search, warm", mine, other, "codegraph", faster=2)
        callers = bench.repeat(lambda _: peer.call("codegraph_callers", symbol=subject.symbol))
        for work, tool, arguments in (
            ("Map", "module_discover", {}),
            ("Card", "module_read", {"module": subject.module}),
            ("Callers", "code_graph", {"symbol": subject.symbol, "relation": "callers"}),
        ):
            mine = bench.repeat(lambda _, tool=tool, arguments=arguments: agent.call(tool, **arguments))
            row(f"{work}, warm", mine, callers, "codegraph callers", within=1.5)
        daemon = bench.daemon()
        peer_daemon = psutil.Process(json.loads((theirs / ".codegraph" / "daemon.pid").read_text())["pid"])
        sizes = (megabytes(each, *each.children(recursive=True)) for each in (daemon, peer_daemon))
        row(
            "Daemon memory, after all of the above",
            *sizes,
            "codegraph",
            within=subject.memory_target,
            unit="MB",
        )
    psutil.wait_procs([peer_daemon], timeout=10)


def _fresh_answers(bench, subject, folder, ask, rounds):
    """From the start of a write that adds a function, to an answer that knows its place."""
    saved = subject.short.path
    sound = (folder / saved).read_text()

    def save_and_ask(turn):
        (folder / saved).write_text(f"{sound}\n\n{subject.addition.format(f'zebra{turn}x')}\n")
        deadline = time.monotonic() + 60
        while not (saved in (answer := ask(f"zebra{turn}x")) and f"zebra{turn}x" in answer):
            assert time.monotonic() < deadline, answer
            time.sleep(0.005)

    try:
        return bench.repeat(save_and_ask, rounds, pause=0.3)
    finally:
        (folder / saved).write_text(sound)
