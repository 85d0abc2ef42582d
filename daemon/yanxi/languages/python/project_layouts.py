"""Where a Python project's manifests say that its code is, and what they say it requires."""

import posixpath
import re
import tomllib
from typing import Any, NamedTuple

from yanxi.languages.language import Files, SettingsFault
from yanxi.model import paths
from yanxi.model.positions import START_OF_FILE, name_span

PYPROJECT = "pyproject.toml"
PROJECT_FILES = (PYPROJECT, "setup.cfg", "setup.py")
"""Each marks the folder of a project that can be installed."""
PYTEST_FILES = ("pytest.ini", "tox.ini")

_REQUIREMENTS = re.compile(r"(?:.*[-_.])?requirements(?:[-_.].*)?\.(?:txt|in)|Pipfile|environment\.ya?ml")
# Below `[tool]`, each setting whose values are folders that hold top-level packages.
_PLACE_OF_AN_ERROR = re.compile(r"at line (\d+), column (\d+)")
_ROOT_SETTINGS = (
    "setuptools.packages.find.where",
    "hatch.build.sources",
    "hatch.build.targets.wheel.sources",
    "maturin.python-source",
    "pdm.build.package-dir",
    "uv.build-backend.module-root",
    "pytest.pythonpath",
    "pytest.ini_options.pythonpath",
)
_PACKAGE_SETTINGS = ("hatch.build.packages", "hatch.build.targets.wheel.packages")
_ROOTS_IN_INI = re.compile(r"^(?:pythonpath|where)[ \t]*=(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_PACKAGE_DIR_IN_INI = re.compile(r"^package_dir[ \t]*=(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_PACKAGE_DIR_IN_CODE = re.compile(r"\bpackage_dir\s*=\s*\{([^}]*)\}")
_NAME = re.compile(r"""^[ \t]*(?:setup\()?name\s*=\s*["']?([\w.-]+)""", re.MULTILINE)
_OWN_PACKAGES = re.compile(
    r"\b(?:packages|py[-_]modules|include|source|known[-_]first[-_]party)\s*=\s*\[[^\]]*|\bname\s*=\s*\S+"
)


class Layout(NamedTuple):
    name: str
    """As `normalised` gives it."""
    roots: tuple[str, ...]
    """The folders that hold its top-level packages."""
    renamed: dict[str, str]
    """The folder of each top-level package whose name is not its folder's."""


def is_manifest(filename: str) -> bool:
    return filename in PROJECT_FILES or filename in PYTEST_FILES or bool(_REQUIREMENTS.fullmatch(filename))


def layout_at(files: Files, folder: str) -> Layout:
    texts = {name: files.text(paths.join(folder, name)) or "" for name in (*PROJECT_FILES, *PYTEST_FILES)}
    tools = _tool_settings(texts[PYPROJECT])
    roots = [root for key in _ROOT_SETTINGS for root in _strings(_setting(tools, key))]
    roots += [paths.parent(path) for key in _PACKAGE_SETTINGS for path in _strings(_setting(tools, key))]
    poetry_packages = _setting(tools, "poetry.packages")
    for package in poetry_packages if isinstance(poetry_packages, list) else ():
        roots += _strings(_setting(package, "from"))
    for name in ("setup.cfg", *PYTEST_FILES):
        roots += [root for value in _ROOTS_IN_INI.findall(texts[name]) for root in value.split()]

    declared = _setting(tools, "setuptools.package-dir")
    package_dirs = dict(declared) if isinstance(declared, dict) else {}
    for value in _PACKAGE_DIR_IN_INI.findall(texts["setup.cfg"]):
        package_dirs.update(re.findall(r"(\w*)[ \t]*=[ \t]*(\S+)", value))
    for value in _PACKAGE_DIR_IN_CODE.findall(texts["setup.py"]):
        package_dirs.update(re.findall(r"""["'](\w*)["']\s*:\s*["']([^"']+)""", value))
    roots += _strings(package_dirs.pop("", None))

    places = (_folder_at(files, folder, root) for root in (*roots, ".", "src"))
    renamed = {
        package: place
        for package, path in package_dirs.items()
        if isinstance(path, str) and (place := _folder_at(files, folder, path)) is not None
    }
    names = _NAME.findall("\n".join(texts[name] for name in PROJECT_FILES))
    unique_roots = tuple(dict.fromkeys(place for place in places if place is not None))
    return Layout(normalised(names[0]) if names else "", unique_roots, renamed)


def manifests_in(files: Files, folder: str) -> tuple[str, ...]:
    names = (name for name, kind in files.listing(folder).items() if kind == "file" and is_manifest(name))
    return tuple(sorted(paths.join(folder, name) for name in names))


def manifest_texts(files: Files, folder: str) -> list[str]:
    """Of those in a folder and above it."""
    manifests = (path for above in paths.upwards(folder) for path in files.derive(manifests_in, above))
    return [files.text(path) or "" for path in manifests]


def is_required(files: Files, folder: str, name: str) -> bool:
    """Whether a manifest above a folder lists a distribution that is named for a top-level package."""
    spelling = re.escape(name).replace("_", "[-_.]")
    requirement = re.compile(
        rf"""(?:^[ \t-]*|["'])(?:py(?:thon-)?)?{spelling}[ \t]*(?:$|["'\[<>=~!;@#])""",
        re.MULTILINE | re.IGNORECASE,
    )
    return any(requirement.search(_OWN_PACKAGES.sub("", text)) for text in manifest_texts(files, folder))


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def settings_faults(files: Files, folder: str) -> tuple[SettingsFault, ...]:
    """Those of the nearest `pyproject.toml`, without which the project's roots are not known."""
    candidates = (paths.join(above, PYPROJECT) for above in paths.upwards(folder))
    nearest = next((path for path in candidates if files.text(path) is not None), None)
    return files.derive(_faults_of_toml, nearest) if nearest else ()


def _faults_of_toml(files: Files, path: str) -> tuple[SettingsFault, ...]:
    try:
        tomllib.loads(files.text(path) or "")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = _PLACE_OF_AN_ERROR.search(str(error))
        span = name_span(int(place[1]), int(place[2]), " ") if place else START_OF_FILE
        return (SettingsFault(path, span, f"this is not valid TOML: {error}"),)
    return ()


def _tool_settings(text: str) -> object:
    try:
        return tomllib.loads(text).get("tool")
    except (tomllib.TOMLDecodeError, RecursionError):
        return None


def _setting(table: Any, dotted_key: str) -> object:
    for key in dotted_key.split("."):
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _folder_at(files: Files, folder: str, relative: str) -> str | None:
    path = posixpath.normpath(posixpath.join(folder, relative))
    path = "" if path == "." else path
    return path if not path.startswith(("..", "/")) and files.kind(path) == "folder" else None
