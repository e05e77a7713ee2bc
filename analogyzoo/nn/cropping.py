"""Finds the ink in a puzzle's panels, so that margins, frames and the paper's colour make no difference.

A panel reaches from -1 to 1, across and down.
"""

import torch
from torch import Tensor

FAINT = 18
"""A pixel is ink if it is this many levels darker than the paper."""
RULED = 0.96
"""A line of pixels belongs to a frame if this share of it is ink in every panel."""
DARKEST_PAPER = 128
MOST_ZOOM = 3
SLACK = 0.015
"""The share of a panel's side that is kept around the ink."""


def pixel_centres(count: int, device: torch.device) -> Tensor:
    return (torch.arange(count, device=device) + 0.5) * 2 / count - 1


def lightness(panels: Tensor) -> Tensor:
    """uint8 `[B, P, channels, S, S]` to one channel, midway between the darkest and the lightest."""
    darkest, *others = panels.split(1, dim=2)
    lightest = darkest
    for channel in others:
        darkest = darkest.minimum(channel)
        lightest = lightest.maximum(channel)
    return darkest + ((lightest - darkest) >> 1)


def paper_colour(panels: Tensor) -> Tensor:
    """uint8 `[B, P, channels, S, S]` to the level of each puzzle's paper, `[B, 1, channels, 1, 1]`."""
    step = max(1, panels.shape[-1] // 16)
    lightest = panels[..., step // 2 :: step, step // 2 :: step].amax(dim=1).flatten(2).float()
    return lightest.quantile(0.8, dim=2).round().clamp(min=DARKEST_PAPER)[:, None, :, None, None]


def ink_bounds(grey: Tensor, each_panel: bool = False) -> Tensor:
    """uint8 `[B, P, 1, S, S]` to where the ink lies: `[B, 1 or P, 2 (across, down), 2 (from, to)]`."""
    lightest_ink = (paper_colour(grey) - FAINT).squeeze(2)
    grey = grey.squeeze(2)
    in_all = (grey.amax(dim=1, keepdim=True) < lightest_ink).float()
    ruled = (in_all.mean(dim=2, keepdim=True) > RULED) | (in_all.mean(dim=3, keepdim=True) > RULED)
    content = (grey if each_panel else grey.amin(dim=1, keepdim=True)).maximum(255 * ruled.to(grey))
    inked = torch.stack([content.amin(dim=2), content.amin(dim=3)], dim=2) < lightest_ink
    inked = inked | ~inked.any(dim=3, keepdim=True)  # what is blank stays whole
    pixels = pixel_centres(inked.shape[3], inked.device)
    low = pixels.where(inked, 1).amin(dim=3) - 2 * SLACK
    high = pixels.where(inked, -1).amax(dim=3) + 2 * SLACK
    return torch.stack([low, high], dim=3)


def cropped_ink(panels: Tensor, bounds: Tensor, side: int) -> Tensor:
    """The square around each puzzle's bounds, as `[B, P, channels, side, side]` from 0 for paper to 1 for black."""
    low, high = bounds[:, 0, ..., None].split(1, dim=2)
    pixels = pixel_centres(panels.shape[-1], panels.device)[:, None]
    reach = ((high - low) / 2).amax(dim=1, keepdim=True).clamp(min=1 / MOST_ZOOM)
    places = (low + high) / 2 + reach * pixel_centres(side, panels.device)
    blur = (2 * reach / side).clamp(min=2 / len(pixels))
    weights = (1 - (pixels - places).abs() / blur).clamp(min=0)  # [B, 2, S, side]
    weights = weights / weights.sum(dim=2, keepdim=True).clamp(min=0.5) * ((pixels >= low) & (pixels <= high))
    across, down = weights.unbind(dim=1)

    paper = paper_colour(panels).to(torch.uint8)
    ink = _as_floats(paper - panels.contiguous().minimum(paper))
    narrowed = (ink.flatten(1, 3) @ across).unflatten(1, (-1, len(pixels)))
    resampled = down.mT.to(ink).unsqueeze(1) @ narrowed
    return resampled.unflatten(1, panels.shape[1:3]).div_(paper.to(ink))


def _as_floats(levels: Tensor) -> Tensor:
    device = levels.device.type
    is_autocast = torch.amp.is_autocast_available(device) and torch.is_autocast_enabled(device)
    return levels.to(torch.get_autocast_dtype(device) if is_autocast else torch.float32)
