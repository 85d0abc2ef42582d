"""A Mermaid flowchart, which the viewer lays out."""

import re

from yanxi.knowledge.diagram import styles
from yanxi.knowledge.diagram.model import Diagram
from yanxi.knowledge.diagram.styles import Look

_BRACKETS = {"rectangle": ("(", ")"), "cylinder": ("[(", ")]"), "hexagon": ("{{", "}}")}


def mermaid(diagram: Diagram) -> str:
    # Numbered, since a module may be called `end` or `graph`.
    ids = {node.name: f"n{index}" for index, node in enumerate(diagram.nodes)}
    lines = []
    arrows = []
    for node in diagram.nodes:
        text = "<br/>".join(_escaped(part) for part in (node.name, node.detail) if part)
        lines += _box(ids[node.name], text, styles.box_look(node))
    for edge in diagram.edges:
        label = f'|"{_escaped(edge.label)}"|' if edge.label else ""
        lines.append(f"{ids[edge.source]} -->{label} {ids[edge.target]}")
        arrows.append(styles.arrow_look(edge))
    # One box of text: as a subgraph of samples, the legend would be larger than the diagram.
    meanings = (f"{look.in_words}: {look.meaning}" for look in styles.legend(diagram))
    legend = "<br/>".join(map(_escaped, [diagram.caption, *meanings]))
    lines += [
        f'legend["{legend}"]',
        f"style legend fill:#ffffff,stroke:#d1d5db,color:{styles.TEXT_COLOUR},font-size:11px",
    ]
    lines += [f"linkStyle {index} {_stroke(look)}" for index, look in enumerate(arrows)]
    return "flowchart TB\n" + "".join(f"  {line}\n" for line in lines)


def _box(key: str, text: str, look: Look) -> list[str]:
    opening, closing = _BRACKETS[look.shape]
    return [
        f'{key}{opening}"{text}"{closing}',
        f"style {key} fill:{look.fill},color:{styles.TEXT_COLOUR},{_stroke(look)}",
    ]


def _stroke(look: Look) -> str:
    dashes = ",stroke-dasharray:5 3" if look.is_dashed else ""
    return f"stroke:{look.stroke},stroke-width:{look.width}px{dashes}"


def _escaped(text: str) -> str:
    """Entity codes for all that Mermaid, Markdown or HTML could read as more than text."""
    special = r"[^\w .,·-]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(special, lambda match: f"#{ord(match[0])};", styles.one_line(text))
