"""A reasoner that asks the same question of every group: does the last row follow the rule of those above?"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.nn import Features, FeatureSpec, Reasoner, Verdict, complete_rows
from analogyzoo_compact import GroupRules

RELATION = 32
"""The width of one group's part of a relation."""


class GatedMlp(nn.Module):
    """Shared by all groups but for a learned tag. Its products of features make "equal" and "sum" easy to learn."""

    def __init__(self, groups: int, before: int, hidden: int, after: int) -> None:
        super().__init__()
        self.expand = nn.Linear(before, 2 * hidden)
        self.contract = nn.Linear(hidden, after)
        self.tags = nn.Parameter(0.1 * torch.randn(1, groups, 2 * hidden))

    def forward(self, inputs: Tensor) -> Tensor:
        """`[..., G, before]` to `[..., G, after]`."""
        expanded = self.expand(inputs)
        gate, value = (expanded + self.tags.to(expanded.dtype)).chunk(2, dim=-1)
        return self.contract(F.silu(gate) * value)


class GroupRulesReasoner(Reasoner):
    def __init__(self, options: GroupRules, features: FeatureSpec) -> None:
        super().__init__()
        self.groups = groups = options.groups
        width = groups * options.group_width
        self.project = nn.Identity() if features.width == width else nn.Linear(features.width, width)
        self.describe = GatedMlp(groups, features.grid.columns * options.group_width, options.hidden, options.code)
        self.compare = GatedMlp(groups, 4 * options.code, options.hidden // 2, RELATION)
        self.judge = nn.Linear(RELATION, 1)
        self.relation_width = groups * RELATION

    def forward(self, features: Features) -> Verdict:
        """Vectors `[B, N + K, D]` to scores `[B, K]`."""
        cells = self.project(features.vectors()).unflatten(2, (self.groups, -1))  # [B, N + K, G, d]
        rows = complete_rows(_unit_spread(cells), features.grid).transpose(2, 3)  # [B, R - 1 + K, G, C, d]
        codes = _unit_spread(self.describe(rows.flatten(3)))
        above = codes[:, : features.grid.rows - 1]
        last = codes[:, features.grid.rows - 1 :]
        mean = above.mean(dim=1, keepdim=True).expand_as(last)
        agreed = (above[:, :1] * above[:, -1:]).expand_as(last)
        relations = self.compare(torch.cat([mean, agreed, last, mean * last], dim=3))  # [B, K, G, RELATION]
        fits = self.judge(relations).squeeze(3).float()
        return Verdict(F.logsigmoid(fits).sum(dim=2), relations=relations.flatten(2))


def _unit_spread(vectors: Tensor) -> Tensor:
    return F.layer_norm(vectors, vectors.shape[-1:])
