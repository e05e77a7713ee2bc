"""DRNet's two streams. Each encodes one panel at a time."""

from math import ceil

import torch
from torch import Tensor, nn

from analogyzoo.nn import Encoder, Features, FeatureSpec, ink, per_cell
from analogyzoo.plugin import Grid
from analogyzoo_drnet import Cnn, Vit
from analogyzoo_drnet.blocks import ResidualBlock


class CnnStream(Encoder):
    def __init__(self, options: Cnn, grid: Grid) -> None:
        super().__init__()
        self.blocks = nn.Sequential()
        width, side = int(options.channels), options.size
        for hidden, after in options.blocks:
            self.blocks.append(ResidualBlock((width, hidden, after), options.kernel, options.dropout, over_images=True))
            width, side = after, ceil(side / 4)
        self.blocks.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.format = options.format
        self.output = FeatureSpec(grid, {"map": (width, side, side)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, 80, 80]` to a map `[B, P, 16, 5, 5]`, at the paper's sizes."""
        return Features(self.output.grid, {"map": per_cell(self.blocks, ink(panels))})


class VitStream(Encoder):
    def __init__(self, options: Vit, grid: Grid) -> None:
        super().__init__()
        width = options.width
        self.patches = nn.Conv2d(options.channels, width, options.patch, stride=options.patch)
        self.class_token = nn.Parameter(torch.randn(1, 1, width))
        self.positions = nn.Parameter(torch.randn(1, 1 + (options.size // options.patch) ** 2, width))
        self.blocks = nn.Sequential()
        for _ in range(options.depth):
            self.blocks.append(
                nn.TransformerEncoderLayer(
                    width,
                    options.heads,
                    options.mlp_ratio * width,
                    0.0,
                    "gelu",
                    batch_first=True,
                    norm_first=True,
                )
            )
        self.norm = nn.LayerNorm(width)
        self.format = options.format
        self.output = FeatureSpec(grid, {"vector": (width, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, H, W]` to vectors `[B, P, width]`."""
        return Features.pooled(self.output.grid, per_cell(self._encode, ink(panels)))

    def _encode(self, images: Tensor) -> Tensor:
        patches = self.patches(images).flatten(2).transpose(1, 2)  # [n, patches, width]
        tokens = torch.cat([self.class_token.expand(len(images), -1, -1), patches], dim=1)
        return self.norm(self.blocks(tokens + self.positions).mean(dim=1))
