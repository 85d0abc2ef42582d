"""Finds the subschemas that are written alike, so that a search need not look inside an unchanged part."""

from collections.abc import Collection, Hashable

from yanxi.handlers.schemas.json_values import canonical
from yanxi.handlers.schemas.keywords import HINTS
from yanxi.handlers.schemas.limits import Budget
from yanxi.handlers.schemas.normal_form import SchemaNode, reachable

_UNORDERED = ("allOf", "anyOf", "oneOf")


def representatives_among(roots: Collection[SchemaNode], budget: Budget) -> dict[SchemaNode, SchemaNode]:
    """Maps each node to the first that equals it, annotations, order and references aside.

    Nodes start in groups by their own keywords, and a group is split until its members' children are in
    the same groups too. Unlike hashing from the leaves up, that works for recursive schemas.
    """
    everything = reachable(roots)
    targets = {node: _behind_references(node, budget) for node in everything}
    nodes = list(dict.fromkeys(targets.values()))
    groups = _numbered({node: _own_keywords(node) for node in nodes})
    parents = [node for node in nodes if node.children]
    while True:
        budget.spend(len(nodes) // 2)
        signatures: dict[SchemaNode, Hashable] = dict(groups)
        for node in parents:
            children = []
            for keyword, under in sorted(node.children.items()):
                named = [
                    ("" if keyword in _UNORDERED else key, groups[targets[child]])
                    for key, child in under.items()
                ]
                children.append((keyword, *sorted(named)))
            signatures[node] = (groups[node], *children)
        finer = _numbered(signatures)
        if finer == groups:
            break
        groups = finer
    first: dict[int, SchemaNode] = {}
    return {node: first.setdefault(groups[target], target) for node, target in targets.items()}


def _behind_references(node: SchemaNode, budget: Budget) -> SchemaNode:
    while list(node.children) == ["allOf"] and len(node.under("allOf")) == 1:
        if any(keyword not in HINTS for keyword in node.keywords):
            break
        budget.spend()
        node = next(node.inside(("allOf",)))
    return node


def _own_keywords(node: SchemaNode) -> str:
    assertions = {keyword: value for keyword, value in node.keywords.items() if keyword not in HINTS}
    for keyword in ("type", "enum", "required"):
        if isinstance(assertions.get(keyword), list):
            assertions[keyword] = sorted(map(canonical, assertions[keyword]))
    return canonical(assertions)


def _numbered(signatures: dict[SchemaNode, Hashable]) -> dict[SchemaNode, int]:
    numbers: dict[Hashable, int] = {}
    return {node: numbers.setdefault(signature, len(numbers)) for node, signature in signatures.items()}
