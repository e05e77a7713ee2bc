"""A reasoner for which a rule is a weighted sum along a row that comes out the same in every row.

`b - c` is the same for a progression, `a + b - c` for a sum, and `a + b + c` for three values that change places.
The weights are learned from random ones, and shared by all features.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.nn import Features, FeatureSpec, Reasoner, Verdict, complete_rows
from analogyzoo_compact import Invariants

SHIFTS = range(-2, 3)
FLOOR = 0.01
"""Squared differences below this count as none."""


class Sums(nn.Module):
    """Judges a choice by which sums the full rows agree on, and by which of them its own row keeps."""

    def __init__(self, weights: Tensor, hidden: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(weights)  # [1, terms, sums]
        self.read_context = nn.Linear(weights.shape[2], hidden)
        self.read_choice = nn.Linear(weights.shape[2], hidden, bias=False)
        self.judge = nn.Linear(hidden, 1)

    def forward(self, terms: Tensor, full_rows: int) -> Tensor:
        """Rows `[B, R - 1 + K, D, places, terms]` to a verdict on each feature, `[B, K, D]`."""
        with torch.autocast(terms.device.type, enabled=False):  # differences of near-equal sums need the precision
            sums = terms.float() @ F.normalize(self.weights[0], dim=0)
        above = sums[:, :full_rows]
        last = sums[:, full_rows:]
        context = self.read_context(_distance(above[:, :1] - above[:, -1:]))
        choices = self.read_choice(_distance(last - above.mean(dim=1, keepdim=True)))
        return self.judge(F.gelu(context + choices)).squeeze(3)


class InvariantsReasoner(Reasoner):
    def __init__(self, options: Invariants, features: FeatureSpec) -> None:
        super().__init__()
        columns = features.grid.columns
        shapes = features.shapes.values()
        pooled = {height * width == 1 for _, height, width in shapes}
        self.sums = nn.ModuleDict()
        if True in pooled:
            self.sums["vectors"] = Sums(0.6 * torch.randn(1, columns, options.sums), options.hidden)
        if False in pooled:  # cubed, so that each sum starts out with few terms
            weights = (0.6 * torch.randn(1, columns * (1 + len(SHIFTS)), options.map_sums)) ** 3
            self.sums["maps"] = Sums(weights, options.hidden)
        self.relation_width = sum(depth for depth, _, _ in shapes)
        # Each map weighs the same at first, however many features it has. Saved models know these weights as `say`.
        log_weights = [torch.full((depth,), 2 / depth**0.5).log() / 3 for depth, _, _ in shapes]
        self.say = nn.Parameter(torch.cat(log_weights))

    def forward(self, features: Features) -> Verdict:
        """Maps `[B, N + K, D, H, W]` to scores `[B, K]`. A relation is the verdict on each feature."""
        verdicts = []
        for cells in features.maps.values():
            rows = complete_rows(cells.flatten(3), features.grid).movedim(2, 4)  # [B, R - 1 + K, D, places, C]
            kind = "vectors" if rows.shape[3] == 1 else "maps"
            verdicts.append(self.sums[kind](rows if kind == "vectors" else _map_terms(rows), features.grid.rows - 1))
        relations = torch.cat(verdicts, dim=2).float()
        return Verdict((relations * (3 * self.say).exp()).sum(dim=2), relations=relations)


def _map_terms(rows: Tensor) -> Tensor:
    """On a map a sum may also take in products of panels, and the places before and after, going round."""
    return 2 * torch.cat([rows * rows.roll(1, dims=4), *(rows.roll(shift, dims=3) for shift in SHIFTS)], dim=4)


def _distance(differences: Tensor) -> Tensor:
    """`[..., places, sums]` to `[..., sums]`, on a log scale: it is nearness to zero that counts."""
    return (differences.square().mean(dim=3) + FLOOR).log() / 2 + 1
