"""Finds the file behind a Python import, without `sys.path` and without running anything.

A module's unit is its file, a package's is its `__init__.py`, and a namespace package's is its folder.
"""

import sys

from yanxi.languages.language import Files, Location
from yanxi.model import paths

PROJECT_FILES = ("pyproject.toml", "setup.cfg")
OPEN_PACKAGE = "*"
"""The `Facts.package` of a file that installs an import hook or widens its `__path__`."""

_INIT = "__init__.py"
# A package in one of these is often named for the outside package that it imports: `examples/django`.
_SHOWCASES = ("examples", "samples")
_COMPILED = (".so", ".pyd", ".pyx", ".pyi", ".pyc", ".c", ".cpp", ".rs", ".in")
# Names that some supported Python has, so that the verdict does not depend on the one that runs Yanxi.
_STANDARD = sys.stdlib_module_names | frozenset(
    """__main__ aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt
    distutils imghdr imp lib2to3 mailcap msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd
    sunau telnetlib uu xdrlib""".split()
)


def locate(files: Files, folder: str, source: str) -> Location:
    if source.startswith("."):
        return _relative(files, folder, source)
    if source.partition(".")[0] in _STANDARD:
        return Location("standard", source)
    found = [files.derive(_from_root, root, source) for root in files.derive(_roots, folder)]
    ranked = (place for kind in ("project", "opaque", "unresolved") for place in found if place.kind == kind)
    return next(ranked, Location("third-party", source))


def child(files: Files, folder: str, name: str) -> Location | None:
    """What `name` imports inside a folder: a package before a module, and a namespace package last."""
    path = paths.join(folder, name)
    kind = files.kind(path)
    candidates = [paths.join(path, _INIT)] if kind == "folder" else []
    for candidate in (*candidates, path + ".py"):
        if found := files.kind(candidate):
            return Location("project" if found == "file" else "opaque", candidate)
    if name in files.derive(_compiled, folder) or kind == "skipped-folder":
        return Location("opaque", path)
    return Location("project", path) if kind == "folder" else None


def submodule(files: Files, unit: str, name: str) -> Location | None:
    folder = package_folder(unit)
    if folder is None:
        return None
    found = child(files, folder, name)
    # A namespace package may go on elsewhere, so a name is never certainly missing from one.
    if not found and folder == unit:
        return Location("unresolved" if "/" in folder else "third-party", paths.join(folder, name))
    return found or _through_a_hook(files, unit)


def submodules(files: Files, unit: str) -> tuple[dict[str, Location], bool]:
    folder = package_folder(unit)
    if folder is None:
        return {}, False
    names = sorted({name.partition(".")[0] for name in files.listing(folder)} - {""})
    children = {name: location for name in names if (location := child(files, folder, name))}
    return children, folder == unit or files.package(unit) == OPEN_PACKAGE


def import_name(files: Files, unit: str) -> str:
    path = package_folder(unit) or unit.removesuffix(".py")
    if paths.is_within(path, paths.MODULES_FOLDER):
        return path.replace("/", ".")
    holders = [root for root in files.derive(_shared_roots) if root != path and paths.is_within(path, root)]
    return paths.relative(path, max(holders, key=len, default="")).replace("/", ".")


def import_root(unit: str, name: str) -> str:
    """The folder that must be on `sys.path` for a unit to have its `import_name`."""
    stem = unit.removesuffix(".py").removesuffix("/__init__")
    return stem.removesuffix(name.replace(".", "/")).rstrip("/")


def _relative(files: Files, folder: str, source: str) -> Location:
    dotted = source.lstrip(".")
    for _ in range(len(source) - len(dotted) - 1):
        if not folder:
            return Location("unresolved", source)
        folder = paths.parent(folder)
    init = paths.join(folder, _INIT)
    start = Location("project", init if files.kind(init) == "file" else folder)
    return _descend(files, start, dotted.split(".") if dotted else [], source)


def _from_root(files: Files, root: str, source: str) -> Location:
    first, *rest = source.split(".")
    top = child(files, root, first)
    foreign = Location("third-party", source)
    if top is None or (top.kind == "opaque" and files.kind(top.unit) == "skipped-folder"):
        return foreign
    if rest and first == paths.basename(root) and top.unit == paths.join(root, f"{first}.py"):
        # The root was a guess: `shop/shop.py` is inside a namespace package that goes on elsewhere.
        return foreign
    if top.kind == "project" and files.kind(top.unit) == "folder":
        # An installed package wins over a plain folder of its name, so the folder must prove itself.
        proven = child(files, top.unit, rest[0]) if rest else files.derive(_holds_python, top.unit)
        if not proven:
            return foreign
    return _descend(files, top, rest, source)


def _descend(files: Files, location: Location, names: list[str], source: str) -> Location:
    for name in names:
        if location.kind == "opaque":
            break
        folder = package_folder(location.unit)
        found = child(files, folder, name) if folder is not None else None
        if found is None:
            return _through_a_hook(files, location.unit) or Location("unresolved", source)
        location = found
    return location


def _through_a_hook(files: Files, unit: str) -> Location | None:
    """A submodule that is no file, such as `six.moves`."""
    return Location("opaque", unit) if files.package(unit) == OPEN_PACKAGE else None


def _roots(files: Files, folder: str) -> tuple[str, ...]:
    """The folders that may be on `sys.path` when a file of `folder` runs, nearest first."""
    own = _above_packages(files, folder)
    if own != folder and paths.basename(own) in _SHOWCASES:
        own = ""
    siblings = [folder] if paths.is_within(folder, paths.MODULES_FOLDER) else []
    if siblings and folder != paths.MODULES_FOLDER:
        siblings.append(
            paths.join(paths.MODULES_FOLDER, paths.relative(folder, paths.MODULES_FOLDER).split("/")[0])
        )
        own = ""
    shared = files.derive(_shared_roots)
    enclosing = sorted((root for root in shared if paths.is_within(folder, root)), key=len, reverse=True)
    return tuple(dict.fromkeys((*siblings, own, *enclosing, *shared)))


def _shared_roots(files: Files) -> tuple[str, ...]:
    projects = ["", *(paths.parent(path) for name in PROJECT_FILES for path in files.settings_files(name))]
    roots = [root for project in projects for root in (project, paths.join(project, "src"))]
    for module in sorted(files.module_folders()):
        if not paths.is_within(module, paths.MODULES_FOLDER) and files.kind(paths.join(module, _INIT)):
            roots.append(_above_packages(files, module))
    return tuple(root for root in dict.fromkeys(roots) if files.kind(root) == "folder")


def _above_packages(files: Files, folder: str) -> str:
    """The folder that holds the outermost package around `folder`; itself where it is in none."""
    packages = [above for above in paths.upwards(folder) if above and files.kind(paths.join(above, _INIT))]
    if not packages:
        return folder
    outermost = packages[0]
    while paths.parent(outermost) in packages:
        outermost = paths.parent(outermost)
    return paths.parent(outermost)


def package_folder(unit: str) -> str | None:
    if paths.basename(unit) == _INIT:
        return paths.parent(unit)
    return None if unit.endswith(".py") else unit


def _compiled(files: Files, folder: str) -> frozenset[str]:
    return frozenset(name.partition(".")[0] for name in files.listing(folder) if name.endswith(_COMPILED))


def _holds_python(files: Files, folder: str) -> bool:
    return any(
        name.endswith(".py") or (kind == "folder" and _holds_python(files, paths.join(folder, name)))
        for name, kind in files.listing(folder).items()
    )
