"""Finds the file behind a Python import, without `sys.path` and without running anything.

A module's unit is its file, a package's is its `__init__.py`, and a namespace package's is its folder.
"""

import sys

from yanxi.languages.language import Files, Location
from yanxi.languages.python.project_layouts import (
    PROJECT_FILES,
    is_required,
    layout_at,
    manifests_in,
    normalised,
)
from yanxi.model import paths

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
    first_name, *rest = source.split(".")
    if (renamed := files.derive(_renamed_packages, folder).get(first_name)) is not None:
        return _descend(files, _package_at(files, renamed), rest, source)
    roots = files.derive(_roots, folder)
    places = [files.derive(_from_root, root, source) for root in roots]
    if all(place.kind != "project" for place in places):
        places += _from_other_projects(files, folder, roots, source)
    ranked = (place for kind in ("project", "opaque", "unresolved") for place in places if place.kind == kind)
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
    if not found and folder == unit:
        portions = (child(files, portion, name) for portion in files.derive(_other_portions, folder))
        # A top-level folder may only be named for a library, or hold one part of its namespace.
        is_top_level = paths.parent(folder) in (
            *files.derive(_shared_roots),
            *files.derive(_enclosing_roots, folder),
        )
        absent = Location("third-party" if is_top_level else "unresolved", paths.join(folder, name))
        return next(filter(None, portions), absent)
    return found or _through_a_hook(files, unit)


def submodules(files: Files, unit: str) -> tuple[dict[str, Location], bool]:
    folder = package_folder(unit)
    if folder is None:
        return {}, False
    children: dict[str, Location] = {}
    for portion in (folder, *(files.derive(_other_portions, folder) if folder == unit else ())):
        for name in sorted({name.partition(".")[0] for name in files.listing(portion)} - {""}):
            if location := child(files, portion, name):
                children.setdefault(name, location)
    return children, folder == unit or files.package(unit) == OPEN_PACKAGE


def import_name(files: Files, unit: str) -> str:
    path = package_folder(unit) or unit.removesuffix(".py")
    if paths.is_within(path, paths.MODULES_FOLDER):
        return path.replace("/", ".")
    for name, package in files.derive(_renamed_packages, paths.parent(unit)).items():
        if paths.is_within(path, package):
            return paths.join(name, paths.relative(path, package)).replace("/", ".")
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
    return _descend(files, _package_at(files, folder), dotted.split(".") if dotted else [], source)


def _package_at(files: Files, folder: str) -> Location:
    init = paths.join(folder, _INIT)
    return Location("project", init if files.kind(init) == "file" else folder)


def _from_other_projects(
    files: Files, folder: str, own_roots: tuple[str, ...], source: str
) -> list[Location]:
    """Another project in the repository is taken to be installed, unless a name means something else here."""
    name = source.partition(".")[0]
    offers = [
        (project, root) for project, root in files.derive(_projects_offering, name) if root not in own_roots
    ]
    if not offers:
        return []
    own_packages = (child(files, root, name) for root in files.derive(_enclosing_roots, folder))
    if any(package and package.unit.endswith(_INIT) for package in own_packages):
        return []
    places = []
    for project, root in offers:
        project_name = files.derive(layout_at, project).name
        is_wanted = project_name == normalised(name) or (
            project_name and is_required(files, folder, project_name)
        )
        is_package = files.kind(paths.join(root, name)) == "folder"
        if is_wanted or (is_package and not is_required(files, folder, name)):
            places.append(files.derive(_from_root, root, source))
    return places


def _projects_offering(files: Files, name: str) -> tuple[tuple[str, str], ...]:
    """Each project that has a top-level package or module of this name, with the root that holds it."""
    layouts = ((project, files.derive(layout_at, project)) for project in files.derive(_projects))
    return tuple(
        (project, root) for project, layout in layouts for root in layout.roots if child(files, root, name)
    )


def _renamed_packages(files: Files, folder: str) -> dict[str, str]:
    layouts = (files.derive(layout_at, above) for above in reversed(list(paths.upwards(folder))))
    return {name: path for layout in layouts for name, path in layout.renamed.items()}


def _other_portions(files: Files, folder: str) -> tuple[str, ...]:
    """The folders below other roots that belong to the same namespace package."""
    roots = files.derive(_shared_roots)
    own_root = max(
        (root for root in roots if root != folder and paths.is_within(folder, root)), key=len, default=""
    )
    portions = (paths.join(root, paths.relative(folder, own_root)) for root in roots if root != own_root)
    return tuple(
        portion
        for portion in portions
        if folder and files.kind(portion) == "folder" and not files.kind(paths.join(portion, _INIT))
    )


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
    enclosing = files.derive(_enclosing_roots, folder)
    # pytest adds the root of each `conftest.py` above a test.
    for_tests = [
        _above_packages(files, above)
        for above in paths.upwards(folder)
        if files.kind(paths.join(above, "conftest.py"))
    ]
    for_scripts = [folder] if _runs_as_scripts(files, folder) else []
    module_roots = files.derive(_module_roots)
    return tuple(dict.fromkeys((*siblings, own, *enclosing, *for_tests, *module_roots, *for_scripts)))


def _enclosing_roots(files: Files, folder: str) -> tuple[str, ...]:
    """Those of the projects around a folder, nearest first. A `requirements.txt` marks a project too."""
    projects = [above for above in paths.upwards(folder) if not above or _is_project(files, above)]
    roots = [root for project in projects for root in files.derive(layout_at, project).roots]
    holders = sorted((root for root in roots if paths.is_within(folder, root)), key=len, reverse=True)
    return tuple(dict.fromkeys((*holders, *roots)))


def _is_project(files: Files, folder: str) -> bool:
    """A package may have a module called `setup.py`, or a list of requirements of its own."""
    manifests = files.derive(manifests_in, folder)
    if files.kind(paths.join(folder, _INIT)):
        return any(path.endswith((".toml", ".cfg")) for path in manifests)
    return bool(manifests)


def _runs_as_scripts(files: Files, folder: str) -> bool:
    """A top-level folder with a `main.py`, where no manifest installs it or a library of a file's name."""
    if "/" in folder or not files.kind(paths.join(folder, "main.py")):
        return False
    return not any(files.derive(manifests_in, above) for above in paths.upwards(folder))


def _projects(files: Files) -> tuple[str, ...]:
    folders = {paths.parent(path) for name in PROJECT_FILES for path in files.settings_files(name)}
    return tuple(sorted({"", *(folder for folder in folders if _is_project(files, folder))}))


def _shared_roots(files: Files) -> tuple[str, ...]:
    roots = [root for project in files.derive(_projects) for root in files.derive(layout_at, project).roots]
    return tuple(dict.fromkeys((*roots, *files.derive(_module_roots))))


def _module_roots(files: Files) -> tuple[str, ...]:
    """The folders above the modules that are packages, where no project's manifest accounts for them."""
    declared = {
        root for project in files.derive(_projects) for root in files.derive(layout_at, project).roots
    }
    roots = (
        _above_packages(files, module)
        for module in sorted(files.module_folders())
        if not paths.is_within(module, paths.MODULES_FOLDER) and files.kind(paths.join(module, _INIT))
    )
    return tuple(root for root in dict.fromkeys(roots) if root not in declared)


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
