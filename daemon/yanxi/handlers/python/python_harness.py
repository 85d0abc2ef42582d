"""Starts `harness_child.py` in the project's own interpreter, so that a test run can call a Python module."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from yanxi.handlers.harness_protocol import HarnessJob, Launch, RuntimeMissingError
from yanxi.languages.language import Files
from yanxi.languages.python.resolver import import_name, import_root
from yanxi.model import paths

_CHILD = Path(__file__).with_name("harness_child.py")
_ENVIRONMENT_FOLDERS = (".venv", "venv", "env")
_INTERPRETERS = ("Scripts/python.exe", "python.exe") if os.name == "nt" else ("bin/python",)
# On Windows, `python3` is usually a stub that only opens the Store.
PROGRAMS = ("python", "python3") if os.name == "nt" else ("python3", "python")


class PythonHarness:
    def survey(self, files: Files, sources: tuple[str, ...]) -> Mapping[str, str]:
        return {path: import_name(files, path) for path in sources}

    def launch(self, job: HarnessJob) -> Launch:
        routes = {
            function.name: [(job.survey[unit], name) for unit, name in function.routes if unit in job.survey]
            for function in job.functions
        }
        search = [str(job.root / folder) for folder in dict.fromkeys(_search_path(job))]
        settings = json.dumps({"root": str(job.root), "search": search, "routes": routes})
        (job.scratch / "job.json").write_text(settings, encoding="ascii")
        command = (_interpreter(job), str(_CHILD), str(job.scratch / "job.json"))
        return Launch(command, {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUNBUFFERED": "1"})


def _interpreter(job: HarnessJob) -> str:
    own = (folder / name for folder in job.folders_upwards() for name in _ENVIRONMENT_FOLDERS)
    homes = [home for home in own if (home / "pyvenv.cfg").is_file()][:1]
    if not homes and (active := job.environment.get("VIRTUAL_ENV")):
        homes = [Path(active)]
    for home in homes:
        if interpreter := next((home / name for name in _INTERPRETERS if (home / name).is_file()), None):
            return str(interpreter)
        raise RuntimeMissingError(f"the virtual environment {home} has no interpreter; create it again")
    if on_path := job.program(*PROGRAMS):
        return on_path
    raise RuntimeMissingError(f"the project has no virtual environment, and `{PROGRAMS[0]}` is not on PATH")


def _search_path(job: HarnessJob) -> Iterator[str]:
    """The folders that the files are named from, then those whose files import one another by bare name."""
    yield from (import_root(path, name) for path, name in job.survey.items())
    yield ""
    for folder in dict.fromkeys(map(paths.parent, job.files)):
        is_package = any(
            (job.root / above / "__init__.py").is_file() for above in paths.upwards(folder) if above
        )
        if not is_package and not paths.is_within(folder, paths.MODULES_FOLDER):
            yield folder
