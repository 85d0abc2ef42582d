"""The router of a project's Python modules."""

from yanxi.languages.language import Language
from yanxi.languages.python.harness import PROGRAMS
from yanxi.languages.python.resolver import import_name, import_root
from yanxi.languages.router_features import ALL_FEATURES, RouterFeature
from yanxi.languages.routers import Plan, Router, filled
from yanxi.model import paths


def features(language: Language) -> frozenset[RouterFeature]:
    return ALL_FEATURES


def router(language: Language, plan: Plan) -> Router:
    files, lines = plan.site.files, []
    roots, loose_packages = {""}, set()
    for key, function in plan.functions.items():
        imported = import_name(files, function.unit)
        lines.append(f"    {key!a}: ({imported!a}, {function.name!a}),\n")
        root = import_root(function.unit, imported)
        roots.add(root)
        is_package = files.kind(paths.join(function.folder, "__init__.py"))
        if not is_package and not paths.is_within(function.folder, paths.MODULES_FOLDER):
            loose_packages.add(paths.relative(function.folder, root).replace("/", "."))
    parts = {
        "TABLE": plan.table_json,
        "FUNCTIONS": "".join(lines),
        "ROOTS": ascii(sorted(roots)),
        "LOOSE": ascii(sorted(loose_packages - {""})),
    }
    return Router(filled(__package__, parts), PROGRAMS[0] + " {path}")
