import contextlib
import os
import sys
from pathlib import Path

import psutil
import pytest

import yanxi
from tests.support import child_functions
from yanxi.workspace.home.child_process import ChildError, ChildProcess, call_in_child, stream_from_child


@pytest.fixture(autouse=True)
def importable_tests(monkeypatch):
    folders = [Path(yanxi.__file__).parents[1], Path(__file__).parents[2]]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))


def test_results_come_from_one_child_in_order():
    numbers, processes = zip(*stream_from_child(child_functions.numbers_with_process, 3), strict=True)
    assert numbers == (0, 1, 2)
    assert len(set(processes)) == 1 and os.getpid() not in processes


def test_the_work_is_done_here_when_no_child_starts(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    assert call_in_child(os.getpid) == os.getpid()


def test_the_rest_is_done_here_when_the_child_dies():
    results = list(stream_from_child(child_functions.dies_after_two, os.getpid()))
    assert results == [(0, False), (1, False), (2, True), (3, True)]


def test_an_error_reaches_the_caller_as_itself():
    with pytest.raises(LookupError, match="no such thing"):
        call_in_child(child_functions.refuses)


def test_an_abandoned_stream_ends_its_child():
    stream = stream_from_child(child_functions.numbers_with_process, 10**9)
    _, process = next(stream)
    stream.close()
    assert not psutil.pid_exists(process)


def test_a_child_answers_messages_until_its_function_raises():
    with contextlib.closing(ChildProcess(child_functions.__name__, "doubles_messages")) as child:
        child.send(21)
        assert next(child.results()) == 42
        child.send(None)
        with pytest.raises(ChildError, match="TypeError"):
            next(child.results())
