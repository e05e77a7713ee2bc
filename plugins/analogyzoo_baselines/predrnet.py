"""PredRNet: Yang et al., "Neural Prediction Errors enable Analogical Visual Reasoning", ICML 2023."""

from itertools import pairwise
from math import ceil

import torch
from torch import Tensor, nn

from analogyzoo.nn import (
    Encoder,
    Features,
    FeatureSpec,
    Reasoner,
    Verdict,
    average_down,
    conv_bn,
    conv_bn_relu,
    filled_grids,
    per_cell,
)
from analogyzoo.plugin import Grid
from analogyzoo_baselines import PredRNet, PredRNetCnn

POOLED = 1024
HIDDEN = 256


class ChannelsLast(nn.Module):
    """A 1 x 1 convolution of grey panels cannot tell their layout. Its wrong guess slows all that follows."""

    def forward(self, maps: Tensor) -> Tensor:
        return maps.to(memory_format=torch.channels_last)


class ResidualBlock(nn.Module):
    def __init__(self, before: int, after: int, dropout: float) -> None:
        super().__init__()
        self.path = conv_bn_relu(before, after, 3, 2) + conv_bn_relu(after, after, 3) + conv_bn_relu(after, after, 3)
        self.path.append(nn.Dropout(dropout))
        self.shortcut = nn.Sequential(nn.AvgPool2d(2, ceil_mode=True), ChannelsLast(), conv_bn(before, after, 1))

    def forward(self, maps: Tensor) -> Tensor:
        return self.path(maps) + self.shortcut(maps)


class PredRNetEncoder(Encoder):
    def __init__(self, options: PredRNetCnn, grid: Grid) -> None:
        super().__init__()
        widths = pairwise([options.channels, *options.widths])
        self.blocks = nn.Sequential(*(ResidualBlock(before, after, options.dropout) for before, after in widths))
        side = ceil(options.size / 2 ** len(options.widths))
        self.format = options.format
        self.output = FeatureSpec(grid, {"map": (options.widths[-1], side, side)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, 80, 80]` to a map `[B, P, 128, 5, 5]`, at the paper's sizes."""
        return Features(self.output.grid, {"map": per_cell(self.blocks, panels.float().div_(127.5).sub_(1))})


class PredictiveReasoningBlock(nn.Module):
    def __init__(self, width: int, context: int, dropout: float) -> None:
        super().__init__()
        self.predict = conv_bn_relu(width, width, (context, 1))
        self.mix = conv_bn_relu(width, 4 * width, 3) + conv_bn_relu(4 * width, width, 3)
        self.mix.append(nn.Dropout(dropout))
        self.shortcut = conv_bn(width, width, 1)

    def forward(self, planes: Tensor) -> Tensor:
        """`[n, D, N + 1, places]`, in which the last cell gives way to the error of its prediction."""
        context = planes[:, :, :-1]
        last = planes[:, :, -1:]
        errors = torch.cat([context, last.relu() - self.predict(context)], dim=2)
        return self.mix(errors.contiguous(memory_format=torch.channels_last)) + self.shortcut(planes)


class PredRNetReasoner(Reasoner):
    relation_width = POOLED

    def __init__(self, options: PredRNet, features: FeatureSpec) -> None:
        super().__init__()
        self.reduce = conv_bn(features.map_shape[0], options.width, 1)
        blocks = (
            PredictiveReasoningBlock(options.width, features.grid.context, options.dropout)
            for _ in range(options.blocks)
        )
        self.blocks = nn.Sequential(*blocks)
        self.classifier = nn.Sequential(nn.Linear(POOLED, HIDDEN, bias=False), nn.BatchNorm1d(HIDDEN), nn.ReLU())
        self.classifier.extend([nn.Dropout(options.classifier_dropout), nn.Linear(HIDDEN, 1)])

    def forward(self, features: Features) -> Verdict:
        """A map `[B, N + K, D, H, W]` to scores `[B, K]`."""
        cells = per_cell(self.reduce, features.one_map()).flatten(3).mT  # [B, N + K, places, D]
        planes = filled_grids(cells, features.grid).movedim(4, 2)  # [B, K, D, N + 1, places], channels-last
        errors = per_cell(self.blocks, planes).flatten(2)
        relations = average_down(errors.unsqueeze(2), 1, POOLED).squeeze(2)
        return Verdict(per_cell(self.classifier, relations).squeeze(2), relations=relations)
