"""A panel encoder whose features add up over the shapes in a panel."""

from math import ceil

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.nn import Encoder, Features, FeatureSpec, per_cell
from analogyzoo.plugin import Grid, PanelFormat
from analogyzoo_compact import GroupedCnn


class GroupedCnnEncoder(Encoder):
    def __init__(self, options: GroupedCnn, grid: Grid) -> None:
        super().__init__()
        self.patch = options.patch
        width, side = options.stem, options.size // options.patch
        self.embed = nn.Linear(options.channels * options.patch**2, width, bias=not options.norm)
        if not options.norm:
            nn.init.kaiming_normal_(self.embed.weight)
            nn.init.zeros_(self.embed.bias)
        self.trunk = nn.Sequential(*_unit(1, width, 1, 1, options.norm)[1:])
        for after, stride in options.layers:
            self.trunk.extend(_unit(width, after, 3, stride, options.norm))
            width, side = after, ceil(side / stride)
        self.trunk.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.flat = options.flat
        self.detect = nn.Linear(width * (side * side if self.flat else 1), options.hidden)
        self.places = nn.Parameter(0.5 * torch.randn(1, side * side, options.hidden))
        self.sort = nn.Sequential(
            nn.BatchNorm1d(options.hidden),
            nn.Linear(options.hidden, options.hidden),
            nn.GELU(),
            nn.Linear(options.hidden, options.width),
        )
        self.format = PanelFormat(options.size, options.channels)
        self.output = FeatureSpec(grid, {"vector": (options.width, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, H, W]` to vectors `[B, P, width]`."""
        return Features.pooled(self.output.grid, per_cell(self._encode, panels))

    def _encode(self, images: Tensor) -> Tensor:
        patches = (
            (255 - images)
            .unfold(2, self.patch, self.patch)
            .unfold(3, self.patch, self.patch)
            .movedim(1, 3)
            .flatten(3)
        )
        maps = self.trunk(
            self.embed(
                patches.bfloat16().div_(256) if torch.is_autocast_enabled("cpu") else patches / 256
            ).movedim(3, 1)
        )
        cells = maps.flatten(2).transpose(1, 2)  # [n, places, D]
        if self.flat:
            return self.sort(F.relu(self.detect(cells.flatten(1))))
        found = self.detect(cells)
        return self.sort(F.relu(found + self.places.to(found.dtype)).sum(dim=1))


def _unit(before: int, after: int, kernel: int, stride: int, norm: bool) -> list[nn.Module]:
    convolution = nn.Conv2d(before, after, kernel, stride, padding=kernel // 2, bias=not norm)
    if not norm:
        nn.init.kaiming_normal_(convolution.weight)
        nn.init.zeros_(convolution.bias)
    return [convolution, nn.BatchNorm2d(after) if norm else nn.Identity(), nn.ReLU(inplace=True)]
