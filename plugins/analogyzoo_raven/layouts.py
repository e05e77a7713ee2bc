"""The vocabulary of RAVEN (Zhang et al. 2019): layouts, their components, and the shapes in a panel."""

import re
from typing import NamedTuple

FILE_NAME = re.compile(r"RAVEN_(\d+)_(train|val|validation|test)\.npz", re.IGNORECASE)
ASPECTS = ("position", "type", "size", "colour")
"""What a component's four rules govern. The first may govern the count instead."""
TYPE, SIZE, COLOUR, ANGLE = range(4)
RULED = (TYPE, SIZE, COLOUR)
"""Angle is noise, and never follows a rule."""


class Component(NamedTuple):
    """Square slots that each hold at most one shape. Lengths are fractions of the panel's side."""

    centres: tuple[tuple[float, float], ...]
    """(row, column) of each slot, in reading order."""
    side: float
    levels: tuple[range, ...] = (range(5), range(6), range(10), range(8))
    """What each attribute may be."""


class Layout(NamedTuple):
    name: str
    folder: str
    components: tuple[Component, ...]
    divider: str | None = None


class Part(NamedTuple):
    """The shapes that one component shows in one panel."""

    slots: tuple[int, ...]
    looks: tuple[tuple[int, ...], ...]
    """`looks[attribute][n]` is the level of the shape in `slots[n]`."""

    def with_look(self, attribute: int, levels: tuple[int, ...]) -> Part:
        return Part(self.slots, (*self.looks[:attribute], levels, *self.looks[attribute + 1 :]))


Panel = tuple[Part, ...]


def _grid(*places: float) -> tuple[tuple[float, float], ...]:
    return tuple((row, column) for row in places for column in places)


def _half(row: float, column: float) -> Component:
    return Component(((row, column),), 0.5)


_OUTER = Component(_grid(0.5), 1, (range(5), range(3, 6), range(1), range(8)))
_INNER_GRID = Component(_grid(0.42, 0.58), 0.15, (range(5), range(2, 6), range(10), range(8)))

LAYOUTS = {
    layout.name: layout
    for layout in (
        Layout("Center", "center_single", (Component(_grid(0.5), 1),)),
        Layout("2x2Grid", "distribute_four", (Component(_grid(0.25, 0.75), 0.5),)),
        Layout("3x3Grid", "distribute_nine", (Component(_grid(0.16, 0.5, 0.83), 0.33),)),
        Layout("L-R", "left_center_single_right_center_single", (_half(0.5, 0.25), _half(0.5, 0.75)), "column"),
        Layout("U-D", "up_center_single_down_center_single", (_half(0.25, 0.5), _half(0.75, 0.5)), "row"),
        Layout("O-IC", "in_center_single_out_center_single", (_OUTER, Component(_grid(0.5), 0.33))),
        Layout("O-IG", "in_distribute_four_out_center_single", (_OUTER, _INNER_GRID)),
    )
}


def layout_of(folder: str) -> str:
    return next((layout.name for layout in LAYOUTS.values() if layout.folder == folder.lower()), folder)
