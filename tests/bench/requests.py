"""Every tool and every editor request, as users call them."""

import itertools
import json

from tests.bench.bench import CHECKOUT, heading, row
from tests.bench.subjects import DJANGO, DJANGO_SHORT_IMPORT

SAVED, IN_A_FUNCTION, _ = DJANGO_SHORT_IMPORT

_ON_DJANGO = {
    "module_discover": {},
    "module_read": {"module": "db"},
    "module_report": {},
    "module_validate": {"module": "db", "run_tests": False},
    "module_check_imports": {"module": "db"},
    "module_sync": {"module": "db", "dry_run": True},
    "aiexplain_generate": {},
    "module_search": {"query": "hash a password"},
    "module_search_loose": {"query": "hash a password"},
    "diagnostics": {},
    "code_graph": {"symbol": "get_random_string", "relation": "impact"},
    "module_diagram": {"format": "svg"},
    "write_lease": {"action": "status"},
}


def run(bench):
    folder = DJANGO.adopted(bench)
    _editor(bench, folder)
    heading("Tools over MCP, warm", "Against")
    with bench.agent(folder) as agent:
        for tool, arguments in _ON_DJANGO.items():
            row(f"`{tool}` on Django", bench.repeat(lambda _, t=tool, a=arguments: agent.call(t, **a), 10))
        event = json.dumps(
            {"hook_event_name": "PostToolUse", "session_id": "bench", "cwd": str(folder), "tool_name": "Bash"}
        )
        bare = bench.repeat(lambda _: bench.run([bench.python, "-c", "pass"], folder), 20)
        row(
            "`yanxi hook` on Django, whole process",
            bench.repeat(lambda _: bench.command(folder, "hook", stdin=event), 20),
            bare,
            "bare Python:",
            within=3,
        )
    _sample(bench)


def _editor(bench, folder):
    heading("Editor requests on Django", "Against")
    text, contract = (folder / SAVED).read_text(), "django/utils/module.json"

    def at(path, needle):
        content = (folder / path).read_text()
        before = content[: content.index(needle) + 1]
        position = {"line": before.count("\n"), "character": len(before.rpartition("\n")[2])}
        return {"textDocument": editor.document(path), "position": position}

    numbers = itertools.count()

    def edit(text, turn, mended=False):
        return IN_A_FUNCTION(text, next(numbers), mended)

    def keystroke(turn):
        change = {"text": edit(text, turn, mended=turn % 2 == 1)}
        editor.notify(
            "textDocument/didChange",
            {
                "textDocument": {**editor.document(SAVED), "version": next(numbers)},
                "contentChanges": [change],
            },
        )
        editor.until_marked(SAVED, "contrib", turn % 2 == 0)

    with bench.editor(folder) as editor:
        editor.open(SAVED)
        editor.open(contract)
        # The two differ by less than a machine drifts, so they take turns.
        save, typed = [], []
        for _ in range(8):
            save += bench.saves(editor, SAVED, edit, "contrib", rounds=10)
            typed += bench.repeat(keystroke, 10)
        row("Keystroke → diagnostic", typed, save, "save:", within=1)
        editor.notify("textDocument/didClose", {"textDocument": editor.document(SAVED)})
        use, name = at(SAVED, "SuspiciousOperation"), at(contract, '"core"')
        whole = {"start": use["position"], "end": use["position"]}
        for method, parameters, limit in (
            ("hover", use, 1),
            ("completion", name, 1),
            ("definition", name, None),
            ("references", {**name, "context": {"includeDeclaration": False}}, None),
            ("codeLens", {"textDocument": editor.document("django/http/request.py")}, None),
            (
                "codeAction",
                {"textDocument": use["textDocument"], "range": whole, "context": {"diagnostics": []}},
                None,
            ),
        ):
            assert editor.request(f"textDocument/{method}", parameters) or not limit
            times = bench.repeat(lambda _, m=method, p=parameters: editor.request(f"textDocument/{m}", p))
            row(f"`{method}`", times, save if limit else None, "save:", within=limit)


def _sample(bench):
    folder = bench.scratch("sample", CHECKOUT / "daemon/yanxi/cli/sample")
    case = {"entry": "charge", "input": {"cents": 5}, "expected": {"receipt": "paid-5"}}
    (folder / "source/modules/payments/test_cases.json").write_text(json.dumps({"cases": [case] * 20}))
    bench.environment["PATH"] = f"{bench.folder / 'yanxi' / 'bin'}:{bench.environment['PATH']}"
    bare = bench.repeat(
        lambda _: bench.run([bench.python, "-B", "-c", "import source.modules.payments.payments"], folder), 20
    )
    with bench.agent(folder) as agent:
        assert "invalid" not in agent.call("module_validate", module="payments")
        times = bench.repeat(lambda _: agent.call("module_validate", module="payments"), 20)
        row("`module_validate`, 20 Python cases", times, bare, "bare import:", within=3)
        times = bench.repeat(lambda _: bench.command(folder, "validate", "payments"), 20)
        row("`yanxi validate`, the same from a shell, whole process", times, bare, "bare import:")
        perl = (CHECKOUT / "daemon/yanxi/languages/templated/perl.json").read_text("utf-8")
        for turn in range(12):
            (folder / f"legacy{turn}").mkdir()
            (folder / f"legacy{turn}" / "code.py").write_text("def run():\n    return 1\n")
        for tool, arguments in {
            "memory_init": lambda n: {},
            "memory_write": lambda n: {"kind": "lesson", "content": f"Lesson {n}"},
            "module_create": lambda n: {"name": f"made{n}"},
            "module_bootstrap": lambda n: {"name": f"booted{n}"},
            "module_wire": lambda n: {},
            "module_adopt": lambda n: {"dir": f"legacy{n}"},
            "module_adopt_commit": lambda n: {"module_name": f"legacy{n}", "source_dir": f"legacy{n}"},
            "module_deprecate": lambda n: {
                "module": f"made{n}",
                "new_status": "deprecated",
                "reason": "Unused.",
            },
            "save_lang_template": lambda n: {"language": "perl", "template_json": "{" + " " * n + perl[1:]},
            "review_packet": lambda n: {"goal": "Measure."},
        }.items():
            if tool == "review_packet":
                bench.commit_all(folder)
                (folder / "source/modules/stock/stock.py").write_text("def hold(request): ...\n")
            row(
                f"`{tool}` on the sample",
                bench.repeat(lambda n, t=tool, a=arguments: agent.call(t, **a(n)), 10),
            )
