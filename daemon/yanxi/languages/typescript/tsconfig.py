"""The compiler options that decide where an import leads."""

from typing import Any, NamedTuple

from yanxi.languages.language import Files
from yanxi.languages.typescript.packages import split_name, workspace_package
from yanxi.languages.typescript.probing import joined
from yanxi.languages.typescript.settings import as_object, as_strings, read_object
from yanxi.model import paths

_CONFIG_FILES = ("tsconfig.json", "jsconfig.json")
_MOST_FILES_EXTENDED = 32


class Options(NamedTuple):
    """Every path in them is a project path."""

    base_url: str | None = None
    aliases: dict[str, tuple[str, ...]] = {}
    root_dirs: tuple[str, ...] = ()
    root_dir: str | None = None
    out_dir: str | None = None


def nearest_options(files: Files, folder: str) -> Options:
    for above in paths.upwards(folder):
        for name in _CONFIG_FILES:
            if files.kind(paths.join(above, name)) == "file":
                return files.derive(_options, paths.join(above, name))
    return Options()


def _options(files: Files, path: str) -> Options:
    home = paths.parent(path)
    written = _written_options(files, path, set())
    # A file that only lists its parts, as Vite's does, leaves the options to them.
    references = files.derive(read_object, path).get("references")
    for reference in references if isinstance(references, list) else ():
        for part in as_strings(as_object(reference).get("path")):
            if paths.parent(joined(home, part)) == home and part.endswith(".json"):
                written = _written_options(files, joined(home, part), set()) | written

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
    return Options(base_url, aliases, places("rootDirs"), root_dir, out_dir)


def _written_options(files: Files, path: str, seen: set[str]) -> dict[str, tuple[str, Any]]:
    """Each option, with the folder of the file that sets it, which its paths start from."""
    if path in seen or len(seen) >= _MOST_FILES_EXTENDED:
        return {}
    seen.add(path)
    config, folder = files.derive(read_object, path), paths.parent(path)
    written: dict[str, tuple[str, Any]] = {}
    for base in reversed(as_strings(config.get("extends"))):
        if extended := _extended_file(files, folder, base):
            written = _written_options(files, extended, seen) | written
    return written | {key: (folder, value) for key, value in as_object(config.get("compilerOptions")).items()}


def _extended_file(files: Files, folder: str, base: str) -> str | None:
    if not base.startswith("."):
        name, base = split_name(base)
        package = workspace_package(files, folder, name)
        if package is None:
            return None
        folder = package
    path = joined(folder, base)
    candidates = (path, f"{path}.json", paths.join(path, "tsconfig.json"))
    return next((one for one in candidates if not one.startswith("..") and files.kind(one) == "file"), None)
