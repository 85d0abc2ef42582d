"""Handlers that hang, die, flood or take too much."""

import os
import subprocess
import threading

import pytest

from tests.support.handlers import add_module, by_case, failures, has_ended, pid_in, written_only
from tests.support.processes import YANXI, require_program, wait_for
from yanxi.model.errors import UserError

FINE = "\ndef fine(input): return {'n': len(input.get('text', ''))}\n"


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("while True: pass", "did not finish within 2 s"),
        ("os._exit(3)", "exited with status 3"),
        ("os.abort()", "crashed" if os.name != "nt" else "exited"),
        ("while True: print('x' * 9999)", "wrote more than 8 MB"),
        ("return {'text': 'x' * 9_000_000}", "wrote more than 8 MB"),
        ("return iter(dict, None)", "more than 100,000 items"),
    ],
)
def test_a_runaway_fails_its_own_case_and_leaves_no_process(project, monkeypatch, tmp_path, body, complaint):
    monkeypatch.setenv("YANXI_TEST_TIMEOUT", "2" if "finish" in complaint else "60")
    source = f"""
import os, subprocess, sys
def bad(input):
    stray = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], start_new_session=True)
    open({str(tmp_path / "pid")!r}, "w").write(str(stray.pid))
    {body}
"""
    large = {"entry": "fine", "input": {"text": "é" * 200_000}, "expected": {"n": 200_000}}
    add_module(project, source + FINE, ["bad", "fine"], [{"entry": "bad", "expect_error": True}, large])

    answer = project.call("module_validate", module="calc")

    assert "1 case passed, 1 failed" in answer
    assert complaint in answer
    wait_for(lambda: has_ended(pid_in(tmp_path / "pid")))


def test_a_handler_that_reads_standard_input_gets_nothing(project):
    source = "import sys\ndef read(input): return {'text': sys.stdin.read()}"
    add_module(project, source, ["read"], [{"expected": {"text": ""}}] * 2, **written_only())
    assert failures(project) == []


def test_a_run_stops_after_three_hangs_and_says_so(project, monkeypatch):
    monkeypatch.setenv("YANXI_TEST_TIMEOUT", "0.05")
    add_module(project, "import time\ndef hang(input): time.sleep(99)", ["hang"], [{}] * 5, **written_only())
    assert "2 cases not run: 3 calls timed out" in project.call("module_validate", module="calc")

    monkeypatch.setenv("YANXI_TEST_TIMEOUT", "soon")
    with pytest.raises(UserError, match="must be a number"):
        project.call("module_validate", module="calc")


def test_the_project_answers_while_a_handler_hangs_and_closing_ends_it(project, monkeypatch, tmp_path):
    monkeypatch.setenv("YANXI_TEST_TIMEOUT", "200")
    source = (
        f"import os\ndef hang(input):\n    open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))\n"
    )
    add_module(project, source + "    while True: pass", ["hang"], [{}])

    def validate():
        with pytest.raises(UserError, match="cancelled"):
            project.call("module_validate", module="calc")

    waiting = threading.Thread(target=validate)
    waiting.start()
    pid = wait_for(lambda: pid_in(tmp_path / "pid"))
    assert "calc" in project.call("module_discover")
    assert not has_ended(pid)
    project.close()
    waiting.join()
    assert has_ended(pid)


def test_latency_is_that_of_the_call(project):
    source = "import time\ntime.sleep(0.7)\ndef slow(input): time.sleep(0.7)" + FINE
    cases = [{"entry": "fine"}, {"entry": "slow"}]
    add_module(project, source, ["fine", "slow"], cases, **written_only(max_latency_ms=600))
    assert {n: each.code for n, each in by_case(failures(project)).items()} == {2: "latency-exceeded"}


GREEDY = {
    "python": "HELD = b'x' * 50_000_000\ndef greedy(input): return {'n': len(b'x' * 50_000_000)}" + FINE,
    "javascript": """
        exports.held = Buffer.alloc(50e6, 1);
        exports.greedy = (input) => ({ n: Buffer.alloc(50e6, 1).length });
        exports.fine = (input) => ({});
    """,
    "go": """
        package calc
        var held, taken = make([]byte, 50e6), []byte{}
        func Greedy(map[string]any) map[string]any { taken = make([]byte, 50e6); return nil }
        func Fine(map[string]any) map[string]any { return map[string]any{"n": len(held)} }
    """,
}


@pytest.mark.parametrize(
    ("language", "latency"), [("python", None), ("python", 60_000), ("javascript", None), ("go", None)]
)
def test_memory_is_that_of_the_call(project, language, latency):
    require_program({"python": "python3", "javascript": "node"}.get(language, language))
    if latency and not os.path.exists("/proc/self/clear_refs"):
        pytest.skip("only Linux shows a peak that falls between two samples")
    cases = [{"entry": entry} for entry in ("fine", "greedy", "fine")]
    keys = written_only(max_memory_mb=20, max_latency_ms=latency)
    add_module(project, GREEDY[language], ["fine", "greedy"], cases, language=language, **keys)
    assert {n: each.code for n, each in by_case(failures(project)).items()} == {2: "memory-exceeded"}


def test_a_hung_handler_ends_when_yanxi_is_killed(project, monkeypatch, tmp_path):
    monkeypatch.setenv("YANXI_TEST_TIMEOUT", "200")
    source = f"""
        import os, time
        def hang(input):
            open({str(tmp_path / "pid")!r}, "w").write(str(os.getpid()))
            time.sleep(150)
    """
    add_module(project, source, ["hang"], [{}])
    # A killed Yanxi cannot clear its scratch folder away.
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with subprocess.Popen([*YANXI, "validate", "--no-daemon"], cwd=project.root) as running:
        try:
            pid = wait_for(lambda: pid_in(tmp_path / "pid"))
        finally:
            running.kill()
    wait_for(lambda: has_ended(pid))
