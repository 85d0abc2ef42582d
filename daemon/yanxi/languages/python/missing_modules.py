"""What can be said of a Python import that leads to no file of the project."""

import re

from yanxi.languages.language import Absence, Files
from yanxi.languages.python import resolver
from yanxi.model import paths

_REQUIREMENTS = re.compile(r"(?:.*[-_.])?requirements(?:[-_.].*)?\.(?:txt|in)|Pipfile|environment\.ya?ml")
# The settings with which build tools write a file or compile a module.
_BUILDS = re.compile(
    r"""(?:write[-_]to|version[-_]file|versionfile_source|module-name|output|target)\s*=\s*["']?([\w./]+)"""
    r"""|\bname\s*=\s*["'](\w+\.[\w.]+)["']\s*,?\s*sources"""
)


def is_requirements_file(filename: str) -> bool:
    return bool(_REQUIREMENTS.fullmatch(filename))


def absence(files: Files, folder: str, source: str, name: str) -> Absence:
    first_name = source.partition(".")[0]
    if first_name and resolver.locate(files, folder, source).kind == "third-party":
        has_unread_manifest = any(
            files.kind(paths.join(above, "setup.py")) for above in paths.upwards(folder)
        )
        return Absence(is_explained=_is_required(files, folder, first_name), is_plain=not has_unread_manifest)
    dots = source[: len(source) - len(source.lstrip("."))]
    names = [part for part in (*source.split("."), name) if part]
    for depth in reversed(range(0 if dots else 1, len(names))):
        holder = resolver.locate(files, folder, dots + ".".join(names[:depth]))
        if holder.kind == "project":
            is_own = bool(dots) or depth > 1 or _is_own_package(files, holder.unit, first_name)
            return _absence_from(files, holder.unit, names[depth], is_own)
    return Absence()


def _absence_from(files: Files, holder: str, name: str, is_own: bool) -> Absence:
    package = resolver.package_folder(holder)
    if package is None:
        return Absence()
    path = paths.join(package, name)
    is_built = any(f"/{path}".endswith(f"/{built}") for built in files.derive(_built_modules, package))
    # A namespace package may go on elsewhere, and `setup.py` may compile or write a private module.
    is_plain = is_own and holder != package and not name.startswith("_") and name != "version"
    return Absence((f"{path}.py", f"{path}/"), is_built, is_plain)


def _is_own_package(files: Files, unit: str, name: str) -> bool:
    """A folder of the project may be named for the library that it configures, as `alembic/` is."""
    declared = re.compile(
        rf"""^name\s*=\s*["']?{_any_spelling(name)}["']?\s*$""", re.MULTILINE | re.IGNORECASE
    )
    return any(declared.search(text) for text in _manifests(files, paths.parent(unit)))


def _is_required(files: Files, folder: str, name: str) -> bool:
    requirement = re.compile(
        rf"""(?:^[\s-]*|(?<!name = )["'])(?:py(?:thon-)?)?{_any_spelling(name)}\s*(?:$|["'\[<>=~!;@#])""",
        re.MULTILINE | re.IGNORECASE,
    )
    return any(requirement.search(_without_own_packages(text)) for text in _manifests(files, folder))


def _without_own_packages(manifest: str) -> str:
    return re.sub(
        r"(?m)^(?:packages|py[-_]modules|include|source|known[-_]first[-_]party)\s*=\s*\[[^\]]*", "", manifest
    )


def _built_modules(files: Files, folder: str) -> frozenset[str]:
    """As paths with no extension, from some folder above them."""
    written = (match[1] or match[2] for text in _manifests(files, folder) for match in _BUILDS.finditer(text))
    return frozenset(name.removesuffix(".py").replace(".", "/") for name in written)


def _manifests(files: Files, folder: str) -> list[str]:
    """The text of those in a folder and above it."""
    return [
        files.text(paths.join(above, name)) or ""
        for above in paths.upwards(folder)
        for name in files.listing(above)
        if name in resolver.PROJECT_FILES or is_requirements_file(name)
    ]


def _any_spelling(name: str) -> str:
    return re.escape(name).replace("_", "[-_.]")
