"""The second streams of DRNet's variants DCNet and DRNet-P."""

from torch import Tensor, nn

from analogyzoo.nn import BasicBlock, Encoder, Features, FeatureSpec, conv_bn_relu, ink, per_cell
from analogyzoo.plugin import Grid, PanelEncoderOptions
from analogyzoo_drnet import PatchCnn, ResNet


class VectorStream(Encoder):
    """Layers from ink `[n, channels, H, W]` to vectors `[n, width]`."""

    def __init__(self, layers: nn.Module, width: int, options: PanelEncoderOptions, grid: Grid) -> None:
        super().__init__()
        self.layers = layers
        self.format = options.format
        self.output = FeatureSpec(grid, {"vector": (width, 1, 1)})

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
