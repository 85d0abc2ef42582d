"""What a tool costs when first called, when repeated and after a save: `python -m tests.bench.first_calls`.

The figures are CPU time in the process that serves the call, with no transport, on a project whose findings
are already known. A child process's time is given apart.
"""

import argparse
import gc
import os
import shutil
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tests.bench.code_bases import CODE_BASES, check_out, run
from tests.support.projects import Project


class Subject(NamedTuple):
    symbol: str
    saved: str
    addition: str
    """A new function, with `{}` for a number."""
    method: str


SUBJECTS = {
    "django": Subject(
        "utils.get_random_string", "django/utils/crypto.py", "def added{}(): ...", "QuerySet.filter"
    ),
    "go": Subject(
        "strings/strings.go:ToLower",
        "strings/strings.go",
        "func Added{}() {{}}",
        "bytes/buffer.go:Buffer.Write",
    ),
}


def calls(subject):
    return {
        "`code_graph`, definition": ("code_graph", {"symbol": subject.symbol}),
        "`code_graph`, callers": ("code_graph", {"symbol": subject.symbol, "relation": "callers"}),
        "`code_graph`, impact": ("code_graph", {"symbol": subject.symbol, "relation": "impact"}),
        "`code_graph`, method's callers": ("code_graph", {"symbol": subject.method, "relation": "callers"}),
        "`code_graph`, method's impact": ("code_graph", {"symbol": subject.method, "relation": "impact"}),
        "`module_report`": ("module_report", {}),
        "`review_packet`": ("review_packet", {}),
        "`module_search`": ("module_search", {"query": "random string"}),
        "`module_search_loose`": ("module_search_loose", {"query": "random string"}),
        "`module_adopt`": ("module_adopt", {"dir": "legacy"}),
    }


def lay_out(name, work):
    root = work / name
    if name == "go":
        shutil.copytree(Path(run("go", "env", "GOROOT", cwd=work).strip(), "src"), root)
    else:
        check_out(next(base for base in CODE_BASES if base.name == name), work, root)
    project = Project(root, live=True)
    project.git("init")
    run(sys.executable, "-m", "yanxi", "init", "--no-daemon", cwd=root)
    project.git("add", "-A")
    project.git("commit", "-m", "All")
    return project


def cost(project, tool, arguments):
    own, children = time.process_time(), sum(os.times()[2:4])
    project.call(tool, **arguments)
    own, children = time.process_time() - own, sum(os.times()[2:4]) - children
    return f"{own * 1000:,.1f} ms" + f", and {children:.1f} s in children" * (children >= 0.1)


def measure(project, subject):
    text, numbers = project.read(subject.saved), count()

    def save():
        project.put(subject.saved, f"{text}\n{subject.addition.format(next(numbers))}\n")
        project.diagnostics()

    project.put(f"legacy/{Path(subject.saved).name}", text)
    print("| Call | First | Repeated | After a save |\n|---|---|---|---|")
    save()
    for label, call in calls(subject).items():
        first, repeated = cost(project, *call), cost(project, *call)
        save()
        print(f"| {label} | {first} | {repeated} | {cost(project, *call)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", choices=SUBJECTS, default="django")
    name = parser.parse_args().name
    # As in the daemon.
    gc.set_threshold(50_000, 20, 100)
    with tempfile.TemporaryDirectory() as work:
        os.environ["YANXI_HOME"] = str(Path(work, "home"))
        project = lay_out(name, Path(work))
        try:
            measure(project, SUBJECTS[name])
        finally:
            project.close()


if __name__ == "__main__":
    main()
