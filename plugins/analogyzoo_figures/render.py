"""Draws a puzzle's panels with OpenCV. Places are complex numbers until the last moment."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from analogyzoo.data import Array
from analogyzoo_figures.fills import BLACK, WHITE
from analogyzoo_figures.layers import Layer
from analogyzoo_figures.strokes import Stroke, strokes_of

SUBPIXEL_BITS = 4


class Pen(NamedTuple):
    """How one puzzle is drawn."""

    zoom: float
    width: float
    """That of its lines, in pixels of a panel of 80."""
    outlines: bool
    """Whether a filled figure has a black outline."""
    wobble: float = 0
    """How much each panel is stretched, skewed and turned at random, as figures placed by hand are."""
    seed: int = 0


class Painter:
    """For the panels of one puzzle, whose layers often look the same from one panel to the next."""

    def __init__(self, layers: Sequence[Layer], side: int, pen: Pen) -> None:
        self.layers = layers
        self.side = side
        self.thickness = max(1, round(side / 80 * pen.width - 0.1))
        self.pen = pen
        self.scale = pen.zoom * (side / 2 - 1) * 2**SUBPIXEL_BITS
        self.middle = (side - 1) / 2 * 2**SUBPIXEL_BITS
        self._known: dict[tuple[int, ...], list[Stroke]] = {}

    def paint(self, panels: Sequence[tuple[int, ...]], out: Array) -> None:
        """Into uint8 `[P, channels, side, side]`. A panel lists the values of each layer's attributes in turn."""
        fills = (fill for layer in self.layers for fill in layer.fills)
        has_colour = any(isinstance(fill, tuple) and len(set(fill)) > 1 for fill in fills)
        canvases = np.full((len(panels), self.side, self.side, 3 if has_colour else 1), 255, np.uint8)
        warps = np.eye(2) + np.random.default_rng(self.pen.seed).normal(0, self.pen.wobble, (len(panels), 2, 2))
        for canvas, panel, warp in zip(canvases, panels, warps, strict=True):
            self._paint_panel(canvas, panel, warp)
        strip: Array = canvases.reshape(-1, self.side, canvases.shape[3])
        if has_colour and out.shape[1] == 1:
            strip = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
        planes = cv2.split(strip)  # far quicker than NumPy's transposing
        for channel in range(out.shape[1]):
            out[:, channel] = planes[channel % len(planes)].reshape(-1, self.side, self.side)

    def _paint_panel(self, canvas: Array, panel: tuple[int, ...], warp: Array) -> None:
        start = 0
        for place, layer in enumerate(self.layers):
            values = panel[start : start + len(layer.attributes)]
            start += len(values)
            key = (place, *values)
            if key not in self._known:
                self._known[key] = self._strokes(layer, dict(zip(layer.attributes, values, strict=True)))
            for points, closed, fill in self._known[key]:
                pieces = list((points @ warp + self.middle).astype(np.int32))
                if isinstance(fill, tuple):
                    cv2.fillPoly(canvas, pieces, fill, shift=SUBPIXEL_BITS)
                elif fill != "none":
                    mask = cv2.fillPoly(np.zeros(canvas.shape[:2], np.uint8), pieces, [1], shift=SUBPIXEL_BITS)
                    cv2.copyTo(_hatching(fill, self.side, canvas.shape[2]), mask, canvas)
                edge = fill if isinstance(fill, tuple) and fill != WHITE and not self.pen.outlines else BLACK
                cv2.polylines(canvas, pieces, closed, edge, self.thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def _strokes(self, layer: Layer, values: dict[str, int]) -> list[Stroke]:
        """With their points in fixed-point pixels from the panel's centre, `[pieces, points, 2]`."""
        strokes = []
        for points, closed, fill in strokes_of(layer, values):
            pixels = ((points + layer.centre) * self.scale).view(float)
            strokes.append(Stroke(pixels.reshape(len(points), -1, 2), closed, fill))
        return strokes


@cache
def _hatching(fill: str, side: int, channels: int) -> Array:
    """uint8 `[side, side, channels]`."""
    y, x = np.mgrid[:side, :side] * 80 // side
    ink = (x + y) % 6 < 2 if fill == "stripes" else (x % 5 == 0) | (y % 5 == 0)
    return np.where(ink, 0, 255).astype(np.uint8)[..., None].repeat(channels, axis=2)
