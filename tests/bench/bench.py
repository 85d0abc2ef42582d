"""What every measurement shares: the installed programs, scratch folders, timing and the table."""

import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tests.bench.rpc import Lsp, Mcp

CHECKOUT = Path(__file__).parents[2]
PYTHON_PEERS = ["tach==0.35.*", "import-linter==2.18.*", "ty==1.5.0"]
NODE_PACKAGES = ["@colbymchenry/codegraph@1.6", "effect@3.10.0"]
PAUSE_SECONDS = 0.02


class Bench:
    def __init__(self, folder, rounds, with_codegraph=True):
        self.folder = folder.resolve()
        self.rounds = rounds
        self.with_codegraph = with_codegraph and bool(shutil.which("node"))
        self.bin = self.folder / "peers" / "bin"
        self.yanxi = [str(self.folder / "yanxi" / "bin" / "yanxi")]
        self.python = str(self.folder / "yanxi" / "bin" / "python")
        self.codegraph = [str(self.folder / "node/node_modules/.bin/codegraph")]
        self.environment = {name: value for name, value in os.environ.items() if name != "CI"} | {
            "YANXI_HOME": str(self.folder / "home"),
            "DO_NOT_TRACK": "1",
            "CODEGRAPH_TELEMETRY": "0",
            "CODEGRAPH_NO_UPDATE_CHECK": "1",
            "CODEGRAPH_NO_DOWNLOAD": "1",
            "CODEGRAPH_DAEMON_IDLE_TIMEOUT_MS": "2000",
            # Its shortest settling time, and the tools that it hides by default.
            "CODEGRAPH_WATCH_DEBOUNCE_MS": "100",
            "CODEGRAPH_MCP_TOOLS": "search,callers",
        }

    def install(self):
        """Yanxi goes into an environment of its own, as a user's would. The rest is kept between runs."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, packages in (("peers", PYTHON_PEERS), ("yanxi", [str(CHECKOUT)])):
            if not (self.folder / name).exists():
                self.run([sys.executable, "-m", "venv", name], self.folder)
            self.run([str(self.folder / name / "bin" / "pip"), "install", "-q", *packages], self.folder)
        if not (self.folder / "django").exists():
            self.run(
                [
                    str(self.bin / "pip"),
                    "install",
                    "-q",
                    "--no-deps",
                    "--no-compile",
                    "-t",
                    "django",
                    "django==5.2.*",
                ],
                self.folder,
            )
        if shutil.which("npm") and not (self.folder / "node/node_modules/effect").exists():
            self.run(["npm", "install", "--silent", "--prefix", "node", *NODE_PACKAGES], self.folder)

    def scratch(self, name, copy_of=None, inside=""):
        """A new project folder."""
        folder = self.folder / "projects" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        if copy_of:
            shutil.copytree(copy_of, folder / inside, dirs_exist_ok=True)
        return folder

    def run(self, command, folder, allowed=(0,), stdin=None):
        done = subprocess.run(
            command, cwd=folder, env=self.environment, capture_output=True, text=True, input=stdin
        )
        assert done.returncode in allowed, f"{command}: {done.stdout[-2000:]}{done.stderr[-2000:]}"
        return done.stdout

    def command(self, folder, *arguments, **options):
        return self.run([*self.yanxi, *arguments], folder, **options)

    def git(self, folder, *arguments):
        identity = "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"
        self.run(["git", *identity, *arguments], folder)

    def commit_all(self, folder):
        self.git(folder, "init", "-q", "-b", "main")
        self.git(folder, "add", "-A")
        self.git(folder, "commit", "-qm", "All")

    def reset(self):
        """No daemon and no store."""
        self.command(self.folder, "stop")
        shutil.rmtree(self.folder / "home", ignore_errors=True)

    def first_check(self, folder):
        self.reset()
        return timed(lambda: self.command(folder, "check", allowed=(0, 1)))

    def restart(self, folder):
        """A check that starts the daemon, with the store that the last one left."""
        self.command(self.folder, "stop")
        return timed(lambda: self.command(folder, "check", allowed=(0, 1)))

    def daemon(self):
        return psutil.Process(json.loads(self.command(self.folder, "status", "--format", "json"))["pid"])

    def editor(self, folder):
        return Lsp([*self.yanxi, "lsp"], folder, self.environment)

    def agent(self, folder):
        return Mcp([*self.yanxi, "mcp"], folder, self.environment)

    def repeat(self, action, rounds=None, pause=PAUSE_SECONDS):
        """Milliseconds for each of some rounds, after two that are not counted. `action` gets the round."""
        times = []
        for turn in range(min(rounds or self.rounds, self.rounds) + 2):
            times.append(timed(lambda turn=turn: action(turn)))
            time.sleep(pause)
        return times[2:]

    def saves(self, editor, path, broken, word, rounds=None, marked_path=None):
        """From the start of a write to the diagnostics that show it, breaking and mending a file in turn."""
        file = editor.folder / path
        sound = file.read_text("utf-8")

        def save(turn):
            # No two versions are the same, so that no cache of whole files can answer.
            file.write_text(
                broken(sound, turn) if turn % 2 == 0 else broken(sound, turn, mended=True), "utf-8"
            )
            editor.notify("textDocument/didSave", {"textDocument": editor.document(path)})
            editor.until_marked(marked_path or path, word, turn % 2 == 0)

        try:
            return self.repeat(save, rounds)
        finally:
            file.write_text(sound, "utf-8")


def inserting(anchor, fault, harmless):
    """An edit that puts a faulty or a harmless line, numbered at `{}`, after the line of `anchor`."""

    def edit(text, turn, mended=False):
        end = text.index("\n", text.index(anchor)) + 1
        # The harmless line comes twice, so that every save moves all that follows it.
        return (
            text[:end]
            + (f"{harmless}\n" * 2 if mended else f"{fault}\n").replace("{}", str(turn))
            + text[end:]
        )

    return edit


def timed(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def megabytes(*processes):
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return [total / 2**20]


def heading(title, other="Peer"):
    print(f"\n### {title}\n\n| Work | Yanxi | {other} | Ratio | Target |\n|---|---|---|---|---|", flush=True)


def row(work, ours, theirs=None, label="", faster=None, within=None, unit="ms"):
    """A target is a median that is `faster` by a factor, or at most `within` times as much."""
    cells = [
        work,
        _figures(ours, unit),
        f"{label} {_figures(theirs, unit)}".strip() if theirs else "",
        "",
        "",
    ]
    if theirs:
        ratio = statistics.median(ours) / statistics.median(theirs)
        cells[3] = f"{1 / ratio:.1f}× faster" if faster else f"{ratio:.2f}×"
        if faster or within:
            is_met = ratio <= (1 / faster if faster else within)
            target = f"{faster}× faster" if faster else f"at most {within:.2g}×"
            cells[4] = f"{target}: {'met' if is_met else '**missed**'}"
    print(f"| {' | '.join(cells)} |", flush=True)


def _figures(values, unit):
    def spelt(value):
        return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"

    slow = (
        f" ({spelt(statistics.quantiles(values, n=20, method='inclusive')[-1])})" if len(values) >= 10 else ""
    )
    return f"{spelt(statistics.median(values))}{slow} {unit}"
