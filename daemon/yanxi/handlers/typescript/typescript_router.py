"""Generates the router of a project's TypeScript or JavaScript modules, for `yanxi wire`.

One template serves both languages, as ESM or CommonJS.
"""

import json
import posixpath
from urllib.parse import quote

from yanxi.handlers.routers import Router, RouterPlan, fill_router_template
from yanxi.languages.language import Language
from yanxi.model import paths

_RUN_BY_NODE = (".js", ".mjs", ".cjs")


def script_router(language: Language, plan: RouterPlan) -> Router:
    lines = []
    for key, function in plan.functions.items():
        # Node reads a specifier as a URL, in which `#`, `?` and `%` have meanings of their own.
        relative = quote(posixpath.relpath(f"/{function.unit}", f"/{paths.ROUTERS_FOLDER}"), safe="/@$+[]()")
        specifier = json.dumps(relative if relative.startswith("../") else f"./{relative}")
        lines.append(f"  [{json.dumps(key)}, [() => import({specifier}), {json.dumps(function.name)}]],\n")
    extensions = {
        language.extensions[0],
        *(paths.extension(function.unit) for function in plan.functions.values()),
    }
    source = fill_router_template(__package__, {"TABLE": plan.table_json, "FUNCTIONS": "".join(lines)})
    return Router(source, "node {path}" if extensions.issubset(_RUN_BY_NODE) else "npx tsx {path}")
