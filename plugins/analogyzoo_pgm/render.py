"""Draws panels as PGM has them.

Matplotlib drew the real ones, so it draws each line and shape here, once. Panels are then mixed from those in bulk.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from math import ceil
from typing import Any

import cv2
import numpy as np
from PIL import Image
lazy import matplotlib
lazy from matplotlib.backends.backend_agg import FigureCanvasAgg
lazy from matplotlib.figure import Figure
lazy from matplotlib.patches import Circle

from analogyzoo.data import Array, to_panels
from analogyzoo.plugin import PanelFormat

SIDE = 160
DPI = 80
CELL = 40
"""Shapes stand in the middle of 3 x 3 cells of this size, around the panel's centre."""
MARKERS = "o^sph8*"
AREAS = 200 + 95 * np.arange(10)
SHAPE_GREYS = 256 * np.arange(1, 11) // 11
LINE_GREYS = np.array([0, 26, 51, 77, 102, 128, 153, 179, 204, 230])
LINES = [
    ([0, 1], [1, 0]),
    ([0, 1], [0, 1]),
    ([0.5, 0.5], [0, 1]),
    ([0, 1], [0.5, 0.5]),
    ([0.5, 1, 0.5, 0, 0.5], [0, 0.5, 1, 0.5, 0]),
]
"""The x and the y of the two diagonals, the vertical, the horizontal and the diamond. The circle lies on top."""
ARRANGEMENT_BYTES = 16 * 4 * 9
ABSENT = -1


@contextmanager
def matplotlib_defaults() -> Iterator[None]:
    """A user's own style must not change the puzzles."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        yield


def arrange(sets: dict[str, Array], noise: Array) -> tuple[Array, Array]:
    """Deals the values of each of n panels' sets out to its objects, in a random order.

    Gives the type, size and colour of each place's shape, `[3, n, 9]`, and each line's colour, `[n, 6]`.
    """
    keys = noise.reshape(-1, 4, 9).transpose(1, 0, 2)
    looks = zip(("shape type", "shape size", "shape colour"), keys, strict=False)
    shapes = np.stack([_dealt(sets[aspect], sets["shape position"], own) for aspect, own in looks])
    return shapes, _dealt(sets["line colour"], sets["line type"], keys[3, :, :6])


def render(shapes: Array, lines: Array, format: PanelFormat) -> Array:
    """uint8 `[n, channels, H, W]`, from what `arrange` gives."""
    side = min(SIDE, 8 * ceil(format.size / 8))  # so that the cells begin on whole pixels
    panels = np.empty((len(lines), side, side), np.uint8)
    kinds = (lines != ABSENT) @ (1 << np.arange(6))
    greys = np.column_stack([np.full(len(lines), 255), LINE_GREYS[lines]]).astype(np.float32)
    for kind in np.unique(kinds).tolist():
        alike = kinds == kind
        mixed = cv2.convertScaleAbs(greys[alike] @ _line_weights(kind, side, format.resize))
        panels[alike] = mixed.reshape(-1, side, side)

    cell = side // 4
    through, fills = _sprites(cell, format.resize)
    panel, place = np.nonzero(shapes[0] != ABSENT)
    if len(panel):
        kind, size, colour = shapes[:, panel, place]
        inner = slice(cell // 2, cell // 2 + 3 * cell)
        cells = panels[:, inner, inner].reshape(-1, 3, cell, 3, cell)  # a view
        where = panel, place // 3, slice(None), place % 3
        behind = cv2.multiply(cells[where].reshape(len(panel), -1), through[kind, size], scale=1 / 255)
        cells[where] = cv2.add(behind, fills[kind, size, colour]).reshape(-1, cell, cell)
    return to_panels(panels, format)


def _dealt(values: Array, objects: Array, keys: Array) -> Array:
    """Sets `[n]` of values and of the objects that are there, and random `keys` `[n, objects]`, to each one's value."""
    present = objects[:, None] >> np.arange(keys.shape[1]) & 1
    turns = (keys + 256 * (1 - present)).argsort(axis=1, kind="stable").argsort(axis=1)
    return np.where(present, _members()[values[:, None], turns], ABSENT)


@cache
def _members() -> Array:
    """`[set, turn]`: the members of each set of ten values, over and over."""
    sets = ([value for value in range(10) if bits >> value & 1] or [0] for bits in range(1024))
    return np.array([(members * 9)[:9] for members in sets])


@cache
def _line_weights(kind: int, side: int, resize: str) -> Array:
    """`[1 + 6, pixels]`: each pixel's share of the paper and of each line, given the set of lines `kind`."""
    weights = np.zeros((7, SIDE, SIDE), np.float32)
    weights[0] = 1
    for line, cover in enumerate(_line_covers()):
        if kind >> line & 1:
            weights *= 1 - cover
            weights[1 + line] = cover
    return np.stack([_resized(plane, side, resize).flatten() for plane in weights])


@cache
@matplotlib_defaults()
def _line_covers() -> list[Array]:
    covers = []
    for line in [*LINES, None]:
        axes = _blank_axes(SIDE, SIDE, "black")
        if line:
            axes.plot(*line, color="white", linewidth=3.5)
        else:
            axes.add_patch(Circle((0.5, 0.5), 0.2, fill=False, edgecolor="white", linewidth=3.5))
        covers.append(_pixels(axes))
    return covers


@cache
def _sprites(cell: int, resize: str) -> tuple[Array, Array]:
    """uint8: how much of the ground shows `[type, size, pixels]`, and what is added `[type, size, colour, pixels]`."""
    through, inside = (
        np.array([[_resized(sprite, cell, resize).flatten() for sprite in row] for row in _shapes_on(*colours)])
        for colours in (("white", "black"), ("black", "white"))
    )
    fills = inside[:, :, None] * SHAPE_GREYS[:, None]
    return (255 * through).round().clip(0, 255).astype(np.uint8), fills.round().clip(0, 255).astype(np.uint8)


@cache
@matplotlib_defaults()
def _shapes_on(ground: str, fill: str) -> Array:
    """`[type, size, CELL, CELL]`, from 0 to 1. The outline is black."""
    axes = _blank_axes(CELL * len(AREAS), CELL * len(MARKERS), ground)
    across = (np.arange(len(AREAS)) + 0.5) / len(AREAS)
    for row, marker in enumerate(MARKERS):
        height = 1 - (row + 0.5) / len(MARKERS)
        for x, area in zip(across, AREAS, strict=True):  # one by one, for a lone marker snaps to whole pixels
            axes.scatter(x, height, s=area, marker=marker, facecolor=fill, edgecolor="black", linewidth=1)
    return _pixels(axes).reshape(len(MARKERS), CELL, len(AREAS), CELL).transpose(0, 2, 1, 3)


def _blank_axes(width: int, height: int, ground: str) -> Any:
    axes = Figure((width / DPI, height / DPI), DPI, facecolor=ground).add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()
    return axes


def _pixels(axes: Any) -> Array:
    canvas = FigureCanvasAgg(axes.figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., 0].astype(np.float32) / 255


def _resized(plane: Array, side: int, resize: str) -> Array:
    return np.asarray(
        Image.fromarray(np.ascontiguousarray(plane)).resize((side, side), Image.Resampling[resize.upper()])
    )
