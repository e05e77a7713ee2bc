"""How the cells of a grid relate, whatever they hold: the lengths of signed sums of them, and logic along lines.

A rule shows as a sum that vanishes: `a - b` where two cells agree, `a - 2b + c` for even steps, `a + b - c` for an
overlay, and one line less another where the same values change places.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import torch
from torch import Tensor, nn

from analogyzoo.data import Array
from analogyzoo.plugin import Grid

WITHIN_LINES = [(1, 1, -1), (1, -1, 1), (-1, 1, 1), (1, -2, 1)]
OPERATIONS = 5


def lines_of(grid: Grid) -> tuple[Array, Array]:
    """The cells of each row, and of each column."""
    rows = np.arange(grid.context + 1).reshape(grid)
    return rows, rows.T


def signed_sums(grid: Grid) -> Array:
    """`[sums, N + 1]`: each one's weight on every cell. Those that leave the last cell out come first."""
    sums = np.stack(list(_sums(grid)))
    signs = np.sign([weights[weights != 0][0] for weights in sums])
    sums = np.unique(sums * signs[:, None] + 0.0, axis=0)
    return sums[np.argsort(sums[:, -1] != 0, kind="stable")]


def _sums(grid: Grid) -> Iterator[Array]:
    cells = np.eye(grid.context + 1)
    yield from cells
    yield from (one - other for one, other in combinations(cells, 2))
    for lines in lines_of(grid):
        length = lines.shape[1]
        within = WITHIN_LINES if length == 3 else []
        steps = [one - other for one, other in combinations(np.eye(length), 2)]
        yield from (weights @ cells[line] for weights in map(np.array, within) for line in lines)
        for weights in map(np.array, [np.ones(length), *steps, *within]):
            yield from (weights @ (cells[one] - cells[other]) for one, other in combinations(lines, 2))
    if grid.rows == grid.columns:
        row, column = np.divmod(np.arange(grid.context + 1), grid.columns)
        for slope in (1, -1):
            diagonals = np.eye(grid.rows)[(column + slope * row) % grid.rows].T
            yield from (one - other for one, other in combinations(diagonals, 2))


class Lengths(nn.Module):
    """The mean squares of the sums, and of how far each line's end is from what logic makes of its first two cells."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.context = grid.context
        sums = torch.from_numpy(signed_sums(grid)).float()
        self.closed = int((sums[:, -1] == 0).sum())
        known = sums[:, :-1]
        self.pairs = nn.Buffer((known[:, :, None] * known[:, None]).flatten(1).T, persistent=False)
        self.crossed = nn.Buffer((2 * known * sums[:, -1:])[self.closed :].T, persistent=False)
        self.squared = nn.Buffer(sums[self.closed :, -1].square(), persistent=False)

        triples = [line for lines in lines_of(grid) for line in lines.tolist() if len(line) == 3]
        triples.sort(key=lambda line: line[2])
        self.triples = nn.Buffer(torch.tensor(triples, dtype=torch.long).view(-1, 3), persistent=False)
        self.full_lines = sum(line[2] < grid.context for line in triples)
        self.context_width = self.closed + OPERATIONS * self.full_lines
        self.choice_width = len(sums) - self.closed + OPERATIONS * (len(triples) - self.full_lines)

    def forward(self, cells: Tensor) -> tuple[Tensor, Tensor]:
        """`[B, G, N + K, d]` to what the context shows, `[B, G, 1, ...]`, and each choice, `[B, G, K, ...]`."""
        context, choices = cells.tensor_split([self.context], dim=2)
        among, across = (cells @ context.mT).tensor_split([self.context], dim=2)
        own = choices.square().sum(dim=3, keepdim=True)
        closed, open = (among.flatten(2) @ self.pairs).unsqueeze(2).tensor_split([self.closed], dim=3)
        open = open + across @ self.crossed + own * self.squared

        first, second = (context.index_select(2, self.triples[:, place]) for place in range(2))
        either = torch.maximum(first, second)
        both = first + second - either
        results = torch.stack([either, both, either - both, either - first, either - second], dim=3)
        full, last = results.tensor_split([self.full_lines], dim=2)
        ends = context.index_select(2, self.triples[: self.full_lines, 2])
        full_misses = (full - ends.unsqueeze(3)).square().sum(dim=4).flatten(2).unsqueeze(2)
        last = last.flatten(2, 3)
        last_misses = own - 2 * choices @ last.mT + last.square().sum(dim=3).unsqueeze(2)
        width = cells.shape[3]
        return torch.cat([closed, full_misses], dim=3) / width, torch.cat([open, last_misses], dim=3) / width
