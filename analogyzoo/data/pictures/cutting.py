"""Cuts a picture of a whole puzzle, of its grid, or of its choices into panels."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from PIL import Image, ImageOps

from analogyzoo.base.errors import ZooError
from analogyzoo.base.task import Grid
from analogyzoo.data.pictures.boxes import Boxes
from analogyzoo.data.pictures.lettering import Cell, read_labels
from analogyzoo.data.pictures.marks import Box, Page
from analogyzoo.data.pictures.paper import on_white_paper, squared
from analogyzoo.data.pictures.spacing import (
    count_blanks,
    figures_of,
    loose_rules,
    spaced_choices,
    spaced_grid,
    splits,
    tiled_grid,
)

LARGEST_PAGE = 2400
"""A larger one is shrunk to this many pixels along a side."""
MOST_MARKS = 3000


class Layout(NamedTuple):
    grid: Grid | None
    context: list[Box]
    choices: list[Box]
    is_drawn: bool = False
    """Whether every cell has a box or rules, so that it does not depend on where the figures are."""


class Cut(NamedTuple):
    grid: Grid | None
    context: list[Image.Image]
    choices: list[Image.Image]
    names: list[str]
    """The choices' labels, if they have any."""


def cut(
    picture: Image.Image, grids: Sequence[Grid], with_choices: bool = True, side: float | None = None
) -> Cut | None:
    """A picture of one of `grids`, or with none, of choices alone. `side` is that of the puzzle's other panels."""
    if max(picture.size) > LARGEST_PAGE:
        side = side and side * LARGEST_PAGE / max(picture.size)
        picture = ImageOps.contain(picture, (LARGEST_PAGE, LARGEST_PAGE))
    page = Page(*on_white_paper([picture]))
    if len(page.marks) > MOST_MARKS:
        raise ZooError(f"the picture has more than the limit of {MOST_MARKS:,} separate marks. Is it a clean drawing?")
    if rules := loose_rules(page):
        page = page.without(rules)
    grids = sorted(grids, key=lambda grid: -grid.context)
    layout = next(_layouts(page, grids, with_choices, side), None)
    if layout is None:
        return None

    by_columns = _by_columns(layout.choices)
    labels = read_labels([Cell(page, box) for box in layout.choices], [by_columns]) if layout.choices else None
    others = read_labels([Cell(page, box) for box in layout.context]) if layout.context else None
    marks = [mark for each in (labels, others) if each for own in each.marks for mark in own]
    if marks and not layout.is_drawn:  # they drew the cells away from the figures
        page = page.without(marks)
        again = next(_layouts(page, grids, with_choices, side), layout)
        layout = again if (again.grid, len(again.choices)) == (layout.grid, len(layout.choices)) else layout
    elif any(box.holds(mark.box.centre) for mark in marks for box in (*layout.context, *layout.choices)):
        page = page.without(marks)

    choices = [layout.choices[place] for place in labels.order] if labels else layout.choices
    least = 0 if layout.is_drawn else round(max(box.size for box in (*layout.context, *choices)))
    panels = [_panel(page, box, least) for box in _of_one_size([*layout.context, *choices])]
    count = len(layout.context)
    return Cut(layout.grid, panels[:count], panels[count:], labels.names if labels else [])


def _layouts(page: Page, grids: Sequence[Grid], with_choices: bool, side: float | None) -> Iterator[Layout]:
    """The likeliest first."""
    if not page.marks:
        return
    boxes = Boxes(page)
    if not grids:
        yield from _strips(page, boxes, side)
    elif with_choices:
        yield from _whole_puzzles(page, boxes, grids)
    else:
        yield from _lone_grids(page, boxes, grids, side)


def _whole_puzzles(page: Page, boxes: Boxes, grids: Sequence[Grid]) -> Iterator[Layout]:
    for grid, cells in boxes.grids(grids):
        around = Box.around(cells).grown(0.05 * cells[0].size)
        size = cells[0].size
        outside = [
            mark.box for mark in page.marks if mark.box.height > 0.3 * size and not around.holds(mark.box.centre)
        ]
        for region in (page.box._replace(top=around.bottom), page.box._replace(left=around.right)):
            if not all(region.holds(box.centre) or box.size > around.size for box in outside):
                continue
            if choices := boxes.choices(region, size):
                yield Layout(grid, cells[:-1], choices, is_drawn=True)
            figures = [box for box in figures_of(page) if region.holds(box.centre)]
            if choices := spaced_choices(figures, size):
                yield Layout(grid, cells[:-1], choices)
    figures = figures_of(page)
    spaced = list(_spaced_puzzles(page, boxes, figures, grids))
    yield from sorted(spaced, key=lambda layout: count_blanks(layout.context, figures))


def _spaced_puzzles(page: Page, boxes: Boxes, figures: list[Box], grids: Sequence[Grid]) -> Iterator[Layout]:
    for grid, (own, others) in product(grids, splits(figures)):
        if not (cells := spaced_grid(page, own, grid)):
            continue
        if choices := boxes.choices(Box.around(others), cells[0].size) or spaced_choices(others, cells[0].size):
            yield Layout(grid, cells[:-1], choices)


def _lone_grids(page: Page, boxes: Boxes, grids: Sequence[Grid], side: float | None) -> Iterator[Layout]:
    figures = figures_of(page)
    for grid in grids:
        if cells := tiled_grid(page, figures, grid, side):
            yield Layout(grid, cells[:-1], [], is_drawn=True)
    for grid, cells in boxes.grids(grids):
        around = Box.around(cells).grown(0.3 * cells[0].size)
        if all(around.holds(mark.box.centre) or mark.box.height < 0.3 * cells[0].size for mark in page.marks):
            yield Layout(grid, cells[:-1], [], is_drawn=True)
    for grid in grids:
        if cells := spaced_grid(page, figures, grid, side):
            yield Layout(grid, cells[:-1], [])


def _strips(page: Page, boxes: Boxes, side: float | None) -> Iterator[Layout]:
    if cells := boxes.choices(page.box, side) or boxes.choices(page.box, None):
        yield Layout(None, [], cells, is_drawn=True)
    if side:
        tiles = Grid(round(page.box.height / side), round(page.box.width / side))
        if min(tiles) and tiles.context and (cells := tiled_grid(page, figures_of(page), tiles, side, is_full=True)):
            yield Layout(None, [], cells, is_drawn=True)
        if cells := spaced_choices(figures_of(page), side):
            yield Layout(None, [], cells)


def _by_columns(cells: list[Box]) -> list[int]:
    """The cells' places, read down each column in turn."""
    columns = [min(other.left for other in cells if abs(other.left - cell.left) < cell.width / 2) for cell in cells]
    return sorted(range(len(cells)), key=columns.__getitem__)


def _of_one_size(boxes: list[Box]) -> list[Box]:
    """Sides that differ only by rounding become equal, or resizing would make equal figures differ."""
    sides = [side for box in boxes for side in (box.width, box.height)]

    def evened(side: float) -> float:
        return min(other for other in sides if side - other <= 2)

    return [box._replace(right=box.left + evened(box.width), bottom=box.top + evened(box.height)) for box in boxes]


def _panel(page: Page, box: Box, side: int) -> Image.Image:
    """Paper stands for whatever of the box lies off the page."""
    left, top = round(box.left), round(box.top)
    panel = Image.new(page.picture.mode, (round(box.width), round(box.height)), "white")
    panel.paste(page.picture, (-left, -top))
    return squared(panel, side)
