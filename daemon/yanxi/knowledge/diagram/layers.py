"""Assigns boxes to rows and columns for `layout.py`. The fast-sugiyama library ranks and orders them."""

from collections import defaultdict
from dataclasses import dataclass

from yanxi.knowledge.diagram.model import Diagram
from yanxi.semantics.dependencies import strong_components

BOX_WIDTH = 190
BOX_HEIGHT = 76
BOX_GAP = 30
_LANE_WIDTH = 4


@dataclass(eq=False)
class GridSlot:
    """The middle of a box, or with no name, of the lane in which an arrow passes a row."""

    row: int
    x: int
    name: str | None

    @property
    def half_width(self) -> int:
        return (_LANE_WIDTH if self.name is None else BOX_WIDTH) // 2


def layered(diagram: Diagram) -> tuple[list[GridSlot], dict[tuple[str, str], list[GridSlot]]]:
    """The slots of the boxes that have arrows, and for each upper and lower box, the slots that join them."""
    neighbours: dict[str, list[str]] = {node.name: [] for node in diagram.nodes}
    for edge in diagram.edges:
        neighbours[edge.source].append(edge.target)
        neighbours[edge.target].append(edge.source)
    order = {name: index for index, name in enumerate(neighbours)}
    slots: list[GridSlot] = []
    chains: dict[tuple[str, str], list[GridSlot]] = {}
    for component in sorted(strong_components(neighbours), key=lambda names: (-len(names), min(names))):
        if len(component) == 1:
            break
        part, links = _ranked(sorted(component, key=order.__getitem__), neighbours)
        below = dict(links)
        for upper, lower in links:
            if upper.name is not None:
                chain = [upper, lower]
                while (name := chain[-1].name) is None:
                    chain.append(below[chain[-1]])
                chains[upper.name, name] = chain
        _space_out(part, max((slot.x + slot.half_width + BOX_GAP for slot in slots), default=0))
        slots += part
    return slots, chains


def _ranked(
    names: list[str], neighbours: dict[str, list[str]]
) -> tuple[list[GridSlot], list[tuple[GridSlot, GridSlot]]]:
    """One connected part at a time: given several, the library may number a lane like a box."""
    # Imported here, as the daemon loads every tool when it starts.
    from fast_sugiyama import from_edges

    number = {name: index for index, name in enumerate(names)}
    pairs = {(number[name], number[other]) for name in names for other in neighbours[name]}
    downwards = sorted((upper, lower) for upper, lower in pairs if upper < lower)
    [(positions, _, _, steps)] = from_edges(downwards, vertex_spacing=BOX_WIDTH + BOX_GAP, dummy_size=0.1)
    rows = {y: row for row, y in enumerate(sorted({y for _, (_, y) in positions}, reverse=True))}
    slots = {
        key: GridSlot(rows[y], round(x), names[int(key)] if int(key) < len(names) else None)
        for key, (x, y) in sorted(positions, key=lambda position: position[1])
    }
    return list(slots.values()), [(slots[upper], slots[lower]) for upper, lower in steps or ()]


def _space_out(slots: list[GridSlot], left: int) -> None:
    """The library knows no sizes. Give each slot its room, and keep together what it has aligned."""
    columns = defaultdict(list)
    for slot in slots:
        columns[slot.x].append(slot)
    free: dict[int, int] = defaultdict(lambda: left)
    shift = left - min(columns)
    for x, column in sorted(columns.items()):
        shift = max(shift, *(free[slot.row] + slot.half_width - x for slot in column))
        for slot in column:
            slot.x = max(x + shift, free[slot.row] + slot.half_width)
            free[slot.row] = slot.x + slot.half_width + BOX_GAP // 2
