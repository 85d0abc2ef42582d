"""The compiler options that decide where an import leads."""

import re
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from yanxi.languages.language import Files
from yanxi.languages.typescript.frameworks import framework_aliases
from yanxi.languages.typescript.packages import split_name, workspace_package
from yanxi.languages.typescript.probing import joined
from yanxi.languages.typescript.settings import as_object, as_strings, is_settings, read_object
from yanxi.model import paths

_CONFIG_FILES = ("tsconfig.json", "jsconfig.json")
_MOST_FILES_EXTENDED = 32
_FILES_IN_A_GLOB = re.compile(r"(?:^|/)(?:\*\*/)?\*[^/]*$")


class Options(NamedTuple):
    """Every path in them is a project path."""

    base_url: str | None = None
    aliases: dict[str, tuple[str, ...]] = {}
    root_dirs: tuple[str, ...] = ()
    root_dir: str | None = None
    out_dir: str | None = None
    suffixes: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()


def nearest_options(files: Files, folder: str) -> Options:
    config = nearest_config(files, folder)
    if config is None:
        return Options()
    owner = next((part for part in _parts(files, config) if _includes(files, part, folder)), None)
    return files.derive(_options, config, owner)


def nearest_config(files: Files, folder: str) -> str | None:
    candidates = (paths.join(above, name) for above in paths.upwards(folder) for name in _CONFIG_FILES)
    return next((path for path in candidates if files.kind(path) == "file"), None)


def config_chain(files: Files, path: str) -> tuple[str, ...]:
    """Every file that the options of a `tsconfig.json` are read from, itself among them."""
    chain: set[str] = set()
    for start in (path, *_parts(files, path)):
        seen: set[str] = set()
        _written_options(files, start, seen)
        chain |= seen
    return tuple(sorted(chain))


def extended_under_other_names(files: Files) -> tuple[str, ...]:
    """The files, such as `config/aliases.json`, that only an `extends` shows to be settings."""
    configs = (path for name in _CONFIG_FILES for path in files.settings_files(name))
    read = {path for config in configs for path in files.derive(config_chain, config)}
    unclaimed = (path for path in read if not is_settings(paths.basename(path)))
    return tuple(sorted(path for path in unclaimed if path.endswith(".json")))


def _parts(files: Files, path: str) -> list[str]:
    """A file that only lists its parts, as Vite's does, leaves the options to those beside it."""
    home, references = paths.parent(path), files.derive(read_object, path).get("references")
    if not isinstance(references, list):
        return []
    named = (joined(home, part) for item in references for part in as_strings(as_object(item).get("path")))
    return [part for part in named if paths.parent(part) == home and part.endswith(".json")]


def _includes(files: Files, config: str, folder: str) -> bool:
    """Whether its `include` reaches into a folder, and its `exclude` does not."""
    settings, home = files.derive(read_object, config), paths.parent(config)

    def matches(glob: str) -> bool:
        return any(fnmatchcase(above, joined(home, glob)) for above in paths.upwards(folder))

    included = (_FILES_IN_A_GLOB.sub("", glob) for glob in as_strings(settings.get("include")))
    return any(map(matches, included)) and not any(map(matches, as_strings(settings.get("exclude"))))


def _options(files: Files, path: str, owner: str | None) -> Options:
    """`owner` is the part that includes the importer, whose options then come first."""
    home = paths.parent(path)
    written = _written_options(files, path, set())
    for part in _parts(files, path):
        written = _written_options(files, part, set()) | written
    if owner:
        written |= _written_options(files, owner, set())

    def place(folder: str, relative: str) -> str:
        return joined(home if "${configDir}" in relative else folder, relative.replace("${configDir}", "."))

    def places(key: str) -> tuple[str, ...]:
        folder, value = written.get(key, (home, None))
        return tuple(place(folder, relative) for relative in as_strings(value))

    base_url, root_dir, out_dir = (next(iter(places(key)), None) for key in ("baseUrl", "rootDir", "outDir"))
    folder, patterns = written.get("paths", (home, None))
    aliases = {
        pattern: tuple(place(folder if base_url is None else base_url, one) for one in as_strings(targets))
        for pattern, targets in as_object(patterns).items()
    }
    suffixes, conditions = (
        as_strings(written.get(key, (home, None))[1]) for key in ("moduleSuffixes", "customConditions")
    )
    aliases = framework_aliases(files, path) | aliases
    return Options(base_url, aliases, places("rootDirs"), root_dir, out_dir, suffixes, conditions)


def _written_options(files: Files, path: str, seen: set[str]) -> dict[str, tuple[str, Any]]:
    """Each option, with the folder of the file that sets it, which its paths start from."""
    if path in seen or len(seen) >= _MOST_FILES_EXTENDED:
        return {}
    seen.add(path)
    config, folder = files.derive(read_object, path), paths.parent(path)
    written: dict[str, tuple[str, Any]] = {}
    for base in reversed(as_strings(config.get("extends"))):
        if extended := extended_file(files, folder, base):
            written = _written_options(files, extended, seen) | written
    return written | {key: (folder, value) for key, value in as_object(config.get("compilerOptions")).items()}


def extended_file(files: Files, folder: str, base: str) -> str | None:
    if not base.startswith("."):
        name, base = split_name(base)
        package = workspace_package(files, folder, name)
        if package is None:
            return None
        folder = package
    path = joined(folder, base)
    candidates = (path, f"{path}.json", paths.join(path, "tsconfig.json"))
    return next((one for one in candidates if not one.startswith("..") and files.kind(one) == "file"), None)
