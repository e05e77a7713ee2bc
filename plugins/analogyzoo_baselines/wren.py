"""WReN: Barrett et al., "Measuring abstract reasoning in neural networks", ICML 2018."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.nn import Encoder, Features, FeatureSpec, Reasoner, Verdict, ink, mlp, per_cell
from analogyzoo.plugin import Grid
from analogyzoo_baselines import Wren, WrenCnn

CHANNELS = 32


class WrenEncoder(Encoder):
    def __init__(self, options: WrenCnn, grid: Grid) -> None:
        super().__init__()
        self.cnn = nn.Sequential()
        side = options.size
        for before in (options.channels, CHANNELS, CHANNELS, CHANNELS):
            convolution = nn.Conv2d(before, CHANNELS, 3, stride=2).to(memory_format=torch.channels_last)
            self.cnn.extend([convolution, nn.BatchNorm2d(CHANNELS), nn.ReLU(inplace=True)])
            side = (side - 1) // 2
        self.format = options.format
        self.output = FeatureSpec(grid, {"map": (CHANNELS, side, side)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, 80, 80]` to a map `[B, P, 32, 4, 4]`, at the paper's sizes."""
        return Features(self.output.grid, {"map": per_cell(self.cnn, ink(panels))})


class WrenReasoner(Reasoner):
    def __init__(self, options: Wren, features: FeatureSpec) -> None:
        super().__init__()
        self.relation_width = width = options.width
        self.embed = nn.Linear(features.width + features.grid.context + 1, width)
        # The pair network's first layer, in two halves: it then runs once for a cell, not once for a pair.
        self.as_first = nn.Linear(width, 2 * width)
        self.as_second = nn.Linear(width, 2 * width, bias=False)
        self.pair = nn.Sequential(nn.ReLU(), mlp(*[2 * width] * 3, width, activation=nn.ReLU), nn.ReLU())
        self.summarise = nn.Sequential(mlp(width, width, width, activation=nn.ReLU), nn.ReLU())
        self.score = nn.Sequential(nn.Dropout(options.dropout), nn.Linear(width, 1))

    def forward(self, features: Features) -> Verdict:
        """Vectors `[B, N + K, D]` to scores `[B, K]`. The context's own pairs are computed once for all choices."""
        vectors = features.vectors()
        context = features.grid.context
        places = F.one_hot(torch.arange(vectors.shape[1], device=vectors.device).clamp(max=context), context + 1)
        cells = self.embed(torch.cat([vectors, places.expand(len(vectors), -1, -1)], dim=2))
        first = self.as_first(cells)
        second = self.as_second(cells)
        with_context = self.pair(first[:, :, None] + second[:, None, :context]).sum(dim=2)  # [B, N + K, width]
        with_choice = self.pair(first[:, None, :context] + second[:, context:, None]).sum(dim=2)  # [B, K, width]
        among_context = with_context[:, :context].sum(dim=1, keepdim=True)
        relations = self.summarise(among_context + with_context[:, context:] + with_choice)
        return Verdict(self.score(relations).squeeze(2), relations=relations)
