"""Rearranging the cells of a puzzle, be they panels or features."""

from collections.abc import Callable

import torch
from torch import Tensor

from analogyzoo.base.task import Grid


def per_cell(function: Callable[[Tensor], Tensor], cells: Tensor) -> Tensor:
    """Apply `function` to all the cells `[B, P, ...]` in one pass."""
    return function(cells.flatten(0, 1)).unflatten(0, cells.shape[:2])


def _with_each_choice(known: Tensor, choices: Tensor) -> Tensor:
    """`[B, n, ...]` and `[B, K, ...]` to `[B, K, n + 1, ...]`."""
    copies = known.unsqueeze(1).expand(-1, choices.shape[1], *known.shape[1:])
    return torch.cat([copies, choices.unsqueeze(2)], dim=2)


def filled_grids(cells: Tensor, grid: Grid) -> Tensor:
    """`[B, N + K, ...]` to `[B, K, N + 1, ...]`: the whole grid, completed by each choice."""
    return _with_each_choice(cells[:, : grid.context], cells[:, grid.context :])


def complete_rows(cells: Tensor, grid: Grid) -> Tensor:
    """`[B, N + K, ...]` to `[B, R - 1 + K, C, ...]`: the full rows, then the last with each choice."""
    last_row = (grid.rows - 1) * grid.columns
    full = cells[:, :last_row].unflatten(1, (grid.rows - 1, grid.columns))
    return torch.cat([full, _with_each_choice(cells[:, last_row : grid.context], cells[:, grid.context :])], dim=1)


def transposed(cells: Tensor, grid: Grid) -> Tensor:
    """`[B, N + K, ...]` with the context read down its columns."""
    # The first choice stands in the last cell, which stays where it is. Indexing by a list would wait for the host.
    filled, other_choices = cells.tensor_split([grid.context + 1], dim=1)
    return torch.cat([filled.unflatten(1, grid).transpose(1, 2).flatten(1, 2), other_choices], dim=1)


def complete_columns(cells: Tensor, grid: Grid) -> Tensor:
    """`[B, N + K, ...]` to `[B, C - 1 + K, R, ...]`: the full columns, then the last with each choice."""
    return complete_rows(transposed(cells, grid), Grid(grid.columns, grid.rows))
