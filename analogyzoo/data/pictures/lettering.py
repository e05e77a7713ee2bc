"""Finds the letters or numbers beside a puzzle's cells, and the question mark in its last one."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import ImageFont
lazy import cv2

from analogyzoo.base.arrays import Array
from analogyzoo.data.pictures.marks import Box, Mark, Page

ALPHABETS = ("123456789", "0123456789", "ABCDEFGHIJKL", "abcdefgh")
SMALLEST = 5
"""The height of a glyph that can still be read, in pixels."""
LARGEST = 0.3
"""The same, as a share of its cell."""
LIKE = 0.55
"""The mean correlation with their templates from which glyphs count as read."""


class Cell(NamedTuple):
    page: Page
    box: Box


class Labels(NamedTuple):
    names: list[str]
    order: list[int]
    """The place, among the cells as they were given, of the one with each name."""
    marks: list[list[Mark]]
    """Those of each cell's label, with any brackets."""


def read_labels(cells: Sequence[Cell], orders: Sequence[list[int]] = ()) -> Labels | None:
    """Labels stand at the same spot of every cell, and count up as the cells are given or in one of `orders`."""
    glyphs = [_glyphs(cell) for cell in cells[:9]]
    best = None
    most_alike = LIKE
    for spot in glyphs[0] if all(glyphs) else ():
        nearest = [min(own, key=lambda other: abs(other - spot)) for own in glyphs]
        marks = [own[place] for own, place in zip(glyphs, nearest, strict=True)]
        heights = [mark.box.height for mark in marks]
        if max(abs(place - spot) for place in nearest) > 0.15 or max(heights) > 1.8 * min(heights):
            continue
        shapes = np.stack([_shape(cell.page.grey[mark.box.slices]) for cell, mark in zip(cells, marks, strict=False)])
        for alphabet in (each for each in ALPHABETS if len(each) >= len(marks)):
            likeness = shapes @ _templates(alphabet).T
            for order in (list(range(len(cells))), *orders):
                expected = np.argsort(order)[: len(marks)].clip(max=len(alphabet) - 1)
                own = likeness[range(len(marks)), expected]
                if own.mean() > most_alike and np.mean(own >= likeness.max(axis=1) - 0.02) > 0.7:
                    most_alike = own.mean()
                    best = alphabet, order, spot, marks
    if best is None:
        return None
    alphabet, order, spot, marks = best
    height = max(mark.box.height for mark in marks)
    centres = [mark.box.centre for mark in marks] + [box.centre + spot * box.size for _, box in cells[len(marks) :]]
    names = [str(int(alphabet[0]) + n) if alphabet.isdigit() else chr(ord(alphabet[0]) + n) for n in range(len(cells))]
    return Labels(
        names, order, [_marks_near(cell.page, centre, height) for cell, centre in zip(cells, centres, strict=True)]
    )


def is_placeholder(cell: Cell, smallest_frame: float = 0.7) -> bool:
    """Whether it holds only a question mark, or nothing, or a frame that takes up this share of it."""
    page, box = cell
    numbers = set(np.unique(page.numbered[box.grown(-0.1 * box.size).slices]).tolist())
    middle = box.grown(-0.18 * box.size)
    marks = [
        mark
        for mark in page.marks
        if mark.number in numbers
        and (middle.holds(mark.box.centre) or mark.box.size > 0.2 * box.size)  # else a label
        and not (
            smallest_frame * box.size < mark.box.size <= box.size
            and page.is_frame(mark)
            and page.mask(mark).mean() < 0.15
        )
    ]
    if not marks:
        return True
    if len(marks) != 2:
        return False
    hook, dot = sorted((mark.box for mark in marks), key=lambda box: box.top)
    whole = Box.around([hook, dot])
    is_dotted = dot.size < 0.5 * hook.size and dot.top >= hook.bottom and hook.left < dot.centre.real < hook.right
    return is_dotted and float(_shape(page.grey[whole.slices]) @ _templates("?")[0]) > 0.3


def _glyphs(cell: Cell) -> dict[complex, Mark]:
    """The marks that might be its label, by their place from its centre, in sizes of the cell."""
    size = cell.box.size
    return {
        (mark.box.centre - cell.box.centre) / size: mark
        for mark in cell.page.within(cell.box.grown(LARGEST * size))
        if SMALLEST <= mark.box.height <= LARGEST * size
        and mark.box.width <= 1.3 * mark.box.height
        and abs(mark.box.centre - cell.box.centre) > 0.15 * size
    }


def _marks_near(page: Page, centre: complex, height: float) -> list[Mark]:
    line = Box(centre.real - 1.1 * height, centre.imag, centre.real + 1.1 * height, centre.imag).grown(0.55 * height)
    return [mark for mark in page.within(line) if mark.box.size < 1.7 * height]


def _shape(grey: Array) -> Array:
    """A glyph stretched to one size and blurred, as a unit vector. The product of two is their correlation."""
    ink = np.pad(cv2.resize(255 - grey.astype(np.float32), (12, 16), interpolation=cv2.INTER_AREA), 1)
    ink = cv2.GaussianBlur(ink, (5, 5), 1).flatten()
    ink = ink - ink.mean()
    return ink / (np.linalg.norm(ink) + 1e-6)


@cache
def _templates(characters: str) -> Array:
    """`[characters, pixels]`, from Pillow's own font."""
    font = ImageFont.load_default(48)
    masks = (font.getmask(character) for character in characters)
    inks = (np.array(mask, np.uint8).reshape(mask.size[::-1]) for mask in masks)
    return np.stack([_shape(255 - ink[np.ix_(*_inked(ink))]) for ink in inks])


def _inked(ink: Array) -> list[range]:
    """The rows and the columns from the first with ink to the last."""
    lines = (np.flatnonzero(ink.max(axis=axis) > 64) for axis in (1, 0))
    return [range(own[0], own[-1] + 1) for own in lines]
