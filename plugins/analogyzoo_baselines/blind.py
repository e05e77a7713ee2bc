"""A reasoner that never sees the context."""

import torch
import torch.nn.functional as F
from torch import nn

from analogyzoo.nn import Features, FeatureSpec, Reasoner, Verdict, mlp
from analogyzoo_baselines import ContextBlind


class BlindReasoner(Reasoner):
    def __init__(self, options: ContextBlind, features: FeatureSpec) -> None:
        super().__init__()
        self.relation_width = width = options.width
        self.embed = nn.Linear(features.width, width)
        self.compare = mlp(3 * width, width, width)
        self.score = nn.Linear(width, 1)

    def forward(self, features: Features) -> Verdict:
        """Vectors `[B, N + K, D]` to scores `[B, K]`, from each choice and how it differs from the others."""
        choices = self.embed(features.vectors()[:, features.grid.context :])
        gaps = (choices[:, :, None] - choices[:, None]).abs()
        relations = self.compare(torch.cat([choices, gaps.mean(dim=2), (-4 * gaps).exp().mean(dim=2)], dim=2))
        return Verdict(self.score(F.gelu(relations)).squeeze(2), relations=relations)
