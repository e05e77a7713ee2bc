"""Whether the same turn or flip leads from cell to cell in each line."""

from itertools import combinations

import torch
from torch import Tensor, nn

from analogyzoo.plugin import Grid
from analogyzoo_generalist.sums import lines_of

HIDDEN = 16
HEADS = 2


@torch.no_grad()
def pose_distances(before: Tensor, after: Tensor) -> Tensor:
    """How far `after` is from `before` in each pose, `[..., poses, views]`, from spectra `[..., views, radii, waves]`.

    The poses are the turns by every second angle of a glimpse, and the same after a flip.
    """
    products = torch.stack([(after * before.conj()).sum(dim=-2), (after * before).sum(dim=-2)], dim=-2)
    cosines = torch.fft.irfft(products)[..., ::2].flatten(-2)
    return (1 - cosines).clamp(min=0).mT


class Poses(nn.Module):
    """Learns which views to trust, and so how likely each pose is between two cells of a line."""

    def __init__(self, grid: Grid, views: int) -> None:
        super().__init__()
        self.context = grid.context
        by_direction = [[pair for line in lines.tolist() for pair in combinations(line, 2)] for lines in lines_of(grid)]
        pairs = sorted((pair for own in by_direction for pair in own), key=lambda pair: pair[1])
        compared = [both for own in by_direction for both in combinations(map(pairs.index, own), 2)]
        self.closed = sum(second < grid.context for _, second in pairs)
        self.pairs = nn.Buffer(torch.tensor(pairs), persistent=False)
        self.compared = nn.Buffer(torch.tensor(compared) @ torch.tensor([len(pairs), 1]), persistent=False)
        self.read_pose = nn.Linear(views, HIDDEN)
        self.read_pair = nn.Linear(2 * views, HIDDEN)
        self.rate = nn.Linear(HIDDEN, HEADS)
        self.trust = nn.Parameter(torch.full((1, views, HEADS), -1.0))
        self.width = HEADS * (len(compared) + len(pairs)) + 2 * views * len(pairs)

    def forward(self, glimpses: Tensor) -> Tensor:
        """`[B, N + K, views, radii, angles]` to `[B, K, width]`."""
        spectra = torch.fft.rfft(glimpses)
        firsts, seconds = self.pairs.T
        closed = pose_distances(spectra[:, firsts[: self.closed]], spectra[:, seconds[: self.closed]])
        open = pose_distances(spectra[:, None, firsts[self.closed :]], spectra[:, self.context :, None])
        odds, fits = (
            torch.cat([known.unsqueeze(1).expand(-1, own.shape[1], *known.shape[1:]), own], dim=2)
            for known, own in zip(self._weigh(closed), self._weigh(open), strict=True)
        )
        odds = odds.movedim(4, 2)  # [B, K, HEADS, pairs, poses]
        overlaps = (odds @ odds.mT).flatten(3).index_select(3, self.compared)
        shares = torch.cat([overlaps, odds[..., 0]], dim=3).flatten(2)
        return torch.cat([(shares + 1e-3).log() / 2 + 2, fits.flatten(2)], dim=2)

    def _weigh(self, distances: Tensor) -> tuple[Tensor, Tensor]:
        """`[..., poses, views]` to the poses' probabilities `[..., poses, HEADS]`, and how well each view fits."""
        logs = (distances + 1e-3).log() / 2 + 2
        best = logs.amin(dim=-2, keepdim=True)
        fits = torch.cat([best, logs.mean(dim=-2, keepdim=True)], dim=-1)
        excess = logs - best
        hidden = (self.read_pose(excess) + self.read_pair(fits)).relu_()
        return (4 * self.rate(hidden) + excess @ self.trust[0]).clamp(-15, 15).softmax(dim=-2), fits.squeeze(-2)
