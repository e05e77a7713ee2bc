"""Draws a puzzle's panels with OpenCV. Places are complex numbers until the last moment."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from analogyzoo.data import Array
from analogyzoo_figures.scenes import Fill, Layer
from analogyzoo_figures.shapes import TURNS

BLACK = (0, 0, 0)
SUBPIXEL_BITS = 4
SIZES = [1.3**-step for step in (4, 3, 2, 1, 0)]
NESTED_SIZES = 1 - 0.24 * np.arange(4)
SHADES = (255, 195, 135, 75, 0)
LATTICE = np.array([complex(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])
SQUARE_ORBIT = LATTICE[[5, 8, 7, 6, 3, 0, 1, 2]]
COPY_PLACES = [
    [0.64 * LATTICE[:count] for count in range(1, 10)],
    [0.64 * LATTICE[:count].imag + 0.64j * LATTICE[:count].real for count in range(1, 10)],
    [0.64 * LATTICE[:count].conj() for count in range(1, 10)],
    [
        0.64 * LATTICE[list(map(int, pips))]
        for pips in ["4", "35", "246", "0268", "02468", "023568", "0234568", "01235678", "012345678"]
    ],
]
"""By layout and count: along rows, down columns, up from the bottom, or as on dice."""
STROKES = np.array(
    [
        *(SQUARE_ORBIT[[corner, (corner + 2) % 8]] for corner in (1, 3, 5, 7)),
        *(SQUARE_ORBIT[[middle, (middle + 2) % 8]] for middle in (0, 2, 4, 6)),
        *(SQUARE_ORBIT[[end, end + 4]] for end in range(4)),
    ]
)
"""A square's sides, a diamond's sides, and four lines through the middle."""
SECTORS = np.column_stack([np.zeros(8), np.roll(TURNS, 1), TURNS])
RING_RADII = (1, 0.58, 0.33, 0.17)
_ALONG = np.linspace(-1, 1, 17)
WAVES = [
    np.array([[-1, 1]], complex),
    (_ALONG[::2] + 0.09j * (-1) ** np.arange(9))[None],
    (_ALONG + 0.13j * np.sin(np.pi * _ALONG))[None],
    np.linspace(-1, 0.76, 5)[:, None] + [0, 0.24 + 0j],
]
"""`[pieces, points]` of one straight, zigzag, wavy or dashed line."""


class Stroke(NamedTuple):
    """Outlines or lines that one call can draw."""

    points: Array
    """`[pieces, points]`."""
    closed: bool
    fill: Fill = "none"


class Painter:
    """For the panels of one puzzle, whose layers often look the same from one panel to the next."""

    def __init__(self, layers: Sequence[Layer], side: int, zoom: float, bold: bool) -> None:
        self.layers = layers
        self.side = side
        self.thickness = max(1, round(side / 80 * (1.5 if bold else 1) - 0.1))
        self.scale = zoom * (side / 2 - 1) * 2**SUBPIXEL_BITS
        self.middle = (side - 1) / 2 * 2**SUBPIXEL_BITS * (1 + 1j)
        self._known: dict[tuple[int, ...], list[Stroke]] = {}

    def paint(self, panels: Sequence[tuple[int, ...]], out: Array) -> None:
        """Into uint8 `[P, channels, side, side]`. A panel lists the values of each layer's attributes in turn."""
        fills = (fill for layer in self.layers for fill in layer.fills)
        has_colour = any(isinstance(fill, tuple) and len(set(fill)) > 1 for fill in fills)
        canvases = np.full((len(panels), self.side, self.side, 3 if has_colour else 1), 255, np.uint8)
        for canvas, panel in zip(canvases, panels, strict=True):
            self._paint_panel(canvas, panel)
        strip: Array = canvases.reshape(-1, self.side, canvases.shape[3])
        if has_colour and out.shape[1] == 1:
            strip = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
        planes = cv2.split(strip)  # far quicker than NumPy's transposing
        for channel in range(out.shape[1]):
            out[:, channel] = planes[channel % len(planes)].reshape(-1, self.side, self.side)

    def _paint_panel(self, canvas: Array, panel: tuple[int, ...]) -> None:
        start = 0
        for place, layer in enumerate(self.layers):
            values = panel[start : start + len(layer.attributes)]
            start += len(values)
            key = (place, *values)
            if key not in self._known:
                self._known[key] = self._strokes(layer, dict(zip(layer.attributes, values, strict=True)))
            for points, closed, fill in self._known[key]:
                pieces = list(points)
                if isinstance(fill, tuple):
                    cv2.fillPoly(canvas, pieces, fill, shift=SUBPIXEL_BITS)
                elif fill != "none":
                    mask = cv2.fillPoly(np.zeros(canvas.shape[:2], np.uint8), pieces, [1], shift=SUBPIXEL_BITS)
                    cv2.copyTo(_hatching(fill, self.side, canvas.shape[2]), mask, canvas)
                cv2.polylines(canvas, pieces, closed, BLACK, self.thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def _strokes(self, layer: Layer, values: dict[str, int]) -> list[Stroke]:
        """With their points in fixed-point pixels, `[pieces, points, 2]`."""
        offset = self.middle + self.scale * layer.centre
        strokes = []
        for points, closed, fill in {"figure": _figure, "lines": _lines}.get(layer.kind, _parts)(layer, values):
            pixels = (points * self.scale + offset).view(float).astype(np.int32)
            strokes.append(Stroke(pixels.reshape(len(points), -1, 2), closed, fill))
        return strokes


def _figure(layer: Layer, values: dict[str, int]) -> list[Stroke]:
    outline = layer.shapes[values.get("shape", 0)].outline
    mirror = values.get("mirror", 0)
    if mirror in (1, 2):
        outline = outline.conj()
    sign = -1 if mirror & 1 else 1  # bit 0 swaps left and right, and bit 1 top and bottom
    outline = outline * (sign * layer.radius * SIZES[values.get("size", -1)] * TURNS[values.get("turn", 0)])
    fill = layer.fills[values.get("fill", 0)]
    if "shade" in values:
        grey = SHADES[values["shade"]]
        fill = (grey, grey, grey)
    if "nesting" in values:
        return [Stroke(outline * NESTED_SIZES[: values["nesting"] + 1, None], closed=True)]
    if "count" in values:
        return [Stroke(outline + COPY_PLACES[layer.layout][values["count"]][:, None], True, fill)]
    if "orbit" in values:
        outline = outline + 0.78 * (SQUARE_ORBIT if layer.layout else TURNS)[values["orbit"]]
    if "across" in values:
        outline = outline + 0.62 * complex(values["across"] - 1, values["down"] - 1)
    return [Stroke(outline[None], True, fill)]


def _lines(layer: Layer, values: dict[str, int]) -> list[Stroke]:
    count = values["line count"] + 1
    turn = layer.radius * TURNS[values.get("direction", layer.layout)]
    heights = 0.3j * (np.arange(count) - (count - 1) / 2)
    pieces = (0.8 * WAVES[values.get("wave", 0)] + heights[:, None, None]) * turn
    return [Stroke(pieces.reshape(-1, pieces.shape[2]), closed=False)]


def _parts(layer: Layer, values: dict[str, int]) -> list[Stroke]:
    shown = [part for bit, part in enumerate(layer.parts) if values["parts"] >> bit & 1]
    radius = layer.radius
    [fill] = layer.fills
    outlines = {part: radius * layer.shapes[part % len(layer.shapes)].outline[None] for part in shown}
    match layer.kind:
        case "strokes":
            return [Stroke(0.9 * radius * STROKES[shown], closed=False)]
        case "marks":
            return [Stroke(0.25 * outlines[part] + 0.75 * radius * LATTICE[part], True, fill) for part in shown]
        case "rings":
            return [Stroke(RING_RADII[part] * outlines[part], closed=True) for part in shown]
    sectors = [Stroke(radius * SECTORS[part, None], True, fill) for part in shown]
    return [Stroke(radius * TURNS[None], closed=True), *sectors]


@cache
def _hatching(fill: str, side: int, channels: int) -> Array:
    """uint8 `[side, side, channels]`."""
    y, x = np.mgrid[:side, :side] * 80 // side
    ink = (x + y) % 6 < 2 if fill == "stripes" else (x % 5 == 0) | (y % 5 == 0)
    return np.where(ink, 0, 255).astype(np.uint8)[..., None].repeat(channels, axis=2)
