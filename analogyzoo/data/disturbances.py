"""What printing, scanning and cropping do to a puzzle. The same code tests a model and augments its training.

Lengths are shares of a panel's side, at strength 1.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import get_args

import numpy as np
from numpy.random import Generator
lazy import cv2

from analogyzoo.base.arrays import Array
from analogyzoo.base.storage import digest
from analogyzoo.base.task import Disturbance, PanelFormat, Task
from analogyzoo.data.images import to_images, to_panels
from analogyzoo.data.split import Batch, Record, Split

SHIFT = 4 / 160
MARGIN = 30 / 160
FRAME = 2 / 160
PAPER = np.array([[10, 12, 15], [25, 30, 50]])
"""The least and the most by which red, green and blue fall short of white."""
RESOLUTION = 0.5
JPEG_QUALITY = 50
SOURCE_SIZE = 160


def disturb(panels: Array, strengths: Mapping[Disturbance, float], random: Generator) -> Array:
    """One puzzle's uint8 `[P, channels, H, W]`, changed in place."""
    for name in get_args(Disturbance):
        if name in strengths:
            EFFECTS[name](panels, strengths[name], random)
    return panels


def _shift(panels: Array, strength: float, random: Generator) -> None:
    """All the panels move alike."""
    _move(panels, np.tile(strength * SHIFT * _directions(random, 1), (len(panels), 1)))


def _jitter(panels: Array, strength: float, random: Generator) -> None:
    """Each panel moves on its own, by up to a shift."""
    distances = strength * SHIFT * random.random((len(panels), 1))
    _move(panels, distances * _directions(random, len(panels)))


def _margin(panels: Array, strength: float, random: Generator) -> None:
    side = panels.shape[-1]
    border = round(side * (1 - 1 / (1 + 2 * strength * MARGIN)) / 2)
    shrunk = _resized(panels, side - 2 * border)
    panels.fill(255)
    panels[..., border : side - border, border : side - border] = shrunk


def _frame(panels: Array, strength: float, random: Generator) -> None:
    width = max(1, round(strength * FRAME * panels.shape[-1]))
    ink = random.integers(128)
    for lines in (panels, panels.swapaxes(-1, -2)):
        lines[..., :width, :] = lines[..., -width:, :] = ink


def _paper(panels: Array, strength: float, random: Generator) -> None:
    shortfall = strength * np.asarray(random.uniform(*PAPER))
    if panels.shape[1] == 1:
        shortfall = shortfall.mean(keepdims=True)
    white = (255 - shortfall).round().astype(np.uint16)[:, None, None]
    panels[:] = (panels * white + 127) // 255


def _low_resolution(panels: Array, strength: float, random: Generator) -> None:
    side = panels.shape[-1]
    panels[:] = _resized(_resized(panels, max(1, round(side * RESOLUTION**strength))), side)


def _jpeg(panels: Array, strength: float, random: Generator) -> None:
    quality = [cv2.IMWRITE_JPEG_QUALITY, round(100 - strength * (100 - JPEG_QUALITY))]
    for panel in panels:
        _, encoded = cv2.imencode(".jpg", cv2.merge(list(panel[::-1])), quality)  # OpenCV puts blue first
        panel[::-1] = cv2.split(np.asarray(cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED)))


EFFECTS: dict[Disturbance, Callable[[Array, float, Generator], None]] = {
    "shift": _shift,
    "jitter": _jitter,
    "margin": _margin,
    "frame": _frame,
    "paper": _paper,
    "low-resolution": _low_resolution,
    "jpeg": _jpeg,
}


def _directions(random: Generator, count: int) -> Array:
    """`[count, 2]`, each with one coordinate of 1 or -1."""
    steps = random.uniform(-1, 1, (count, 2))
    return steps / np.abs(steps).max(axis=1, keepdims=True)


def _move(panels: Array, offsets: Array) -> None:
    """By whole pixels, so that nothing blurs. White comes in at the edge."""
    side = panels.shape[-1]
    steps = (offsets * side).round().astype(int)
    reach = int(np.abs(steps).max())
    padded = np.pad(panels, [(0, 0), (0, 0), (reach, reach), (reach, reach)], constant_values=255)
    for panel, source, (top, left) in zip(panels, padded, reach - steps, strict=True):
        panel[:] = source[:, top : top + side, left : left + side]


def _resized(panels: Array, side: int) -> Array:
    method = cv2.INTER_AREA if side < panels.shape[-1] else cv2.INTER_LINEAR
    planes = [cv2.resize(plane, (side, side), interpolation=method) for panel in panels for plane in panel]
    return np.reshape(planes, (*panels.shape[:2], side, side))


class DisturbedSplit(Split):
    """Each puzzle is disturbed at one size and then resized, so that every model is shown the same pictures."""

    def __init__(self, source: Split, disturbances: Sequence[Disturbance], format: PanelFormat) -> None:
        self.source = source
        self.strengths = dict.fromkeys(disturbances, 1.0)
        self.format = format
        self.task = source.task
        self.length = source.length

    @staticmethod
    def source_format(usual: PanelFormat) -> PanelFormat:
        return usual._replace(size=max(usual.size, SOURCE_SIZE))

    def task_of(self, index: int) -> Task:
        return self.source.task_of(index)

    def records(self) -> list[Record]:
        names = sorted(self.strengths)
        return [record._replace(digest=digest(record.digest, names)) for record in self.source.records()]

    def batch(self, indices: Sequence[int], labels: Sequence[str] = ()) -> Batch[Array]:
        batch = self.source.batch(indices, labels)
        puzzles = [
            to_panels(to_images(disturb(panels, self.strengths, np.random.default_rng(index))), self.format)
            for index, panels in zip(indices, batch.panels, strict=True)
        ]
        return batch._replace(panels=np.stack(puzzles))
