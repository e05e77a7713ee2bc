"""Draws a panel once, from its final state."""

from functools import cache

import cv2
import numpy as np

from analogyzoo.data import Array
from analogyzoo_kiva.concepts import Matrix, PanelState

TINTS = {"Red": (255, 0, 0), "Green": (0, 128, 0), "Blue": (0, 0, 255), "Yellow": (255, 255, 50)}


def shrink_to_fit(matrix: Matrix, zoom: float) -> float:
    """An object that would outgrow the panel is shrunk uniformly, by this factor."""
    return 1 / max(1, zoom * max(map(abs, matrix)))


class Sprite:
    """An object's ink, and the smaller copies of it that the panels of one trial share."""

    def __init__(self, ink: Array) -> None:
        self.side = len(ink)
        self.shrunk = cache(lambda width, height: cv2.resize(ink, (width, height), interpolation=cv2.INTER_AREA))


def draw_panel(canvas: Array, sprite: Sprite, state: PanelState, zoom: float, columns: int) -> None:
    """Paint on a white uint8 `[3, size, size]`. `zoom` is the object's share of its cell at scale 1."""
    size = canvas.shape[1]
    cell = size // columns
    matrix = np.reshape(state.matrix, (2, 2)) * zoom * shrink_to_fit(state.matrix, zoom) * cell
    # Shrink by averaging first, so that the warp that follows does not alias.
    sides = np.hypot(*matrix).round().clip(1, sprite.side).astype(int)
    linear = matrix / sides
    shift = (cell - 1) / 2 - linear @ ((sides - 1) / 2)
    small = sprite.shrunk(*sides.tolist())
    tinted = cv2.transform(small, _tinting(state.tint)) if state.tint else cv2.cvtColor(small, cv2.COLOR_RGBA2RGB)
    placed = cv2.warpAffine(tinted, np.column_stack([linear, shift]), (cell, cell))
    planes = np.invert(np.asarray(cv2.split(placed), np.uint8))
    for copy in range(state.copies):
        top, left = (place * size // columns for place in divmod(copy, columns))
        canvas[:, top : top + cell, left : left + cell] = planes


def roughen(canvases: Array, random: np.random.Generator) -> None:
    """Shift, turn and scale each of the panels `[P, 3, size, size]` very slightly, and compress it as JPEG."""
    size = canvases.shape[2]
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(75, 100))]
    for canvas in canvases:
        turn, zoom, *shift = random.normal(0, [0.4, 0.006, size / 300, size / 300])
        matrix = cv2.getRotationMatrix2D((size / 2, size / 2), turn, 1 + zoom)
        matrix[:, 2] += shift
        nudged = cv2.warpAffine(cv2.merge(list(canvas[::-1])), matrix, (size, size), borderValue=(255, 255, 255))
        compressed = cv2.imdecode(cv2.imencode(".jpg", nudged, quality)[1], cv2.IMREAD_COLOR)
        canvas[::-1] = cv2.split(np.asarray(compressed))


@cache
def _tinting(tint: str) -> Array:
    """`[3, 4]`, from ink and opacity to tinted ink. A tint is averaged in; grey is the mean of the channels."""
    if tint in TINTS:
        return np.column_stack([np.eye(3), 1 - np.array(TINTS[tint]) / 255]) / 2
    return np.column_stack([np.full((3, 3), 1 / 3), np.zeros(3)])
