"""All rules. A new one is a decorated function in a file below this package."""

from functools import cache

from yanxi.model.discovery import instances_in
from yanxi.model.errors import UserError, no_such
from yanxi.rules.rule import Rule, Scope


@cache
def rules() -> dict[str, Rule]:
    """By code, in order of stage."""
    ordered = sorted(instances_in(__package__, Rule), key=lambda rule: (rule.stage or 99, rule.code))
    return {rule.code: rule for rule in ordered}


@cache
def rules_for(*scopes: Scope) -> list[Rule]:
    return [rule for rule in rules().values() if rule.scope in scopes]


def require_rule(code: str) -> Rule:
    if rule := rules().get(code.lower()):
        return rule
    raise UserError(no_such("rule", code, rules()))
