"""Moves each panel's ink to its top left corner, so that the first of several copies is always in the same place."""

import torch
from torch import Tensor

from analogyzoo.nn import ink_bounds, lightness, paper_colour


def ink_in_corner(panels: Tensor) -> Tensor:
    """uint8 `[B, P, 3, S, S]`, on white and with no frame."""
    bounds = ink_bounds(lightness(panels), each_panel=True).clamp(-1, 1)
    boxes = ((bounds + 1) * panels.shape[-1] / 2).round().int().tolist()
    moved = torch.full_like(panels, 255)
    for puzzle, paper in enumerate(paper_colour(panels)[:, 0]):
        for panel, ((left, right), (top, bottom)) in enumerate(boxes[puzzle]):
            whitened = panels[puzzle, panel, :, top:bottom, left:right] * (255 / paper)
            moved[puzzle, panel, :, : bottom - top, : right - left] = whitened.clamp_(max=255)
    return moved
