"""Rectangles, and the connected marks of ink on a page."""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from PIL.Image import Image
lazy import cv2

from analogyzoo.base.arrays import Array

INK = 225
"""A pixel that is darker than this, on white paper, is ink."""
SPECK = 3
"""A mark of fewer pixels is dust."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> float:
        return max(self.width, self.height)

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        left, top, right, bottom = (max(0, round(edge)) for edge in self)
        return slice(top, bottom), slice(left, right)

    def span(self, axis: int) -> tuple[float, float]:
        """Where it starts and ends across (0) or down (1)."""
        return self[axis], self[axis + 2]

    def grown(self, by: float) -> Box:
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, point: complex) -> bool:
        return self.left <= point.real <= self.right and self.top <= point.imag <= self.bottom


class Mark(NamedTuple):
    box: Box
    number: int
    """Its value in `Page.numbered`."""


def is_line(band: Array) -> bool:
    """Whether ink runs along nearly the whole width of a few rows."""
    return np.count_nonzero(band.any(axis=0)) > 0.9 * band.shape[1]


class Page:
    """A picture on white paper."""

    def __init__(self, picture: Image) -> None:
        self.picture = picture
        self.box = Box(0, 0, *picture.size)
        self.grey = np.asarray(picture.convert("L"))
        ink = (self.grey < INK).view(np.uint8)
        quickest = cv2.CCL_GRANA  # on a whole page, twice as fast as the default
        _, self.numbered, self._boxes, _ = cv2.connectedComponentsWithStatsWithAlgorithm(ink, 8, cv2.CV_32S, quickest)

    @cached_property
    def marks(self) -> list[Mark]:
        return [
            Mark(Box(left, top, left + width, top + height), number)
            for number, (left, top, width, height, area) in enumerate(self._boxes.tolist())
            if number and area >= SPECK
        ]

    @cached_property
    def _centres(self) -> list[complex]:
        return [mark.box.centre for mark in self.marks]

    def within(self, box: Box) -> list[Mark]:
        largest = box.size + 1
        centred = compress(self.marks, map(box.holds, self._centres))
        return [mark for mark in centred if mark.box.size <= largest]

    def mask(self, mark: Mark) -> Array:
        """Which pixels of its box it has."""
        return self.numbered[mark.box.slices] == mark.number

    def is_frame(self, mark: Mark) -> bool:
        """Whether it runs all the way round its box."""
        mask = self.mask(mark)
        reach = 1 + round(0.012 * mark.box.size)  # a scan is never quite straight
        return all(is_line(side) for lines in (mask, mask.T) for side in (lines[:reach], lines[-reach:]))

    def without(self, marks: Iterable[Mark]) -> Page:
        picture = self.picture.copy()
        for mark in marks:
            left, top, right, bottom = map(round, mark.box.grown(1))
            picture.paste("white", (left, top, right, bottom))
        return Page(picture)
