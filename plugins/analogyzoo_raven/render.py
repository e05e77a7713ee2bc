"""Draws panels as RAVEN does. Each shape is drawn at 160 px and resized once; panels are composed from those."""

import math
from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from itertools import repeat

import cv2
import numpy as np
from PIL import Image

from analogyzoo.data import Array, to_panels
from analogyzoo.plugin import PanelFormat
from analogyzoo_raven.layouts import Component, Layout, Panel

SIDE = 160
CORNERS = (3, 4, 5, 6, None)
SCALES = (0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
GREYS = (255, 224, 196, 168, 140, 112, 84, 56, 28, 0)
Centre = tuple[float, float]
Window = tuple[slice, slice]


def render(puzzles: Sequence[tuple[Layout, Sequence[Panel]]], format: PanelFormat) -> Array:
    """uint8 `[B, P, channels, H, W]`, from each puzzle's layout and panels."""
    size = format.size
    resize = format.resize
    pixels = np.empty((len(puzzles), len(puzzles[0][1]), size, size), np.uint8)
    for canvases, (layout, panels) in zip(pixels, puzzles, strict=True):
        canvases[:] = _ground(layout.divider, size, resize)
        for canvas, panel in zip(canvases, panels, strict=True):
            for (centres, side, _), (slots, looks) in zip(layout.components, panel, strict=True):
                for slot, kind, scale, colour, angle in zip(slots, *looks, strict=True):
                    window, sprite = _sprite(centres[slot], side, kind, scale, colour, angle, size, resize)
                    patch = canvas[window]
                    np.minimum(patch, sprite, out=patch)
    return to_panels(pixels.reshape(-1, size, size), format).reshape(*pixels.shape[:2], -1, size, size)


def appearance(components: Sequence[Component], panel: Panel) -> Hashable:
    """Equal for panels that may look the same. A turn may not show, and two sizes of the smallest square coincide."""
    return tuple(
        frozenset(zip(slots, kinds, map(_reach, repeat(component.side), kinds, scales), colours, strict=True))
        for component, (slots, (kinds, scales, colours, _)) in zip(components, panel, strict=True)
    )


@cache
def _reach(side: float, kind: int, scale: int) -> int:
    """In pixels, half the side of a square or the radius of any other shape."""
    return int(SIDE / 2 * side * SCALES[scale] / (math.sqrt(2) if CORNERS[kind] == 4 else 1))


@lru_cache(maxsize=2**16)
def _sprite(
    centre: Centre, side: float, kind: int, scale: int, colour: int, angle: int, size: int, resize: str
) -> tuple[Window, Array]:
    window, outline, fill = _layers(centre, side, kind, scale, angle, size, resize)
    return window, 255 - cv2.addWeighted(outline, 1, fill, 1 - GREYS[colour] / 255, 0)


@lru_cache(maxsize=2**13)
def _layers(
    centre: Centre, side: float, kind: int, scale: int, angle: int, size: int, resize: str
) -> tuple[Window, Array, Array]:
    """The ink of a shape's outline and of its inside, cropped to the window of the panel that they touch."""
    y, x = (int(SIDE * fraction) for fraction in centre)
    radius = _reach(side, kind, scale)
    corners = CORNERS[kind]
    layers = np.zeros((SIDE, SIDE, 2), np.uint8)
    inside = (0, 255)
    outline = (255, 0)
    if corners is None:
        cv2.circle(layers, (x, y), radius, inside, cv2.FILLED)
        cv2.circle(layers, (x, y), radius, outline, 2)
    else:
        polygon = np.array([x, y], np.int32) + _vertices(corners, radius)
        cv2.fillConvexPoly(layers, polygon, inside)
        cv2.polylines(layers, [polygon], True, outline, 2)
    turned = cv2.warpAffine(layers, cv2.getRotationMatrix2D((x, y), 45 * angle - 135, 1), (SIDE, SIDE))
    edge, fill = (_resized(turned[..., layer], size, resize) for layer in range(2))
    left, top, width, height = cv2.boundingRect(np.maximum(edge, fill))
    window = np.s_[top : top + max(height, 1), left : left + max(width, 1)]
    return window, edge[window].copy(), fill[window].copy()


def _vertices(corners: int, radius: int) -> Array:
    """Offsets (x, y) from the centre. The square is axis-aligned, and the others point up."""
    if corners == 4:
        return radius * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.int32)
    turns = 2 * np.pi * np.arange(corners) / corners
    offsets = radius * np.stack([np.sin(turns), -np.cos(turns)], axis=1)
    return offsets.round(6).astype(np.int32)  # truncates towards zero


@lru_cache(maxsize=32)
def _ground(divider: str | None, size: int, resize: str) -> Array:
    ink = np.zeros((SIDE, SIDE), np.uint8)
    if divider:
        (ink if divider == "row" else ink.T)[SIDE // 2] = 255
    return ~_resized(ink, size, resize)


def _resized(ink: Array, size: int, resize: str) -> Array:
    return np.asarray(Image.fromarray(ink).resize((size, size), Image.Resampling[resize.upper()]))
