"""Finds cells on plain paper, from the even spacing of their figures."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import combinations, pairwise, product
from typing import NamedTuple

import numpy as np

from analogyzoo.base.task import Grid
from analogyzoo.data.pictures.boxes import MOST_ACROSS
from analogyzoo.data.pictures.lettering import Cell, is_placeholder
from analogyzoo.data.pictures.marks import Box, Mark, Page

Span = tuple[float, float]


class Steps(NamedTuple):
    """Cells at even steps along one axis."""

    cells: int
    pitch: float
    start: float
    """Where the first cell's figures would start, if all the cells were laid over it."""
    extent: float
    """How far they would then reach."""

    @classmethod
    def of(cls, groups: list[Span], pitch: float) -> Steps:
        start = min(low - place * pitch for place, (low, _) in enumerate(groups))
        end = max(high - place * pitch for place, (_, high) in enumerate(groups))
        return cls(len(groups), pitch, start, end - start)

    def windows(self, side: float) -> list[Span]:
        """One around each cell's figures."""
        side = min(side, self.pitch)
        first = self.start + (self.extent - side) / 2
        return [(first + place * self.pitch, first + place * self.pitch + side) for place in range(self.cells)]


def figures_of(page: Page) -> list[Box]:
    """The page's marks, but for lines of text, and frames and rules that are longer than any figure."""
    boxes = [mark.box for mark in page.marks]
    longest = max((box.size for box in boxes if min(box.width, box.height) > box.size / 10), default=0)
    boxes = [box for box in boxes if box.size < 0.55 * page.box.size and box.size <= 1.25 * longest]
    lines = [[box for box in boxes if low <= box.top < high] for low, high in bands(boxes, axis=1)]
    return [box for line in lines if not _is_text(line, page) for box in line]


def loose_rules(page: Page) -> set[Mark]:
    """Upright lines that part one row into square cells. They touch nothing, and so would pass for figures.

    It takes three, since two may be the sides of a figure.
    """
    upright = [mark for mark in page.marks if mark.box.height > 20 * mark.box.width]
    lines = nlargest(2 * MOST_ACROSS, upright, key=lambda mark: mark.box.height)

    def enclose_a_figure(left: Box, right: Box) -> bool:
        cell = Box.around([left, right])
        is_square = cell.height < 1.02 * min(left.height, right.height) and abs(cell.width / cell.height - 1) < 0.1
        return is_square and any(cell.holds(mark.box.centre) and mark not in lines for mark in page.marks)

    pairs = [(one, other) for one, other in combinations(sorted(lines), 2) if enclose_a_figure(one.box, other.box)]
    return {line for first, second in product(pairs, pairs) if first[1] == second[0] for line in (*first, *second)}


def bands(boxes: Sequence[Box], axis: int) -> list[Span]:
    """The stretches along an axis that have ink."""
    merged: list[Span] = []
    for low, high in sorted(box.span(axis) for box in boxes):
        if merged and low <= merged[-1][1]:
            low, earlier = merged.pop()
            high = max(high, earlier)
        merged.append((low, high))
    return merged


def splits(boxes: list[Box]) -> Iterator[tuple[list[Box], list[Box]]]:
    """Each way to part figures at a blank stripe: those above it and below, or those to its left and right."""
    for axis in (1, 0):
        for _, end in bands(boxes, axis)[:-1]:
            yield [box for box in boxes if box[axis] < end], [box for box in boxes if box[axis] >= end]


def spaced_grid(page: Page, figures: list[Box], grid: Grid, side: float | None = None) -> list[Box] | None:
    """The grid's cells, if the figures form one whose last cell is empty. `side` is a cell's, if it is known."""
    columns = _groups(bands(figures, axis=0), grid.columns)
    rows = _groups(bands(figures, axis=1), grid.rows)
    if not columns or not rows:
        return None
    across = _fitted(columns)
    down = _fitted(rows)
    if abs(across.pitch / down.pitch - 1) < 0.1:  # the cells are square, and their figures a little off centre
        pitch = (across.pitch + down.pitch) / 2
        across = Steps.of(columns, pitch)
        down = Steps.of(rows, pitch)
    if not 0.5 < across.pitch / down.pitch < 2:
        return None
    if not side or not max(across.extent, down.extent) <= side:
        side = max(across.pitch, down.pitch)
    cells = _cells(across, down, side)
    is_filled = count_blanks(cells[:-1], figures) <= grid.context // 4
    return cells if is_filled and is_placeholder(Cell(page, cells[-1])) else None


def count_blanks(cells: list[Box], figures: list[Box]) -> int:
    return sum(not any(cell.holds(box.centre) for box in figures) for cell in cells)


def tiled_grid(
    page: Page, figures: list[Box], grid: Grid, side: float | None, is_full: bool = False
) -> list[Box] | None:
    """The cells of a picture that is only its panels, edge to edge. The last is empty unless it `is_full`."""
    width = page.box.width / grid.columns
    height = page.box.height / grid.rows
    cells = [Box(x * width, y * height, (x + 1) * width, (y + 1) * height) for y, x in product(*map(range, grid))]
    fits = abs(width - height) < 1 and side is not None and abs(width - side) < 1
    is_clean = all(any(cell.grown(1) == Box.around([cell.grown(1), box]) for cell in cells) for box in figures)
    return cells if fits and is_clean and is_full != is_placeholder(Cell(page, cells[-1])) else None


def spaced_choices(figures: list[Box], side: float, slack: float = 1.3) -> list[Box] | None:
    """The fewest cells that part the figures, each at most `slack` times `side` across. Labels take that room."""
    found = []
    for axis in range(2):
        spans = bands(figures, axis)
        fits = (_fitted(groups) for count in range(1, MOST_ACROSS + 1) if (groups := _groups(spans, count)))
        found.append(next((steps for steps in fits if steps.extent <= side * (slack if axis else 1)), None))
    across, down = found
    if not across or not down:
        return None
    cells = _cells(across, down, side)
    inked = product(down.windows(down.extent), across.windows(across.extent))
    is_filled = [any(Box(x[0], y[0], x[1], y[1]).holds(box.centre) for box in figures) for y, x in inked]
    count = sum(is_filled)
    return cells[:count] if count > 1 and all(is_filled[:count]) else None


def _is_text(line: list[Box], page: Page) -> bool:
    """Many low marks, close together."""
    height = Box.around(line).height
    gaps = [after[0] - before[1] for before, after in pairwise(bands(line, axis=0))]
    return len(gaps) >= 4 and height < 0.06 * page.box.size and bool(np.median(gaps) < 0.3 * height)


def _groups(spans: list[Span], count: int) -> list[Span] | None:
    """Joins the spans into `count` groups at even steps, with the most paper between them."""
    if len(spans) < count:
        return None
    low, high = spans[0][0], spans[-1][1]
    if count == 1:
        return [(low, high)]
    options = set()
    for share in np.linspace(0.1, 1, 10).tolist():  # of a step, that a group takes up
        pitch = (high - low) / (count - 1 + share)
        places = [round((sum(span) / 2 - low) / pitch - share / 2) for span in spans]
        members = [[span for span, own in zip(spans, places, strict=True) if own == place] for place in range(count)]
        if all(members) and sum(map(len, members)) == len(spans):
            options.add(tuple((own[0][0], own[-1][1]) for own in members))
    fits = {groups: _fitted(list(groups)) for groups in sorted(options)}
    best = min(fits, key=lambda groups: fits[groups].extent / fits[groups].pitch, default=None)
    return list(best) if best and fits[best].extent <= fits[best].pitch else None


def _fitted(groups: list[Span]) -> Steps:
    """With the pitch from the first group's middle to the last's."""
    if len(groups) == 1:
        return Steps.of(groups, pitch=1e6)
    return Steps.of(groups, (sum(groups[-1]) - sum(groups[0])) / 2 / (len(groups) - 1))


def _cells(across: Steps, down: Steps, side: float) -> list[Box]:
    return [Box(left, top, right, bottom) for top, bottom in down.windows(side) for left, right in across.windows(side)]
