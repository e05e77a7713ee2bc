"""A reasoner that asks of every group of features whether the grid, filled with a choice, is in order."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.nn import Features, FeatureSpec, Reasoner, Verdict, complete_columns, complete_rows, mlp
from analogyzoo_generalist import Relations
from analogyzoo_generalist.poses import Poses
from analogyzoo_generalist.sums import Lengths

MOST_CHANNELS = 16
"""Each channel of a map is a group. A map with more is first projected to this many."""


def _gated(values: Tensor) -> Tensor:
    """Halves the width. Its products of features make "equal" and "both" easy to learn."""
    gate, value = values.chunk(2, dim=-1)
    return F.silu(gate) * value


class LineReader(nn.Module):
    """Reads the values themselves, for the rules that no fixed sum shows. All groups share it but for a tag."""

    def __init__(self, options: Relations, length: int) -> None:
        super().__init__()
        self.expand = nn.Linear(length * options.group_width, 4 * options.code)
        self.tags = nn.Parameter(0.1 * torch.randn(1, options.groups, 1, 4 * options.code))
        self.contract = nn.Linear(2 * options.code, options.code)

    def forward(self, lines: Tensor, full: int) -> tuple[Tensor, Tensor]:
        """`[B, full + K, length, G, d]` to codes for the full lines and the last, `[B, G, 1 or K, 2 * code]`."""
        codes = self.contract(_gated(self.expand(lines.movedim(3, 1).flatten(3)) + self.tags))
        known, last = F.layer_norm(codes, codes.shape[-1:]).tensor_split([full], dim=2)
        mean = known.mean(dim=2, keepdim=True)
        return torch.cat([mean, known[:, :, :1] * known[:, :, -1:]], dim=3), torch.cat([last, mean * last], dim=3)


class RelationsReasoner(Reasoner):
    def __init__(self, options: Relations, features: FeatureSpec) -> None:
        super().__init__()
        # A wide grid is read as a square one whose first row comes again, and so the two share what they learn.
        self.repeats = max(0, features.grid.columns - features.grid.rows)
        self.grid = grid = features.grid._replace(rows=features.grid.rows + self.repeats)
        self.groups = options.groups
        hidden = options.hidden
        shapes = dict(features.shapes)
        glimpses = shapes.pop("glimpses", None)
        self.pooled = [name for name, (_, height, width) in shapes.items() if height * width == 1] or list(shapes)
        width = FeatureSpec(grid, {name: shapes[name] for name in self.pooled}).width
        grouped_width = options.groups * options.group_width
        self.project = nn.Identity() if width == grouped_width else nn.Linear(width, grouped_width)
        depths = {name: depth for name, (depth, height, width) in shapes.items() if height * width > 1}
        self.narrow = nn.ModuleDict(
            {
                name: nn.Identity() if depth <= MOST_CHANNELS else nn.Linear(depth, MOST_CHANNELS)
                for name, depth in depths.items()
            }
        )
        groups = options.groups + sum(min(depth, MOST_CHANNELS) for depth in depths.values())

        self.lengths = Lengths(grid)
        floors = torch.full((1, groups, 1, 1), 2e-4)
        floors[:, : options.groups] = 1e-2
        self.log_floors = nn.Parameter(floors.log())
        self.read_context = nn.Linear(self.lengths.context_width + 1, 2 * hidden)
        self.read_choice = nn.Linear(self.lengths.choice_width, 2 * hidden, bias=False)
        self.tags = nn.Parameter(0.1 * torch.randn(1, groups, 1, 2 * hidden))

        lengths = [grid.columns, grid.rows] if grid.columns > 1 else [grid.columns]  # one column has no others to match
        self.line_readers = nn.ModuleDict({str(length): LineReader(options, length) for length in sorted(set(lengths))})
        self.read_known_lines = nn.Linear(2 * len(lengths) * options.code, 2 * hidden, bias=False)
        self.read_last_lines = nn.Linear(2 * len(lengths) * options.code, 2 * hidden, bias=False)

        self.poses = Poses(grid, glimpses[0]) if glimpses else None
        self.read_poses = nn.Linear(self.poses.width, 2 * hidden) if self.poses else None

        self.confer = nn.Linear(2 * hidden, 2 * hidden)
        self.rethink = nn.Linear(hidden, 2 * hidden, bias=False)
        self.judge = nn.Linear(hidden, 1)
        self.judge_all = mlp(2 * hidden, hidden, 1)
        self.relation_width = options.groups * hidden

    def forward(self, features: Features) -> Verdict:
        """Maps `[B, N + K, D, H, W]` to scores `[B, K]`. A relation is the findings on the vector's groups."""
        given = {name: self._squared(cells) for name, cells in features.maps.items()}
        vectors = torch.cat([given[name].flatten(2) for name in self.pooled], dim=2)
        cells = self.project(vectors).unflatten(2, (self.groups, -1))  # [B, N + K, G, d]
        maps = [narrow(given[name].flatten(3).mT).mT for name, narrow in self.narrow.items()]

        evidence = self._read_lengths([cells, *maps])  # [B, all groups, K, 2 * hidden]
        evidence[:, : self.groups] += self._read_lines(cells)
        findings = _gated(evidence)
        if self.poses and self.read_poses:
            with torch.autocast(cells.device.type, enabled=False):
                poses = self.poses(given["glimpses"].float())
            findings = torch.cat([findings, _gated(self.read_poses(poses)).unsqueeze(1)], dim=1)

        # Each group hears what the others found, and then has a veto.
        findings = findings + _gated(self.rethink(findings) + self.confer(_pooled(findings)).unsqueeze(1))
        fits = F.logsigmoid(self.judge(findings).squeeze(3).float() + 2)
        scores = fits.sum(dim=1) + self.judge_all(_pooled(findings)).squeeze(2)
        return Verdict(scores, relations=findings[:, : self.groups].transpose(1, 2).flatten(2))

    def _squared(self, cells: Tensor) -> Tensor:
        return torch.cat([*[cells[:, : self.grid.columns]] * self.repeats, cells], dim=1) if self.repeats else cells

    def _read_lengths(self, grouped: list[Tensor]) -> Tensor:
        """On a log scale and beside the context's own, since it is nearness to zero that counts."""
        with torch.autocast(grouped[0].device.type, enabled=False):  # sums that nearly vanish need the precision
            lengths = [self.lengths(cells.transpose(1, 2).float().contiguous()) for cells in grouped]
            context, choices = (torch.cat(each, dim=1).clamp(min=0) for each in zip(*lengths, strict=True))
            floors = self.log_floors.exp()
            typical = (context.mean(dim=3, keepdim=True) + floors).log()
            context, choices = ((each + floors).log() - typical for each in (context, choices))
            context = torch.cat([context, typical - self.log_floors - 4], dim=3)
        return self.read_choice(choices) + (self.read_context(context) + self.tags)

    def _read_lines(self, cells: Tensor) -> Tensor:
        rows, columns = self.grid
        codes = [self.line_readers[str(columns)](complete_rows(cells, self.grid), rows - 1)]
        if columns > 1:
            codes.append(self.line_readers[str(rows)](complete_columns(cells, self.grid), columns - 1))
        known, last = (torch.cat(each, dim=3) for each in zip(*codes, strict=True))
        return self.read_known_lines(known) + self.read_last_lines(last)


def _pooled(findings: Tensor) -> Tensor:
    """`[B, groups, K, hidden]` to `[B, K, 2 * hidden]`."""
    return torch.cat([findings.mean(dim=1), findings.max(dim=1).values / 2], dim=2)
