"""DRNet (Zhao, Xu and Si 2024). The shapes in comments are at the paper's sizes.

each panel  -> CNN stream -> 400 --+
            -> ViT stream -> 400 --+-> fusion -> 400
each choice -> the grid's nine vectors as channels -> rule extractor -> 1,024 -> classifier -> a score
"""

from itertools import pairwise
from math import ceil

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.nn import (
    Encoder,
    Features,
    FeatureSpec,
    Reasoner,
    Verdict,
    average_down,
    complete_rows,
    filled_grids,
    ink,
    per_cell,
    reformat,
)
from analogyzoo.plugin import Grid, ZooError
from analogyzoo_drnet import Cnn, DualStream, RuleExtractor, Vit, plots

ACTIVATIONS = {"relu": nn.ReLU, "elu": nn.ELU}


class ResidualBlock(nn.Module):
    """Two units of convolution, activation, batch norm and dropout, beside a 1 x 1 shortcut."""

    def __init__(self, widths: tuple[int, int, int], options: Cnn | RuleExtractor, over_images: bool) -> None:
        """Over images each unit has stride 2 and drops channels. Over a signal, of height 1, it drops positions."""
        super().__init__()
        kernel = (options.kernel if over_images else 1, options.kernel)
        padding = (kernel[0] // 2, kernel[1] // 2)
        self.units = nn.Sequential()
        self.shortcut = nn.Sequential()
        for before, after in pairwise(widths):
            self.units.append(nn.Conv2d(before, after, kernel, stride=2 if over_images else 1, padding=padding))
            self.units.append(ACTIVATIONS[options.activation](inplace=True))
            self.units.append(nn.BatchNorm2d(after))
            self.units.append(nn.Dropout2d(options.dropout) if over_images else PositionDropout(options.dropout))
            if over_images:
                self.shortcut.append(nn.MaxPool2d(3, stride=2, padding=1))
        self.shortcut.append(nn.Conv2d(widths[0], widths[2], 1, bias=False))

    def forward(self, maps: Tensor) -> Tensor:
        """`[n, before, H, W]` to `[n, after, H', W']`."""
        return self.units(maps) + self.shortcut(maps)


class PositionDropout(nn.Dropout):
    def forward(self, signal: Tensor) -> Tensor:
        """Zero whole positions of `[n, D, 1, length]`."""
        if not (self.training and self.p):
            return signal
        return signal * super().forward(signal.new_ones(len(signal), 1, 1, signal.shape[3]))


class CnnStream(Encoder):
    """The local stream: residual blocks that each shrink the panel fourfold."""

    def __init__(self, options: Cnn, grid: Grid) -> None:
        super().__init__()
        self.blocks = nn.Sequential()
        width: int = options.channels
        for hidden, after in options.blocks:
            self.blocks.append(ResidualBlock((width, hidden, after), options, over_images=True))
            width = after
        self.blocks.to(memory_format=torch.channels_last)
        side = ceil(options.size / 4 ** len(options.blocks))
        self.format = options.format
        self.output = FeatureSpec(grid, {"map": (width, side, side)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 1, 80, 80]` to a map `[B, P, 16, 5, 5]`."""
        return Features(self.output.grid, {"map": per_cell(self.blocks, ink(panels))})


class VitStream(Encoder):
    """The spatial stream: a pre-norm transformer over large patches, averaged over its tokens."""

    def __init__(self, options: Vit, grid: Grid) -> None:
        super().__init__()
        width = options.width
        self.patches = nn.Conv2d(options.channels, width, options.patch, stride=options.patch)
        self.class_token = nn.Parameter(torch.randn(1, 1, width))
        self.positions = nn.Parameter(torch.randn(1, 1 + (options.size // options.patch) ** 2, width))
        self.blocks = nn.Sequential()
        for _ in range(options.depth):
            block = nn.TransformerEncoderLayer(
                width,
                options.heads,
                dim_feedforward=options.mlp_ratio * width,
                dropout=0.0,
                activation="gelu",
                batch_first=True,
                norm_first=True,
            )
            self.blocks.append(block)
        self.norm = nn.LayerNorm(width)
        self.format = options.format
        self.output = FeatureSpec(grid, {"vector": (width, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 1, 80, 80]` to vectors `[B, P, 400]`."""
        tokens = self.blocks(self.embed(panels.flatten(0, 1)))  # [B * P, 17, 400]
        vectors = self.norm(tokens.mean(dim=1))
        return Features.pooled(self.output.grid, vectors.unflatten(0, panels.shape[:2]))

    def embed(self, images: Tensor) -> Tensor:
        """uint8 `[n, 1, 80, 80]` to tokens `[n, 1 + 16, 400]`."""
        patches = self.patches(ink(images)).flatten(2).transpose(1, 2)
        return torch.cat([self.class_token.expand(len(images), -1, -1), patches], dim=1) + self.positions

    def attention(self, panels: Tensor) -> dict[str, Tensor]:
        return {"ViT stream": plots.attention_rollout(self.blocks, self.embed(panels[0]))}


class WeightedSum(nn.Module):
    """SUM and MEA have fixed weights. AUT learns them, as they are or scaled to a unit L1 or L2 norm."""

    def __init__(self, fusion: str) -> None:
        super().__init__()
        weights = torch.full((2,), 1.0 if fusion == "sum" else 0.5)
        self.weights = nn.Parameter(weights) if fusion.startswith("aut") else nn.Buffer(weights, persistent=False)
        self.norm = {"aut-l1": 1, "aut-l2": 2}.get(fusion)

    def forward(self, pairs: Tensor) -> Tensor:
        """`[..., D, 2]` to `[..., D]`."""
        weights = F.normalize(self.weights, p=self.norm, dim=0) if self.norm else self.weights
        return pairs @ weights


def build_fusion(fusion: str, width: int) -> nn.Module:
    """A module from `[B, cells, D, 2]` to `[B, cells, D]`."""
    if fusion == "lin":  # one 2-to-1 layer shared by all the features, as in the authors' code
        return nn.Sequential(nn.Linear(2, 1), nn.Flatten(2))
    if fusion == "lin-full":
        return nn.Sequential(nn.Flatten(2), nn.Linear(2 * width, width))
    return WeightedSum(fusion)


class DualStreamEncoder(Encoder):
    """Two streams and their fusion. Beyond the paper, the streams may be any two encoders.

    Panels then arrive in the larger format, the second vector is projected to the first's width, and beside a row
    encoder a panel encoder's cells are joined along each row.
    """

    def __init__(self, options: DualStream, grid: Grid) -> None:
        super().__init__()
        self.first: Encoder = options.first.build(grid)
        self.second: Encoder = options.second.build(grid)
        channels = max(self.first.format.channels, self.second.format.channels)
        self.format = max(self.first.format, self.second.format)._replace(channels=channels)

        fused_grid = min(self.first.output.grid, self.second.output.grid)
        first_width, second_width = (
            stream.output.width * stream.output.grid.columns // fused_grid.columns
            for stream in (self.first, self.second)
        )
        self.align = nn.Identity() if second_width == first_width else nn.Linear(second_width, first_width)
        self.fusion = build_fusion(options.fusion, first_width)
        self.output = FeatureSpec(fused_grid, {"vector": (first_width, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 1, 80, 80]` to fused vectors `[B, P, 400]`, with each stream's own as extras."""
        first = self._vectors(self.first, panels)
        second = self.align(self._vectors(self.second, panels))
        fused = self.fusion(torch.stack([first, second], dim=-1))
        return Features.pooled(self.output.grid, fused, first=first, second=second)

    def load_pretrained(self) -> None:
        self.first.load_pretrained()
        self.second.load_pretrained()

    def streams(self, features: Features) -> dict[str, Tensor]:
        return features.extras

    def attention(self, panels: Tensor) -> dict[str, Tensor]:
        return plots.attention_of_streams({"first": self.first, "second": self.second}, panels)

    def _vectors(self, stream: Encoder, panels: Tensor) -> Tensor:
        features = stream(reformat(panels, stream.format))
        if features.grid == self.output.grid:
            return features.vectors()
        return complete_rows(features.vectors(), features.grid).flatten(2)


class RuleExtractorReasoner(Reasoner):
    """Each choice completes the grid, whose cells become the channels of one long signal."""

    def __init__(self, options: RuleExtractor, features: FeatureSpec) -> None:
        super().__init__()
        shortest = 4 ** (len(options.blocks) - 1)
        if features.width < shortest:
            raise ZooError(f"reasoner.blocks: these need at least {shortest} features, not {features.width}.")
        self.extractor = nn.Sequential()
        width = features.grid.context + 1
        for index, (hidden, after) in enumerate(options.blocks):
            if index > 0:
                self.extractor.append(nn.MaxPool2d((1, 6), stride=(1, 4), padding=(0, 1)))
            self.extractor.append(ResidualBlock((width, hidden, after), options, over_images=False))
            width = after
        self.extractor.to(memory_format=torch.channels_last)
        self.pooled = options.pooled
        self.relation_width = width * options.pooled

        widths = [self.relation_width, *options.classifier]
        self.classifier = nn.Sequential()
        for before, after in pairwise(widths):
            dropout = nn.Dropout(options.classifier_dropout)
            self.classifier.extend([nn.Linear(before, after), nn.ELU(), nn.BatchNorm1d(after), dropout])
        self.classifier.append(nn.Linear(widths[-1], 1))

    def forward(self, features: Features) -> Verdict:
        """Vectors `[B, N + K, 400]` to scores `[B, K]`, with the rule representations as relations."""
        grids = filled_grids(features.vectors(), features.grid)  # [B, K, 9, 400]
        signals = self.extractor(grids.flatten(0, 1).unsqueeze(2))  # [B * K, 64, 1, 100]
        rules = average_down(signals, 1, self.pooled).flatten(1)  # [B * K, 1024]
        scores = self.classifier(rules).view(grids.shape[:2])
        return Verdict(scores, relations=rules.unflatten(0, grids.shape[:2]))
