"""From uint8 panels to a network's input, on the device."""

import torch
import torch.nn.functional as F
from torch import Tensor

from analogyzoo.base.task import LUMA, PanelFormat
from analogyzoo.nn.cells import per_cell


def ink(panels: Tensor) -> Tensor:
    """White becomes 0 and black 1."""
    return (255 - panels).float().div_(255)


def reformat(panels: Tensor, format: PanelFormat) -> Tensor:
    """Bring uint8 `[B, P, channels, H, W]` down to a format with fewer channels or pixels."""
    if panels.shape[2:] == (format.channels, format.size, format.size):
        return panels
    pixels = panels.float()
    if pixels.shape[2] != format.channels:
        red, green, blue = pixels.split(1, dim=2)
        pixels = LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue
    mode = {"box": "area", "nearest": "nearest-exact"}.get(format.resize, format.resize)
    smooth = mode.startswith("bi")
    pixels = per_cell(lambda images: F.interpolate(images, format.size, mode=mode, antialias=smooth), pixels)
    return pixels.round().clamp(0, 255).to(torch.uint8)
