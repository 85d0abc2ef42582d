"""Reads the modules, their health and their dependencies from the live graph."""

from collections import Counter

from yanxi.engine.database import Database, query
from yanxi.knowledge.diagram.model import Edge, Health, Node, Relation
from yanxi.knowledge.summary import purpose
from yanxi.model.errors import counted
from yanxi.rules.verdict import module_diagnostics
from yanxi.semantics.contract_uses import all_dependencies, all_dependents
from yanxi.semantics.dependencies import build_order, crossings
from yanxi.semantics.modules import contract, module_files, modules


def architecture(db: Database) -> tuple[dict[str, Node], dict[tuple[str, str], Edge]]:
    """Modules that share a name, which is an error of its own, share a box."""
    nodes: dict[str, Node] = {}
    edges: dict[tuple[str, str], Edge] = {}
    tangles, is_mixed = 0, len({module.language for module in modules(db).values()}) > 1
    for group in build_order(db):
        tangles += len(group) > 1
        for module in group:
            own = contract(db, module.folder)
            status = own.status if own else "no valid contract"
            health, verdict = _health(db, module.name, status)
            cycle = tangles if len(group) > 1 else 0
            uses, users = all_dependencies(db, module.folder), all_dependents(db, module.folder)
            details = [
                verdict,
                status * (status != "active"),
                f"cycle {cycle}" * bool(cycle),
                module.language.name if module.language and is_mixed else "",
                f"uses {len(uses)}" * bool(uses),
                f"used by {len(users)}" * bool(users),
            ]
            detail = " · ".join(filter(None, details))
            nodes[module.name] = Node(
                module.name, "module", purpose(db, module.folder), detail, health, cycle
            )
            counts = _import_counts(db, module.folder)
            for other in uses:
                relation: Relation = "imports" if counts[other.folder] else "declared"
                if own and counts[other.folder] and other.name not in own.dependencies:
                    relation = "undeclared"
                if other.name != module.name:
                    edge = Edge(module.name, other.name, relation, counts[other.folder])
                    edges[edge.ends] = edge
    return nodes, edges


def _health(db: Database, name: str, status: str) -> tuple[Health, str]:
    # A tangle is reported in just one of its modules, and has a mark of its own here.
    found = Counter(
        each.severity
        for each in module_diagnostics(db, name)
        if each.code != "dependency-cycle" or each.severity == "error"
    )
    if found["error"]:
        return "errors", counted(found["error"], "error")
    verdict = counted(found["warning"], "warning") if found["warning"] else ""
    if status in ("deprecated", "archived"):
        return "retired", verdict
    return "warnings" if verdict else "sound", verdict


@query
def _import_counts(db: Database, folder: str) -> Counter[str]:
    files = module_files(db, folder)
    return Counter(other.folder for path in files for _, other in crossings(db, path, folder))
