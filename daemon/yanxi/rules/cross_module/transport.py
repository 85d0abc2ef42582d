"""The rules that check a contract's middleware and HTTP routes."""

import re
from collections.abc import Iterator

from yanxi.engine.database import Database, Index
from yanxi.model.errors import correction, no_such
from yanxi.model.findings import Finding, Place
from yanxi.rules.cross_module.calls import unknown_entries
from yanxi.rules.rule import contract_rule
from yanxi.rules.suggestions import unknown_module
from yanxi.semantics.declared import Declared, declared
from yanxi.semantics.modules import contract, modules

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")


@contract_rule(3, "error")
def middleware_unknown(db: Database, own: Declared) -> Iterator[Finding]:
    """The `middleware` of a module or an entry names something that is not an entry of a module.

    The router runs each `module.entry` before or after the handlers.

        "middleware": {"before": ["auth"]}

    Write it as `module.entry`, such as `auth.verify`.
    """
    named = []
    for target, pointer in own.contract.middleware_pointers():
        module, _, entry = target.partition(".")
        if not entry:
            yield Finding(*own.value(*pointer), f"`{target}` must be written as `module.entry`")
        else:
            yield from unknown_module(db, module, own.value(*pointer))
            named.append((module, entry, own.value(*pointer)))
    yield from unknown_entries(db, named)


@contract_rule(3, "error")
def route_invalid(db: Database, own: Declared) -> Iterator[Finding]:
    """An HTTP route names no entry, has a bad method or path, or is the same as another route.

        "routes": {"place": {"method": "SEND", "path": "orders"}}

    Name an entry of this module, use an HTTP method, start the path with `/`, and keep each pair of method
    and path to one entry in the project.
    """
    routes = own.contract.transport.http.routes
    within = ("transport", "http", "routes")
    yield from unknown_entries(db, ((own.module.name, entry, own.key(*within, entry)) for entry in routes))
    for entry, route in routes.items():
        pointer = (*within, entry)
        if route.method.upper() not in _METHODS:
            message = no_such("HTTP method", route.method, _METHODS)
            yield Finding(*own.value(*pointer, "method"), message, data=correction(route.method, _METHODS))
        if not re.fullmatch(r"/[^\s?#]*", route.path):
            yield Finding(
                *own.value(*pointer, "path"), "a path must start with `/`, with no space, `?` or `#`"
            )
        claims = sorted(_claims(db, (route.method.upper(), route.path)).items())
        rivals = [
            (folder, name)
            for folder, named in claims
            for name in named
            if (folder, name) != (own.module.folder, entry)
        ]
        if rivals and (other := declared(db, rivals[0][0])):
            message = (
                f"{route.method.upper()} {route.path} also leads to `{other.module.name}.{rivals[0][1]}`"
            )
            place = Place(*other.key("transport", "http", "routes", rivals[0][1]), "the other route")
            yield Finding(*own.value(*pointer, "path"), message, (place,))


def _routes(db: Database, folder: str) -> dict[tuple[str, str], list[str]]:
    own = contract(db, folder)
    if own is None:
        return {}
    claimed: dict[tuple[str, str], list[str]] = {}
    for entry, route in own.transport.http.routes.items():
        claimed.setdefault((route.method.upper(), route.path), []).append(entry)
    return claimed


_claims = Index(modules, _routes)
