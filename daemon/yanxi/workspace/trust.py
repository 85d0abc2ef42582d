"""Whether a project's tests may run on save. It is kept in the Yanxi home, where no project can set it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from yanxi.workspace.home import project_state_folder
from yanxi.workspace.state_files import replace_file, writing_in_the_home
from yanxi.workspace.swapping import patiently

# Enough to find the runtimes after the daemon restarts. The rest may hold secrets, and is never written.
_RECORDED_VARIABLES = frozenset(
    """APPDATA GOCACHE GOMODCACHE GOPATH GOROOT HOME LANG LC_ALL LOCALAPPDATA NODE_PATH PATH PATHEXT
    PYTHONPATH SYSTEMROOT TEMP TMP TMPDIR USERPROFILE VIRTUAL_ENV YANXI_TEST_TIMEOUT""".split()
)


def grant(root: Path, environment: Mapping[str, str]) -> None:
    kept = {name: value for name, value in environment.items() if name in _RECORDED_VARIABLES}
    with writing_in_the_home():
        replace_file(_record(root), json.dumps(kept).encode())


def revoke(root: Path) -> None:
    with writing_in_the_home():
        patiently(lambda: _record(root).unlink(missing_ok=True))


def trusted_environment(root: Path) -> Mapping[str, str] | None:
    """What was recorded of the environment that trusted the project; None if it is not trusted."""
    with suppress(OSError, ValueError):
        if isinstance(recorded := json.loads(_record(root).read_bytes()), dict):
            return recorded
    return None


def _record(root: Path) -> Path:
    return Path(project_state_folder(root), "trust.json")
