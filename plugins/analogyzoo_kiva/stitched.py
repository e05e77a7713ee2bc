"""The challenge's stitched picture: A and B on top, and below them C beside each option."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from analogyzoo.data.images import on_white
from analogyzoo.plugin import ZooError

SIZE = WIDTH, HEIGHT = 3795, 1600
PANEL, RIM = 600, 5
"""The frames are drawn over the outermost pixels of the panels."""
BOXES = (50, 1295, 2540)
CORNERS = ((1295, 50), (1900, 50), (50, 830), *((left + PANEL + RIM, 830) for left in BOXES))


def is_challenge_picture(picture: Image.Image) -> bool:
    return abs(picture.width / picture.height * HEIGHT / WIDTH - 1) < 0.01


def unstitch(picture: Image.Image) -> list[Image.Image]:
    """A, B, C and the three options, from a picture at any scale."""
    if not is_challenge_picture(picture):
        raise ZooError(f"is {picture.width} x {picture.height}, not in the challenge's proportions of {WIDTH} x {HEIGHT}")
    picture, scale = on_white(picture), picture.width / WIDTH
    rim = RIM if picture.size == SIZE else RIM + round(3 / scale)  # rescaling smears the frames
    panels = []
    for left, top in CORNERS:
        box = (left * scale, top * scale, (left + PANEL) * scale, (top + PANEL) * scale)
        panel = picture.resize((PANEL, PANEL), Image.Resampling.BILINEAR, box)
        ImageDraw.Draw(panel).rectangle((0, 0, PANEL - 1, PANEL - 1), outline="white", width=rim)
        panels.append(panel)
    return panels


def stitch(panels: Sequence[Image.Image]) -> Image.Image:
    """Lay out A, B, C and three options, each 600 px square."""
    picture = Image.new("RGB", SIZE, "white")
    pen = ImageDraw.Draw(picture)
    for panel, corner in zip(panels, CORNERS, strict=True):
        picture.paste(panel, corner)
    pen.rectangle((1895, 50, 1899, 649), fill="black")
    for left, letter in zip(BOXES, "ABC", strict=True):
        picture.paste(panels[2], (left, 830))
        pen.rectangle((left + PANEL, 830, left + PANEL + RIM - 1, 1429), fill="black")
        pen.rectangle((left, 830, left + 2 * PANEL + RIM - 1, 1429), outline="black", width=4)
        pen.text((left + PANEL, 1504), f"({letter})", fill="black", anchor="mm", font_size=96)
    return picture
