"""What a diagram shows, before anything has a place."""

from typing import Literal, NamedTuple

AddedKind = Literal["database", "gateway", "external"]
Health = Literal["sound", "warnings", "errors", "retired"]
Relation = Literal["imports", "undeclared", "declared", "added"]


class Node(NamedTuple):
    name: str
    kind: Literal["module"] | AddedKind = "module"
    purpose: str = ""
    detail: str = ""
    health: Health = "sound"
    cycle: int = 0
    """The number of the tangle that it is in, from 1; 0 for none."""
    is_focus: bool = False


class Edge(NamedTuple):
    source: str
    target: str
    relation: Relation = "imports"
    imports: int = 0
    label: str = ""
    closes_cycle: bool = False
    is_requested: bool = False
    """Whether a caller named it, so that it is always drawn."""

    @property
    def ends(self) -> tuple[str, str]:
        return self.source, self.target


class Diagram(NamedTuple):
    title: str
    caption: str
    nodes: tuple[Node, ...]
    """Users before what they use, as far as cycles allow."""
    edges: tuple[Edge, ...]
