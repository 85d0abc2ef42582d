"""The router of an added language, from its template."""

from yanxi.languages.router_features import RouterFeature
from yanxi.languages.routers import Plan, Router, UnwirableError
from yanxi.languages.templated.language import Templated
from yanxi.languages.templated.placeholders import render


def features(language: Templated) -> frozenset[RouterFeature]:
    return frozenset(language.template.wire.enforces)


def router(language: Templated, plan: Plan) -> Router | None:
    wire = language.template.wire
    if not wire.router_tmpl:
        return None
    try:
        lines = language.listing(
            (key, each.module, each.unit, each.name) for key, each in plan.functions.items()
        )
    except ValueError as error:
        raise UnwirableError(str(error)) from None
    command = wire.run or language.template.checks.test_runtime + " {{.File}}"
    source = render(wire.router_tmpl, lines | {"Table": plan.table_json})
    return Router(source, render(command, {"File": "{path}"}).strip())
