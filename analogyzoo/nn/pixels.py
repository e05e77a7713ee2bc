"""From uint8 panels to a network's input, on the device."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.base.task import PanelFormat
from analogyzoo.nn.cells import per_cell

LUMA = (0.299, 0.587, 0.114)


def ink(panels: Tensor) -> Tensor:
    """White becomes 0 and black 1."""
    return (255 - panels) / 255


class Normalize(nn.Module):
    """Per-channel statistics on a 0-1 scale. They are saved with the weights that they belong to."""

    mean: Tensor
    std: Tensor

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(mean).view(-1, 1, 1))
        self.register_buffer("std", torch.tensor(std).view(-1, 1, 1))

    def forward(self, panels: Tensor) -> Tensor:
        """uint8 `[..., channels, H, W]` to float."""
        return (panels / 255 - self.mean) / self.std


def reformat(panels: Tensor, format: PanelFormat) -> Tensor:
    """Bring uint8 `[B, P, channels, H, W]` down to a format with fewer channels or pixels."""
    if panels.shape[2:] == (format.channels, format.size, format.size):
        return panels
    pixels = panels.float()
    if pixels.shape[2] != format.channels:
        pixels = (pixels * pixels.new_tensor(LUMA).view(3, 1, 1)).sum(2, keepdim=True)
    mode = {"box": "area", "nearest": "nearest-exact"}.get(format.resize, format.resize)
    smooth = mode.startswith("bi")
    pixels = per_cell(lambda images: F.interpolate(images, format.size, mode=mode, antialias=smooth), pixels)
    return pixels.round().clamp(0, 255).to(torch.uint8)
