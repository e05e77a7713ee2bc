"""MRNet: Benny, Pekar and Wolf, "Scale-Localized Abstract Reasoning", CVPR 2021."""

from itertools import combinations, pairwise
from math import ceil

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.data import Batch
from analogyzoo.nn import (
    BasicBlock,
    Encoder,
    Features,
    FeatureSpec,
    Loss,
    ModelSpec,
    Reasoner,
    Verdict,
    complete_columns,
    complete_rows,
    conv_bn,
    conv_bn_relu,
    per_cell,
)
from analogyzoo.plugin import Grid, ZooError
from analogyzoo_baselines import MrNet, MrNetCnn, SideHeads


class MrNetEncoder(Encoder):
    def __init__(self, options: MrNetCnn, grid: Grid) -> None:
        super().__init__()
        high, middle, before_last = (ceil(options.size / factor) for factor in (4, 16, 32))
        small = before_last < 3  # too small for the paper's unpadded last convolution
        low = 1 if small else (before_last - 1) // 2
        first, fine, medium, coarse = (factor * options.width for factor in (1, 2, 4, 8))
        self.stages = nn.ModuleDict(
            {
                "high": conv_bn_relu(options.channels, first, 7, 2) + conv_bn_relu(first, fine, 3, 2),
                "middle": conv_bn_relu(fine, fine, 3, 2) + conv_bn_relu(fine, medium, 3, 2),
                "low": conv_bn_relu(medium, medium, 3, 2) + conv_bn_relu(medium, coarse, 3, 2, padded=small),
            }
        )
        shapes = {"high": (fine, high, high), "middle": (medium, middle, middle), "low": (coarse, low, low)}
        self.format = options.format
        self.output = FeatureSpec(grid, shapes)

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, 80, 80]` to maps of 64 x 20 x 20, 128 x 5 x 5 and 256 x 1 x 1, at the paper's sizes."""
        cells = panels.float().div_(127.5).sub_(1)
        maps = {}
        for name, stage in self.stages.items():
            maps[name] = cells = per_cell(stage, cells)
        return Features(self.output.grid, maps)


class Scale(nn.Module):
    def __init__(self, shape: tuple[int, int, int], grid: Grid, width: int) -> None:
        super().__init__()
        self.grid = grid
        depth = shape[0]
        kernel = 1 if shape[1:] == (1, 1) else 3
        self.relate = conv_bn(grid.columns * depth, depth, kernel)[:1]
        self.relate.extend([BasicBlock(depth, depth, kernel=kernel) for _ in range(2)])
        self.ends = nn.ModuleList()  # one for rows, and one for columns where they are as long
        for _ in range(2 if grid.rows == grid.columns else 1):
            self.ends.append(end := conv_bn(depth, depth, kernel))
            end[1].register_parameter("bias", None)  # a shift would cancel in the differences
        if kernel == 1:
            self.reduce = conv_bn_relu(depth, width, 1).append(BasicBlock(width, width, kernel=1))
        else:
            self.reduce = nn.Sequential(BasicBlock(depth, 2 * depth, 2), BasicBlock(2 * depth, width, 2))

    def forward(self, cells: Tensor) -> Tensor:
        """`[B, N + K, D, H, W]` to `[B, K, width]`."""
        likeness = cells.new_zeros(())
        full = self.grid.rows - 1
        for end, lines_of in zip(self.ends, (complete_rows, complete_columns), strict=False):
            lines = per_cell(end, per_cell(self.relate, lines_of(cells, self.grid).flatten(2, 3)))
            pairs = combinations([*lines[:, :full].split(1, dim=1), lines[:, full:]], 2)
            likeness = likeness + 1 - sum((one - other).square() for one, other in pairs)
        return per_cell(self.reduce, likeness).mean(dim=(3, 4))


def _head(width: int) -> nn.Sequential:
    layers = nn.Sequential()
    for before, after in pairwise([width, 256, 128]):
        layers.extend([nn.Linear(before, after, bias=False), nn.BatchNorm1d(after), nn.ReLU()])
    return layers.append(nn.Linear(128, 1))


class MrNetReasoner(Reasoner):
    def __init__(self, options: MrNet, features: FeatureSpec) -> None:
        super().__init__()
        self.scales = nn.ModuleList(Scale(shape, features.grid, options.width) for shape in features.shapes.values())
        self.relation_width = len(self.scales) * options.width
        self.head = _head(self.relation_width)

    def forward(self, features: Features) -> Verdict:
        """Each map `[B, N + K, D, H, W]` is a scale. Gives scores `[B, K]`."""
        relations = torch.cat(
            [scale(cells) for scale, cells in zip(self.scales, features.maps.values(), strict=True)], 2
        )
        return Verdict(per_cell(self.head, relations).squeeze(2), relations=relations)


class SideHeadsLoss(Loss):
    def __init__(self, options: SideHeads, model: ModelSpec) -> None:
        super().__init__()
        if (model.relation_width or 0) < options.parts:
            raise ZooError(f"'side-heads' needs a reasoner whose relations can be cut into {options.parts} parts.")
        parts = torch.empty(model.relation_width or 0).tensor_split(options.parts)
        self.heads = nn.ModuleList(_head(len(part)) for part in parts)
        self.attentive = options.attentive

    def forward(self, verdict: Verdict, features: Features, batch: Batch[Tensor]) -> Tensor:
        assert verdict.relations is not None
        parts = zip(self.heads, verdict.relations.tensor_split(len(self.heads), dim=2), strict=True)
        logits = torch.cat([per_cell(head, part) for head, part in parts], dim=2).float()  # [B, K, parts]
        right = F.one_hot(batch.answers, logits.shape[1]).float().unsqueeze(2).expand_as(logits)
        errors = F.binary_cross_entropy_with_logits(logits, right, reduction="none")
        return (errors * (-errors.detach()).exp().softmax(dim=2)).sum(dim=2).mean() if self.attentive else errors.mean()
