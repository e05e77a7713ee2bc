"""A row encoder for pictures of one object, or of copies of it, on white."""

import torch
from torch import Tensor, nn

from analogyzoo.nn import Encoder, Features, FeatureSpec, complete_rows, mlp
from analogyzoo.plugin import Grid, PanelFormat
from analogyzoo_compact import PairGeometry
from analogyzoo_compact.corner import ink_in_corner
from analogyzoo_compact.glimpses import CELLS, POSES, STATISTICS, VIEWS, measure, pose_distances

GROUP = 2 * POSES
PANEL = 64
GUIDE = 64


class PairGeometryEncoder(Encoder):
    """Each step along a row gives four groups of 32: three learned freely, and a distribution over 16 poses."""

    def __init__(self, options: PairGeometry, grid: Grid) -> None:
        super().__init__()
        self.grid = grid
        self.windows = options.windows
        self.find_ink = options.find_ink
        hidden = options.hidden
        statistics, views = (len(options.windows) * count for count in (STATISTICS, VIEWS))
        self.panel = mlp(statistics + CELLS**2, hidden, hidden, PANEL)
        self.pair = mlp(2 * PANEL + 3 * statistics, hidden, hidden, 3 * GROUP + GUIDE)
        self.read_distances = nn.Linear(2 * views, GUIDE)
        self.pose_tags = nn.Parameter(torch.zeros(1, POSES, GUIDE))
        self.pose = nn.Sequential(nn.GELU(), mlp(GUIDE, GUIDE, GUIDE, 1))
        self.format = PanelFormat(options.size, 3)
        self.output = FeatureSpec(Grid(grid.rows, 1), {"vector": ((grid.columns - 1) * 4 * GROUP, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 3, H, W]` to one vector for each row, `[B, R - 1 + K, (C - 1) * 128]`."""
        with torch.autocast(panels.device.type, enabled=False):  # near-symmetric objects need the precision
            placed = ink_in_corner(panels) if self.find_ink else panels
            measured = measure(placed.flatten(0, 1), self.windows)
            statistics, layout, glimpses = (values.unflatten(0, panels.shape[:2]) for values in measured)
            # [B, rows, C - 1, POSES, views]
            distances = (pose_distances(*self._steps(glimpses)) + 1e-4).log()
        before, after = self._steps(statistics)
        codes = self._steps(self.panel(torch.cat([statistics, layout], dim=2)))
        pair = self.pair(torch.cat([*codes, before, after, 3 * (after - before)], dim=3))
        # The pair tells the pose network which window holds the object, and which views to trust.
        groups, guide = pair.split([3 * GROUP, GUIDE], dim=3)
        evidence = torch.cat([distances / 2 + 2, distances - distances.amin(dim=3, keepdim=True)], dim=4)
        clues = self.read_distances(evidence) + self.pose_tags + guide.unsqueeze(3)
        poses = self.pose(clues).squeeze(4).float()
        leaning = (poses - poses.mean(dim=3, keepdim=True)).tanh()
        steps = torch.cat([groups, 4 * poses.softmax(dim=3), leaning], dim=3)
        return Features.pooled(self.output.grid, steps.flatten(2))

    def _steps(self, cells: Tensor) -> tuple[Tensor, Tensor]:
        """`[B, P, ...]` to both ends of each step along each row, `[B, R - 1 + K, C - 1, ...]`."""
        rows = complete_rows(cells, self.grid)
        return rows[:, :, :-1], rows[:, :, 1:]
