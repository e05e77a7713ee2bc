"""Fixed measurements of what is centred on a slot. They do not change when it is turned."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from analogyzoo_compact import Slot
from analogyzoo_compact.pooling import block_sums

RINGS = 10
SYMMETRIES = (3, 4, 5, 6)
MEASURES = RINGS * (1 + len(SYMMETRIES))


class Rings(nn.Module):
    """For each of a slot's concentric rings: its ink, and how strongly that repeats 3, 4, 5 and 6 times around."""

    def __init__(self, slots: Sequence[Slot], size: int) -> None:
        super().__init__()
        self.windows = nn.ModuleList(Window(slot, size) for slot in slots)
        self.depth = max(_level(slot, size) for slot in slots)

    @torch.no_grad()
    def forward(self, images: Tensor) -> Tensor:
        """uint8 `[n, H, W]` to `[n, slots, MEASURES]`."""
        pyramid = [images]
        for _ in range(self.depth):
            pyramid.append(block_sums(pyramid[-1], 2))
        with torch.autocast(images.device.type, enabled=False):
            waves = torch.stack([window(pyramid) for window in self.windows], dim=1)
        ink, cosines, sines = waves.split([RINGS, MEASURES - RINGS, MEASURES - RINGS], dim=2)
        return torch.cat([ink, torch.hypot(cosines, sines)], dim=2)


class Window(nn.Module):
    """One slot's linear filters, on the coarsest level of the pyramid that has a pixel for each ring."""

    filters: Tensor
    white: Tensor

    def __init__(self, slot: Slot, size: int) -> None:
        super().__init__()
        row, column, side = slot
        self.level = _level(slot, size)
        block = 2**self.level
        pixels = torch.arange(size // block) * block + (block - 1) / 2
        y, x = ((pixels - int(centre * size)) / (side * size / 2) for centre in (row, column))
        self.rows, self.columns = (_span(axis.abs() < 1) for axis in (y, x))
        y, x = (axis.flatten() for axis in torch.meshgrid(y[self.rows], x[self.columns], indexing="ij"))

        radius = torch.hypot(y, x)[:, None]
        angle = torch.atan2(y, x)[:, None]
        rings = (1 - (radius * RINGS - torch.arange(RINGS) - 0.5).abs()).clamp(min=0)  # [pixels, RINGS]
        rings /= rings.sum(dim=0).clamp(min=1e-6)
        waves = [wave(order * angle) for wave in (torch.cos, torch.sin) for order in SYMMETRIES]
        # Less its mean over the ring, or a flat grey would show the square symmetry of the pixels.
        filters = torch.cat([rings, *(rings * (wave - (rings * wave).sum(dim=0)) for wave in waves)], dim=1)
        self.register_buffer("white", filters.sum(dim=0), persistent=False)
        self.register_buffer("filters", filters / (-255 * block**2), persistent=False)

    def forward(self, pyramid: list[Tensor]) -> Tensor:
        crop = pyramid[self.level][:, self.rows, self.columns]
        return torch.addmm(self.white, crop.float().flatten(1), self.filters)


def _level(slot: Slot, size: int) -> int:
    """Up to 3, past which a block's sum would overflow."""
    return min(3, max(0, math.floor(math.log2(slot[2] * size / 2 / RINGS))))


def _span(inside: Tensor) -> slice:
    places = inside.nonzero()
    return slice(int(places[0]), int(places[-1]) + 1)
