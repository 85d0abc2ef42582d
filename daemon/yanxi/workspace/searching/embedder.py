"""The daemon's end of the embedding process, which holds the model and the vectors."""

import contextlib
import os
import pickle
import subprocess
import threading
from typing import NamedTuple

from yanxi.knowledge.search.hits import Kind
from yanxi.knowledge.search.passages import Passage
from yanxi.model.errors import UserError
from yanxi.workspace.home.locations import own_python
from yanxi.workspace.searching.model_files import model_folder


class Request(NamedTuple):
    location: str
    revision: int
    """It changes whenever the passages do."""
    query: str
    kind: Kind
    most: int


class Reply(NamedTuple):
    found: list[tuple[str, Passage]]
    embedded: int
    total: int


class Embedder:
    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def ask(self, request: Request) -> Reply:
        """Within a few seconds, from the passages that have been embedded by then."""
        with self._lock:
            reply: Reply | str = "its process ended"
            # The process leaves when it is idle, and may do so just as it is asked.
            for _ in range(2):
                child = self._child = self._child or _started()
                assert child.stdin and child.stdout
                with contextlib.suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
                    pickle.dump(request, child.stdin)
                    child.stdin.flush()
                    reply = pickle.load(child.stdout)
                if isinstance(reply, Reply):
                    return reply
                self.close()
        raise UserError(
            f"embedding failed: {reply}. If the model is damaged, delete {model_folder()} and run "
            "`yanxi download-model`"
        )

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with contextlib.suppress(OSError), child:
                child.kill()


def _started() -> "subprocess.Popen[bytes]":
    command, environment = own_python("yanxi.workspace.searching.vectors")
    # Half the cores stay free for the daemon and the editor.
    environment.setdefault("OPENBLAS_NUM_THREADS", str(min(4, max(1, (os.cpu_count() or 1) // 2))))
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
    threading.Thread(target=child.wait, name="embedder's end", daemon=True).start()
    return child
