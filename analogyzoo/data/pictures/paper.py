"""Takes away what printing adds to a puzzle's panels: the paper's colour, frames and labels."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageOps

from analogyzoo.base.arrays import Array
from analogyzoo.data.pictures.lettering import Cell, read_labels
from analogyzoo.data.pictures.marks import Box, Mark, Page

EVEN = 14
"""Paper varies by no more than this many levels."""
THUMBNAIL = (32, 32)


def on_white_paper(pictures: Sequence[Image.Image]) -> list[Image.Image]:
    """Where all are drawn on one even paper, it becomes white, and all that differs from it becomes ink."""
    small = np.stack([np.asarray(each.resize(THUMBNAIL, Image.Resampling.NEAREST).convert("RGB")) for each in pictures])
    inner = small[:, 1:-1, 1:-1]  # a frame may lie further out
    rim = np.concatenate([inner[:, 0], inner[:, -1], inner[:, :, 0], inner[:, :, -1]]).reshape(-1, 3)
    paper = np.median(rim, axis=0)
    is_even = np.mean(np.abs(rim - paper).max(axis=1) <= EVEN) > 0.7
    if paper.min() > 252 or not is_even or np.abs(small - paper).max() <= EVEN:
        return list(pictures)
    table = np.concatenate([_whitening(level) for level in paper]).tolist()
    return [each.convert("RGB").point(table) for each in pictures]


def tidied(context: Sequence[Image.Image], choices: Sequence[Image.Image]) -> list[Image.Image]:
    """Square panels on white, with no frames or labels."""
    groups = [list(map(Page, on_white_paper(group))) for group in (context, choices)]
    pages = [page for group in groups for page in _unlabelled(group)]
    frames = list(map(_frame, pages))
    panels = [page.picture for page in pages]
    for start, end in ((0, len(context)), (len(context), len(pages))):
        # A square well inside the panels is a frame only if the context and the choices all have it.
        smallest = 0.7 if _are_alike(pages, frames) else 0.92
        own = frames[start:end]
        if _are_alike(pages[start:end], own) and own[0] and own[0].box.size > smallest * pages[start].box.size:
            panels[start:end] = map(_inside, pages[start:end], filter(None, own), strict=True)
    return [squared(panel) for panel in panels]


def squared(picture: Image.Image, side: int = 0) -> Image.Image:
    """In the middle of a white square, so that it keeps its proportions."""
    side = max(side, *picture.size)
    if min(picture.size) >= 0.98 * side:
        return picture
    left = (side - picture.width) // 2
    top = (side - picture.height) // 2
    return ImageOps.expand(picture, (left, top, side - picture.width - left, side - picture.height - top), "white")


def _whitening(paper: float) -> Array:
    """For each level of one channel. On dark paper, light ink becomes dark."""
    levels = np.arange(256)
    darker = (paper - levels) / paper * 255 if paper > 100 else paper - levels
    return (255 - np.maximum(darker, levels - paper)).round().astype(int)


def _unlabelled(pages: list[Page]) -> list[Page]:
    labels = read_labels([Cell(page, page.box) for page in pages])
    return [page.without(marks) for page, marks in zip(pages, labels.marks, strict=True)] if labels else pages


def _frame(page: Page) -> Mark | None:
    """A thin rectangle around all its ink."""
    if not page.marks:
        return None
    mark = max(page.marks, key=lambda mark: mark.box.size)
    is_around = mark.box == Box.around(each.box for each in page.marks)
    return mark if is_around and page.is_frame(mark) and _frame_width(page, mark) < 0.05 * mark.box.size else None


def _frame_width(page: Page, frame: Mark) -> int:
    """That of its thinnest side."""
    mask = page.mask(frame)
    shares = [lines.mean(axis=1) for lines in (mask, mask.T)]
    return min(int(np.argmax(np.append(own[::way], 0)[1:] < 0.6)) + 1 for own in shares for way in (1, -1))


def _are_alike(pages: list[Page], frames: list[Mark | None]) -> bool:
    shares = [frame.box.size / page.box.size for page, frame in zip(pages, frames, strict=True) if frame]
    return len(shares) == len(pages) and max(shares) - min(shares) < 0.02


def _inside(page: Page, frame: Mark) -> Image.Image:
    """What the frame holds, with paper where the frame was."""
    width = _frame_width(page, frame) + 1
    left, top, right, bottom = map(round, frame.box.grown(-width))
    return ImageOps.expand(page.picture.crop((left, top, right, bottom)), width, "white")
