"""The projection head, and the decision by cosine similarity."""

import torch.nn.functional as F
from torch import nn

from analogyzoo.nn import Features, FeatureSpec, Reasoner, Verdict, complete_rows
from analogyzoo_paired_vit import Cosine


class CosineReasoner(Reasoner):
    def __init__(self, options: Cosine, features: FeatureSpec) -> None:
        super().__init__()
        self.head = nn.Sequential(
            nn.Linear(features.width, options.width),
            nn.ReLU(),
            nn.Dropout(options.dropout),
            nn.Linear(options.width, options.width),
            nn.LayerNorm(options.width),
        )
        self.relation_width = options.width * max(1, features.grid.columns - 1)

    def forward(self, features: Features) -> Verdict:
        """Vectors `[B, N + K, D]` to cosines `[B, K]`, with the unit vectors that they compare."""
        grid = features.grid
        rows = complete_rows(self.head(features.vectors()).float(), grid)  # [B, R - 1 + K, C, width]
        # A row's relation is its lone cell, or the steps from each cell to the next.
        relations = F.normalize((rows if grid.columns == 1 else rows.diff(dim=2)).flatten(2), dim=2)
        context = F.normalize(relations[:, : grid.rows - 1].mean(dim=1), dim=1)  # [B, relation_width]
        choices = relations[:, grid.rows - 1 :]
        return Verdict((choices * context.unsqueeze(1)).sum(dim=2), relations=choices, context=context)
