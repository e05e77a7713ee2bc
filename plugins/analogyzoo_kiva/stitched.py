"""KiVA's stitched pictures: A and B either side of a line, above three framed pairs of C and an option.

The challenge, the repository and the release each have their own geometry, so panels are found from the lines.
"""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from analogyzoo.data import Array
from analogyzoo.plugin import ZooError

SIZE = WIDTH, HEIGHT = 3795, 1600
"""The challenge's picture, whose frames are drawn over the outermost pixels of its panels."""
PANEL = 600
BAR = 5
BOXES = (50, 1295, 2540)
CORNERS = ((1295, 50), (1900, 50), (50, 830), *((left + PANEL + BAR, 830) for left in BOXES))
Square = tuple[float, float, float]
"""Left, top and side."""


def unstitch(picture: Image.Image) -> list[Image.Image]:
    """A, B, C and the three options, from a picture at any scale."""
    squares = _find_squares(np.asarray(picture.convert("L")) < 200)
    if abs(picture.width / picture.height * HEIGHT / WIDTH - 1) < 0.004:
        scale = picture.width / WIDTH
        squares = [(left * scale, top * scale, PANEL * scale) for left, top in CORNERS]
    return [_cut(picture, square, rim=BAR if picture.size == SIZE else None) for square in squares]


def stitch(panels: Sequence[Image.Image]) -> Image.Image:
    """Lay out A, B, C and three options, each 600 px square, as the challenge does."""
    picture = Image.new("RGB", SIZE, "white")
    pen = ImageDraw.Draw(picture)
    for panel, corner in zip(panels, CORNERS, strict=True):
        picture.paste(panel, corner)
    pen.rectangle((1895, 50, 1899, 649), fill="black")
    for left, letter in zip(BOXES, "ABC", strict=True):
        picture.paste(panels[2], (left, 830))
        pen.rectangle((left + PANEL, 830, left + PANEL + BAR - 1, 1429), fill="black")
        pen.rectangle((left, 830, left + 2 * PANEL + BAR - 1, 1429), outline="black", width=4)
        pen.text((left + PANEL, 1504), f"({letter})", fill="black", anchor="mm", font_size=96)
    return picture


def _runs(marks: Array) -> list[tuple[int, int]]:
    """The start and end of each stretch of True."""
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _nearest(runs: list[tuple[int, int]], place: float) -> tuple[int, int]:
    return min(runs, key=lambda run: abs(sum(run) / 2 - place))


def _find_squares(dark: Array) -> list[Square]:
    width = dark.shape[1]
    top, inside = next(iter(_runs(dark.mean(axis=1) > 0.7)), (0, 0))  # the frames' upper edge
    boxes = [run for run in _runs(dark[(top + inside) // 2]) if run[1] - run[0] > width / 5]
    if len(boxes) != 3 or not dark[:top].any():
        raise ZooError("not a stitched KiVA trial, which has a pair of panels above three framed pairs")

    heights = dark[:top].sum(axis=0)
    start, end = _nearest(_runs(heights >= 0.98 * heights.max()), width / 2)
    above, below = max(_runs(dark[:top, (start + end) // 2]), key=lambda run: run[1] - run[0])
    squares: list[Square] = [(start - (below - above), above, below - above), (end, above, below - above)]

    for left, right in boxes:
        lines = _runs(dark[inside : inside + (right - left) * 2 // 5].mean(axis=0) > 0.98)
        if len(lines) < 9:
            raise ZooError("not a stitched KiVA trial: its framed pairs have no dividing lines")
        first = _nearest(lines, left)[1]
        (start, end) = _nearest(lines, (left + right) / 2)
        if len(squares) == 2:
            squares.append((first, inside, start - first))
        squares.append((end, inside, squares[2][2]))
    return squares


def _cut(picture: Image.Image, square: Square, rim: int | None) -> Image.Image:
    """One panel, with its rim whitened of what the lines, JPEG and rescaling smear into it."""
    left, top, side = square
    box = (left, top, left + side, top + side)
    if left < 0 or side < 8 or box[2] > picture.width or box[3] > picture.height:
        raise ZooError("not a whole stitched KiVA trial: a panel lies outside the picture")
    panel = picture.resize((round(side), round(side)), Image.Resampling.BILINEAR, box)
    edge = panel.width - 1
    ImageDraw.Draw(panel).rectangle((0, 0, edge, edge), outline="white", width=rim or 3 + edge // 150)
    return panel


def split_pair(picture: Image.Image) -> list[Image.Image]:
    """The panels either side of the bar in one picture of a multi-image trial. A label may lie below them."""
    dark = np.asarray(picture.convert("L")) < 100
    bars = _runs(dark[: picture.width // 3].mean(axis=0) > 0.98)
    if not bars:
        raise ZooError("not a pair of KiVA panels, which has a bar between them")
    start, end = _nearest(bars, picture.width / 2)
    side = min(start, picture.width - end, picture.height)
    return [_cut(picture, (left, 0, side), rim=None) for left in (start - side, end)]
