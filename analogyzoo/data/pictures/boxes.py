"""Finds cells that are drawn: each in a box of its own, or between rules."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import log
from typing import NamedTuple

import numpy as np

from analogyzoo.base.arrays import Array
from analogyzoo.base.task import Grid
from analogyzoo.data.pictures.lettering import Cell, is_placeholder
from analogyzoo.data.pictures.marks import Box, Mark, Page, is_line

SMALLEST = 20
"""The side of a cell, in pixels."""
MOST_ACROSS = 12
OBLONG = 1.7
"""The most by which a cell's sides differ."""
STRAY = 0.06
"""How far a cell may be from its place in the grid, in sizes of a cell."""

Division = list[Box]
"""One way to divide a mark into cells, in reading order."""


class Drawn(NamedTuple):
    """A grid's cells, with the last one even if it is not drawn."""

    grid: Grid
    cells: list[Box]


class Boxes:
    def __init__(self, page: Page) -> None:
        self.page = page
        large = [mark for mark in page.marks if min(mark.box.width, mark.box.height) >= SMALLEST]
        large.sort(key=lambda mark: -mark.box.size)
        self.divisions = [own for mark in large if (own := list(_divisions(page, mark)))]

    def grids(self, grids: Sequence[Grid]) -> Iterator[Drawn]:
        """Those that start at the first cell of some size and end in an empty one. Large cells come first."""
        for size in sorted({round(division[0].size) for own in self.divisions for division in own}, reverse=True):
            cells = in_reading_order(self._cells(size, tolerance=1.1, within=self.page.box))
            first = min(cells, key=lambda cell: cell.left + cell.top)
            for grid in grids:
                if (own := self._lattice(first, cells, grid)) and self._hold_all_ink(own, self._up_to(own)):
                    yield Drawn(grid, own)

    def choices(self, region: Box, size: float | None) -> list[Box] | None:
        """The cells in a region, if they are of one size and hold all its figures."""
        cells = self._cells(size or min(region.width, region.height), tolerance=2.5 if size else 7, within=region)
        cells = [cell for cell in cells if cell.size > 0.9 * cells[0].size]
        return in_reading_order(cells) if len(cells) > 1 and self._hold_all_ink(cells, region) else None

    def _cells(self, size: float, tolerance: float, within: Box) -> list[Box]:
        """Each mark is divided into the cells nearest to `size`. A box inside a cell is a figure."""
        cells: list[Box] = []
        for own in self.divisions:
            division = min(own, key=lambda each: abs(log(each[0].size / size)))
            if size / tolerance < division[0].size < size * min(tolerance, 1.5):
                inside = [cell for cell in division if within.holds(cell.centre)]
                cells += [cell for cell in inside if not any(other.holds(cell.centre) for other in cells)]
        return cells

    def _lattice(self, first: Box, cells: list[Box], grid: Grid) -> list[Box] | None:
        offsets = [cell.centre - first.centre for cell in cells]
        across = [each for each in offsets if abs(each.imag) < first.height / 4 < each.real]
        down = [each for each in offsets if abs(each.real) < first.width / 4 < each.imag]
        if not across or not down:
            return None
        lattice: list[Box] = []
        for row, column in product(*map(range, grid)):
            offset = column * min(across, key=abs) + row * min(down, key=abs)
            found = [cell for cell in cells if abs(cell.centre - first.centre - offset) < STRAY * first.size]
            if not found and len(lattice) < grid.context:
                return None
            x, y = offset.real, offset.imag
            lattice += found[:1] or [Box(first.left + x, first.top + y, first.right + x, first.bottom + y)]
        return lattice if is_placeholder(Cell(self.page, lattice[-1])) else None

    def _up_to(self, cells: list[Box]) -> Box:
        """The page from its top left corner to the end of these cells."""
        return Box.around(cells)._replace(left=0, top=0)

    def _hold_all_ink(self, cells: list[Box], region: Box) -> bool:
        """But for what is as small as a letter, or lies around a cell."""
        size = cells[0].size
        marks = (mark.box for mark in self.page.within(region))
        figures = (box for box in marks if 0.3 * size < min(box.width, box.height))
        return all(any(cell.holds(box.centre) or box.holds(cell.centre) for cell in cells) for box in figures)


def in_reading_order(cells: list[Box]) -> list[Box]:
    def row(cell: Box) -> float:
        return min(other.top for other in cells if abs(other.top - cell.top) < cell.height / 2)

    return sorted(cells, key=lambda cell: (row(cell), cell.left))


def _divisions(page: Page, mark: Mark) -> Iterator[Division]:
    """A frame is one cell. Rules at even steps, with a frame or without, make several."""
    mask = page.mask(mark)
    reach = 1 + round(0.012 * mark.box.size)
    rows, columns = (
        [count for count in range(1, min(MOST_ACROSS, len(lines) // SMALLEST) + 1) if _has_rules(lines, count, reach)]
        for lines in (mask, mask[: len(mask) // 2].T)  # the last row may be short
    )
    if (rows == columns == [1] or mask.mean() > 0.25) and not page.is_frame(mark):  # rules are thin
        return
    line = _line_width(mask)
    has_border = is_line(mask[:reach])
    whole = mark.box.grown(-line / 2 if has_border else line / 2)  # to the middle of its outer lines
    for grid in map(Grid._make, product(rows, columns)):
        height = whole.height / grid.rows
        width = whole.width / grid.columns
        if not max(SMALLEST, 12 * line) <= min(height, width) > max(height, width) / OBLONG:
            continue
        if grid == (1, 1) and not page.is_frame(mark):
            continue
        inset = line / 2 + 1 + 0.008 * width
        corners = ((whole.left + x * width, whole.top + y * height) for y, x in product(*map(range, grid)))
        cells = [Box(left, top, left + width, top + height).grown(-inset) for left, top in corners]
        while len(cells) > 1 and not mask[-reach:, -reach:].any() and not _has_ink(page, cells[-1]):
            cells.pop()  # the last row is short
        yield cells


def _has_rules(mask: Array, count: int, reach: int) -> bool:
    """Whether lines right across the mask part its rows into `count` equal bands."""
    places = (round(len(mask) * rule / count) for rule in range(1, count))
    return all(is_line(mask[place - reach : place + reach]) for place in places)


def _line_width(mask: Array) -> int:
    """That of its thinnest long line, which is more where the page is askew."""
    widths = []
    for lines in (mask, mask.T):
        edges = np.flatnonzero(np.diff(lines.mean(axis=1) > 0.15, prepend=False, append=False))
        widths += (edges[1::2] - edges[::2]).tolist()
    return min(widths, default=1)


def _has_ink(page: Page, cell: Box) -> bool:
    return bool(page.numbered[cell.grown(-0.05 * cell.size).slices].any())
