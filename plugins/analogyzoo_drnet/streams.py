"""The streams of DRNet and of its variants. Each encodes one panel at a time."""

from math import ceil, isqrt

import torch
from torch import Tensor, nn

from analogyzoo.nn import BasicBlock, Encoder, Features, FeatureSpec, conv_bn_relu, ink, per_cell
from analogyzoo.plugin import Grid, PanelEncoderOptions
from analogyzoo_drnet import Cnn, PatchCnn, ResNet, Vit
from analogyzoo_drnet.blocks import ResidualBlock


class CnnStream(Encoder):
    def __init__(self, options: Cnn, grid: Grid) -> None:
        super().__init__()
        self.blocks = nn.Sequential()
        width, side = int(options.channels), options.size
        for hidden, after in options.blocks:
            self.blocks.append(ResidualBlock((width, hidden, after), options, over_images=True))
            width, side = after, ceil(side / 4)
        self.blocks.to(memory_format=torch.channels_last)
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
            sizes = width, options.heads, options.mlp_ratio * width
            self.blocks.append(nn.TransformerEncoderLayer(*sizes, 0.0, "gelu", batch_first=True, norm_first=True))
        self.norm = nn.LayerNorm(width)
        self.format = options.format
        self.output = FeatureSpec(grid, {"vector": (width, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, H, W]` to vectors `[B, P, width]`."""
        return Features.pooled(self.output.grid, per_cell(self._encode, ink(panels)))

    def attention(self, panels: Tensor) -> dict[str, Tensor]:
        """The share that each patch has in the mean token, followed through the blocks (attention rollout)."""
        tokens = self._tokens(ink(panels[0]))
        flow = kept = torch.eye(tokens.shape[1], device=tokens.device)
        for block in self.blocks:
            assert isinstance(block, nn.TransformerEncoderLayer)
            flow = (block.self_attn(*[block.norm1(tokens)] * 3)[1] + kept) / 2 @ flow
            tokens = block(tokens)
        return {"ViT stream": flow.mean(dim=1)[:, 1:].unflatten(1, (isqrt(tokens.shape[1] - 1), -1))}

    def _encode(self, images: Tensor) -> Tensor:
        return self.norm(self.blocks(self._tokens(images)).mean(dim=1))

    def _tokens(self, images: Tensor) -> Tensor:
        patches = self.patches(images).flatten(2).transpose(1, 2)  # [n, patches, width]
        return torch.cat([self.class_token.expand(len(images), -1, -1), patches], dim=1) + self.positions


class VectorStream(Encoder):
    """Layers from ink `[n, channels, H, W]` to vectors `[n, width]`."""

    def __init__(self, layers: nn.Module, width: int, options: PanelEncoderOptions, grid: Grid) -> None:
        super().__init__()
        self.layers, self.format, self.output = layers, options.format, FeatureSpec(grid, {"vector": (width, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, H, W]` to vectors `[B, P, width]`."""
        return Features.pooled(self.output.grid, per_cell(self.layers, ink(panels)))


class ResNetStream(VectorStream):
    def __init__(self, options: ResNet, grid: Grid) -> None:
        width = options.stages[0][0]
        layers = conv_bn_relu(options.channels, width, 3)
        for after, blocks in options.stages:
            for _ in range(blocks):
                layers.append(BasicBlock(width, after, 1 if width == after else 2, options.kernel))
                width = after
        super().__init__(layers.extend([nn.AdaptiveAvgPool2d(1), nn.Flatten()]), width, options, grid)


class PatchStream(VectorStream):
    def __init__(self, options: PatchCnn, grid: Grid) -> None:
        filters = nn.Conv2d(options.channels, options.filters, options.patch, stride=options.patch)
        read_out = nn.Linear(options.filters * (options.size // options.patch) ** 2, options.width)
        super().__init__(nn.Sequential(filters, nn.ReLU(), nn.Flatten(), read_out), options.width, options, grid)
