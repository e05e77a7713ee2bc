"""Draws a puzzle: its grid, and beside it the choices with a caption each."""

from collections.abc import Sequence
from functools import cache
from math import ceil

from PIL import Image, ImageDraw, ImageFont

from analogyzoo.data.images import on_white
from analogyzoo.data.split import Question

GAP = 8
LINE = 18
INK = "#222222"
FRAME = "#b8b8b8"
MARK = "#12873f"

font = cache(ImageFont.load_default)


def draw_puzzle(
    question: Question,
    captions: Sequence[str],
    marked: int | None = None,
    title: str = "",
    side: int = 120,
    caption_size: int = 15,
) -> Image.Image:
    """The choice `marked` is framed in green."""
    grid, panels, _ = question
    step = side + GAP
    choices = len(panels) - grid.context
    across = min(choices, 4)
    top = GAP + LINE * len(title.splitlines())
    left = (grid.columns + 0.4) * step
    grid_height = grid.rows * step
    choice_step = step + caption_size + 7
    choices_height = ceil(choices / across) * choice_step
    height = max(grid_height, choices_height)
    picture = Image.new("RGB", (round(left) + across * step, top + height), "white")
    pen = ImageDraw.Draw(picture)
    pen.text((GAP, GAP / 2), title, INK, font=font(14))

    def cell(panel: Image.Image | None, x: float, y: float, chosen: bool = False) -> None:
        if panel is None:
            pen.text((x + side / 2, y + side / 2), "?", INK, anchor="mm", font=font(side // 2))
        else:
            picture.paste(on_white(panel).resize((side, side), Image.Resampling.LANCZOS), (round(x), round(y)))
        pen.rectangle((x - 1, y - 1, x + side, y + side), outline=MARK if chosen else FRAME, width=4 if chosen else 1)

    for place, panel in enumerate([*panels[: grid.context], None]):
        row, column = divmod(place, grid.columns)
        cell(panel, GAP + column * step, top + (height - grid_height) // 2 + row * step)
    for place, (choice, caption) in enumerate(zip(panels[grid.context :], captions, strict=True)):
        row, column = divmod(place, across)
        x = round(left) + column * step
        y = top + (height - choices_height) // 2 + row * choice_step
        cell(choice, x, y, place == marked)
        colour = MARK if place == marked else INK
        pen.text((x + side / 2, y + side + 5), caption, colour, anchor="mt", font=font(caption_size))
    return picture


def tiled(drawings: Sequence[Image.Image], across: int = 2) -> Image.Image:
    width, height = (max(drawing.size[axis] for drawing in drawings) + 4 * GAP for axis in range(2))
    sheet = Image.new("RGB", (min(across, len(drawings)) * width, ceil(len(drawings) / across) * height), "white")
    for place, drawing in enumerate(drawings):
        sheet.paste(drawing, (place % across * width + GAP, place // across * height + GAP))
    return sheet
