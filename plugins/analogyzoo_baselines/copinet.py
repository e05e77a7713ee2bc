"""CoPINet: Zhang et al., "Learning Perceptual Inference by Contrasting", NeurIPS 2019."""

from math import ceil

import torch
from torch import Tensor, nn

from analogyzoo.nn import (
    BasicBlock,
    Encoder,
    Features,
    FeatureSpec,
    Reasoner,
    Verdict,
    complete_columns,
    complete_rows,
    conv_bn,
    conv_bn_relu,
    ink,
    mlp,
    per_cell,
)
from analogyzoo.plugin import Grid
from analogyzoo_baselines import CoPiNet, CoPiNetCnn

ATTRIBUTES = 10
RULES = 6


class CoPiNetEncoder(Encoder):
    def __init__(self, options: CoPiNetCnn, grid: Grid) -> None:
        super().__init__()
        self.stems = nn.ModuleDict()
        for name in ("perception", "inference"):
            self.stems[name] = conv_bn_relu(options.channels, options.width, 7, 2).append(nn.MaxPool2d(3, 2, padding=1))
        side = ceil(options.size / 4)
        self.format = options.format
        self.output = FeatureSpec(grid, dict.fromkeys(self.stems, (options.width, side, side)))

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, 80, 80]` to two maps `[B, P, 64, 20, 20]`, at the paper's sizes."""
        inked = ink(panels)
        return Features(self.output.grid, {name: per_cell(stem, inked) for name, stem in self.stems.items()})


class Lines(nn.Module):
    """Sums the cells of each row and each column, convolves those sums, and adds them up."""

    def __init__(self, depth: int, width: int, grid: Grid, with_choices: bool) -> None:
        super().__init__()
        self.grid = grid
        self.with_choices = with_choices
        self.convolutions = nn.ModuleList(conv_bn_relu(depth, width, 3) for _ in range(2 if grid.columns > 1 else 1))

    def forward(self, cells: Tensor) -> Tensor:
        """`[B, N + K, D, H, W]` to `[B, K, width, H, W]`, or to `[B, 1, ...]` for the full lines alone."""
        total = cells.new_zeros(())
        for convolve, lines_of, count in zip(
            self.convolutions, (complete_rows, complete_columns), self.grid, strict=False
        ):
            sums = lines_of(cells, self.grid).sum(dim=2)
            full = count - 1
            lines = per_cell(convolve, sums if self.with_choices else sums[:, :full])
            total = total + lines[:, :full].sum(dim=1, keepdim=True) + (lines[:, full:] if self.with_choices else 0)
        return total


class Contrast(nn.Module):
    def __init__(self, depth: int, width: int) -> None:
        super().__init__()
        self.condition = mlp(width, width, width, activation=nn.ReLU)
        self.common = conv_bn(depth + width, depth, 3)
        self.block = BasicBlock(depth, 2 * depth, stride=2)

    def forward(self, choices: Tensor, rules: Tensor) -> Tensor:
        """`[B, K, D, H, W]`, less what all the choices share, to `[B, K, 2 * D, H / 2, W / 2]`."""
        condition = self.condition(rules)[..., None, None].expand(-1, -1, *choices.shape[3:])
        return per_cell(self.block, choices - self.common(torch.cat([choices.sum(dim=1), condition], dim=1))[:, None])


class CoPiNetReasoner(Reasoner):
    def __init__(self, options: CoPiNet, features: FeatureSpec) -> None:
        super().__init__()
        self.paired = len(features.shapes) == 2
        first, last = features.shapes.values() if self.paired else [features.map_shape] * 2
        width = options.width
        self.relation_width = 4 * options.width
        self.perceive = Lines(first[0], width, features.grid, with_choices=True)
        self.infer = Lines(last[0], width, features.grid, with_choices=False)
        self.guess = nn.Linear(width, ATTRIBUTES * RULES)
        self.basis = nn.Linear(RULES, width, bias=False)
        self.stages = nn.ModuleList([Contrast(width, width), Contrast(2 * width, width)])
        self.score = mlp(4 * width, 4 * width, 1, activation=nn.ReLU)

    def forward(self, features: Features) -> Verdict:
        """Two maps `[B, N + K, D, H, W]`, or one that serves twice, to scores `[B, K]`."""
        first, last = features.maps.values() if self.paired else [features.one_map()] * 2
        guesses = self.guess(self.infer(last).mean(dim=(1, 3, 4))).unflatten(1, (ATTRIBUTES, RULES)).softmax(dim=2)
        choices = self.perceive(first)
        rules = self.basis(guesses).sum(dim=1)
        for stage in self.stages:
            choices = stage(choices, rules)
        relations = choices.mean(dim=(3, 4))
        return Verdict(self.score(relations).squeeze(2), relations=relations)
