"""A panel encoder whose features add up over the shapes in a panel."""

from math import ceil

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.nn import (
    Encoder,
    Features,
    FeatureSpec,
    conv_bn_relu,
    cropped_ink,
    ink,
    ink_bounds,
    lightness,
    mlp,
    per_cell,
)
from analogyzoo.plugin import Grid
from analogyzoo_compact import GroupedCnn


class GroupedCnnEncoder(Encoder):
    def __init__(self, options: GroupedCnn, grid: Grid) -> None:
        super().__init__()
        self.patch = options.patch
        width = options.stem
        self.cropped_size = options.cropped_size
        side = (options.cropped_size or options.size) // options.patch
        self.embed = nn.Linear(options.channels * options.patch**2, width, bias=False)
        self.trunk = nn.Sequential(nn.BatchNorm2d(width), nn.ReLU(inplace=True))
        for after, stride in options.layers:
            self.trunk.extend(conv_bn_relu(width, after, 3, stride))
            width = after
            side = ceil(side / stride)
        self.detect = nn.Linear(width, options.hidden)
        self.places = nn.Parameter(0.5 * torch.randn(1, side * side, options.hidden))
        self.sort = nn.Sequential(nn.BatchNorm1d(options.hidden), mlp(options.hidden, options.hidden, options.width))
        self.format = options.format
        self.output = FeatureSpec(grid, {"vector": (options.width, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, H, W]` to vectors `[B, P, width]`."""
        side = self.cropped_size
        inks = cropped_ink(panels, ink_bounds(lightness(panels)), side) if side else ink(panels)
        return Features.pooled(self.output.grid, per_cell(self._encode, inks))

    def _encode(self, images: Tensor) -> Tensor:
        patches = images.unfold(2, self.patch, self.patch).unfold(3, self.patch, self.patch)
        maps = self.trunk(self.embed(patches.movedim(1, 3).flatten(3)).movedim(3, 1))
        found = self.detect(maps.flatten(2).transpose(1, 2))  # [n, places, hidden]
        return self.sort(F.relu(found + self.places.to(found.dtype)).sum(dim=1))
