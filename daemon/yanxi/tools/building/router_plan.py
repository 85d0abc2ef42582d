"""Works out from the contracts what one language's router must do."""

import re
from typing import Any

from yanxi.graph import names
from yanxi.graph.dependencies import build_order, dependencies
from yanxi.graph.entries import entry_starts
from yanxi.graph.incremental import Database
from yanxi.graph.modules import Module, contract, module_named
from yanxi.graph.targets import Missing
from yanxi.languages.language import Language
from yanxi.languages.routers import Function, Plan, UnwirableError
from yanxi.languages.skeletons import Site
from yanxi.model.contract import DEFAULT_ENTRY, Contract


def handlers_of(own: Contract | None) -> list[str]:
    """An archived module is not served."""
    if own is None or own.status == "archived":
        return []
    return [name for name, entry in own.entries.items() if entry.is_handler]


def router_plan(db: Database, language: Language, site: Site) -> Plan:
    ordered = [module for group in build_order(db) for module in group]
    served = [
        each for each in ordered if each.language == language and handlers_of(contract(db, each.folder))
    ]
    planner = _Planner(db, language)
    loaded = planner.with_all_that_they_use(served)
    rows = [planner.row(module, module in served) for module in ordered if module in loaded]
    # A fixed step of a path goes before a parameter, so that `/orders/new` is not taken for `/orders/{id}`.
    routes = sorted(planner.routes, key=lambda route: [part.startswith(":") for part in route["parts"]])
    return Plan(site, planner.functions, {"modules": [row for row in rows if row], "routes": routes})


class _Planner:
    def __init__(self, db: Database, language: Language) -> None:
        self.functions: dict[str, Function] = {}
        self.routes: list[dict[str, Any]] = []
        self._db = db
        self._language = language

    def with_all_that_they_use(self, served: list[Module]) -> set[Module]:
        """These run in the router's process too, so their hooks must run even if they have no handler."""
        db, pending = self._db, list(served)
        found = set(served)
        for module in pending:
            own = contract(db, module.folder)
            named = [module_named(db, name) for name in (own.named_modules() if own else ())]
            for other in (*dependencies(db, module.folder), *named):
                if other and other not in found and self._can_load(other):
                    found.add(other)
                    pending.append(other)
        return found

    def row(self, module: Module, is_served: bool) -> dict[str, Any] | None:
        own = contract(self._db, module.folder)
        if own is None or not (is_served or own.lifecycle.hooks()):
            return None
        handlers, middleware = handlers_of(own) if is_served else [], own.interface.middleware
        for entry in handlers:
            self._add(module, entry)
            if route := own.transport.http.routes.get(entry):
                parts = [re.sub(r"^\{(.+)\}$", r":\1", part) for part in route.path.split("/")[1:]]
                self.routes.append(
                    {"method": route.method.upper(), "parts": parts, "target": f"{module.name}.{entry}"}
                )
        hooks = {hook: self._add(module, function) for hook, function in own.lifecycle.hooks().items()}
        return {
            "name": module.name,
            "default": handlers[0] if len(handlers) == 1 else own.interface.flat_entry or DEFAULT_ENTRY,
            "handlers": {
                entry: {"strings": _string_fields(own.entries[entry].input_schema)} for entry in handlers
            },
            "before": [self._middleware(module, target) for target in middleware.before if is_served],
            "after": [self._middleware(module, target) for target in middleware.after if is_served],
            **{hook: hooks.get(hook, "") for hook in ("setup", "health", "teardown")},
        }

    def _can_load(self, module: Module) -> bool:
        return bool(module.language and module.language.family == self._language.family)

    def _middleware(self, module: Module, target: str) -> str:
        # Middleware is often what checks a caller's rights, so it is never quietly left out.
        name, _, entry = target.partition(".")
        other = module_named(self._db, name)
        if not other or not self._can_load(other):
            raise UnwirableError(
                f"`{module.name}` has the middleware `{target}`, which is not in {self._language.name}"
            )
        return self._add(other, entry)

    def _add(self, module: Module, name: str) -> str:
        self.functions[f"{module.name}.{name}"] = Function(
            module.name, module.folder, *self._way_to(module, name)
        )
        return f"{module.name}.{name}"

    def _way_to(self, module: Module, name: str) -> tuple[str, str]:
        db, language = self._db, module.language or self._language
        ways = [
            (names.lookup(db, language, unit, spelling), unit, ".".join((spelling, *rest)))
            for unit, (first, *rest) in entry_starts(db, module, name)
            for spelling in language.spellings(first)
        ]
        # What is certainly there comes before what a file may make at run time.
        for target, unit, spelt in sorted(ways, key=lambda way: way[0] is None):
            if not isinstance(target, Missing):
                return unit, spelt
        raise UnwirableError(f"`{module.name}` does not define `{name}`")


def _string_fields(schema: Any) -> list[str]:
    """The fields whose text, in a URL or on the command line, is never read as JSON: `zip=01234`."""
    fields = schema.get("properties") if isinstance(schema, dict) else None
    return (
        [name for name, field in fields.items() if _takes_string(field)] if isinstance(fields, dict) else []
    )


def _takes_string(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return False
    kinds, choices = schema.get("type"), schema.get("enum") or [schema.get("const")]
    return "string" in (kinds if isinstance(kinds, list) else [kinds]) or (
        isinstance(choices, list) and all(isinstance(choice, str) for choice in choices)
    )
