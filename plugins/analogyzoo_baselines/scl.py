"""SCL: Wu et al., "The Scattering Compositional Learner", 2020."""

from itertools import pairwise
from math import ceil

import torch
from torch import Tensor, nn

from analogyzoo.nn import Encoder, Features, FeatureSpec, Reasoner, Verdict, filled_grids, ink, mlp, per_cell
from analogyzoo.plugin import Grid
from analogyzoo_baselines import Scl, SclCnn

OBJECTS = 32
GROUPS = 10
GROUP = 8
RELATIONS = 5
EMBEDDING = 128
WIDTH = GROUPS * GROUP


class ResidualMlp(nn.Sequential):
    def __init__(self, width: int) -> None:
        super().__init__(nn.Linear(width, width), nn.ReLU(), nn.LayerNorm(width), nn.Linear(width, width))

    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)


class SclEncoder(Encoder):
    def __init__(self, options: SclCnn, grid: Grid) -> None:
        super().__init__()
        self.cnn = nn.Sequential()
        for before, after in pairwise([options.channels, 16, 16, 32, OBJECTS]):
            convolution = nn.Conv2d(before, after, 3, stride=1 if self.cnn else 2, padding=1)
            self.cnn.extend([convolution.to(memory_format=torch.channels_last), nn.BatchNorm2d(after), nn.ReLU(True)])
        self.objects = nn.Sequential(nn.Linear(ceil(options.size / 2) ** 2, WIDTH), nn.ReLU(), ResidualMlp(WIDTH))
        self.attributes = mlp(OBJECTS * GROUP, 128, GROUP, activation=nn.ReLU)
        self.mix = ResidualMlp(WIDTH)
        self.format = options.format
        self.output = FeatureSpec(grid, {"vector": (WIDTH, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, H, W]` to vectors `[B, P, 80]`."""
        objects = self.objects(per_cell(self.cnn, ink(panels)).flatten(3))  # [B, P, OBJECTS, WIDTH]
        groups = objects.unflatten(3, (GROUPS, GROUP)).transpose(2, 3).flatten(3)
        return Features.pooled(self.output.grid, self.mix(self.attributes(groups).flatten(2)))


class SclReasoner(Reasoner):
    relation_width = EMBEDDING

    def __init__(self, options: Scl, features: FeatureSpec) -> None:
        super().__init__()
        self.project = nn.Identity() if features.width == options.width else nn.Linear(features.width, options.width)
        self.relate = mlp(features.grid.context + 1, 64, 32, RELATIONS, activation=nn.ReLU)
        width = options.width * RELATIONS
        self.embed = nn.Sequential(ResidualMlp(width), nn.Linear(width, EMBEDDING))
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(EMBEDDING, 1))

    def forward(self, features: Features) -> Verdict:
        """Vectors `[B, N + K, D]` to scores `[B, K]`."""
        across = filled_grids(self.project(features.vectors()), features.grid).mT  # [B, K, D, N + 1]
        relations = self.embed(self.relate(across).flatten(2))
        return Verdict(self.score(relations).squeeze(2), relations=relations)
