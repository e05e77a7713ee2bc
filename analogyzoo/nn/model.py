"""An encoder and a reasoner, joined as a recipe says, for each grid that it trains on."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import torch
from torch import Tensor, nn

from analogyzoo.base.errors import ZooError
from analogyzoo.base.task import LARGEST_PANEL, Grid, Task
from analogyzoo.nn.cells import transposed
from analogyzoo.nn.flops import count_gflops
from analogyzoo.nn.interfaces import Encoder, Features, Reasoner, Verdict
from analogyzoo.nn.workarounds import avoid_strides_over_one_pixel
from analogyzoo.recipe import Recipe


class Network(nn.Module):
    """The encoder and the reasoner for one grid."""

    def __init__(self, recipe: Recipe, grid: Grid) -> None:
        super().__init__()
        self.grid = grid
        self.score_columns = recipe.scores_columns(grid)
        self.encoder: Encoder = recipe.encoder.build(grid)
        if self.encoder.format.size > LARGEST_PANEL:
            raise ZooError(f"encoder: its panels are past the limit of {LARGEST_PANEL:,} pixels along a side.")
        self.reasoner: Reasoner = recipe.reasoner.build(self.encoder.output)
        avoid_strides_over_one_pixel(self)

    def forward(self, panels: Tensor, encode: Callable[[Tensor], Features] | None = None) -> tuple[Verdict, Features]:
        """Judge uint8 panels `[B, P, channels, H, W]`. `encode` may stand in for the encoder, as a cache does."""
        self._check(panels)
        encode = encode or self.encoder
        features = encode(panels)
        verdict = self.reasoner(features)
        if not self.score_columns:
            return verdict, features
        if features.grid == self.grid:
            columns = Features(self.grid, {name: transposed(cells, self.grid) for name, cells in features.maps.items()})
        else:  # a row encoder has to read the columns afresh
            columns = encode(transposed(panels, self.grid))
        return replace(verdict, scores=verdict.scores + self.reasoner(columns).scores), features

    def scores(self, panels: Tensor) -> Tensor:
        """`[B, K]`."""
        verdict, _ = self(panels)
        return verdict.scores

    def count_gflops(self, task: Task) -> float:
        """For one puzzle's forward pass."""
        size, channels, _ = self.encoder.format
        device = next(self.parameters()).device
        panels = torch.zeros(1, task.panels, channels, size, size, dtype=torch.uint8, device=device)
        return count_gflops(lambda: self(panels))

    def _check(self, panels: Tensor) -> None:
        """Pixels on another scale, or of another size, would give scores that mean nothing."""
        size, channels, _ = self.encoder.format
        shaped = panels.shape[2:] == (channels, size, size) and panels.shape[1] > self.grid.context
        if panels.dtype != torch.uint8 or not shaped:
            raise ZooError(
                f"the model takes uint8 pixels from 0 to 255, as [puzzles, {self.grid.context} + choices, {channels}, "
                f"{size}, {size}], and was given {panels.dtype} {list(panels.shape)}."
            )


class Model(Network):
    """The network for a recipe's first grid, which also holds those for its other grids.

    A layer whose shapes are the same on two grids has one set of parameters. Batch statistics are kept for each grid.
    """

    def __init__(self, recipe: Recipe) -> None:
        first, *others = recipe.grids
        if recipe.score_columns and not any(map(recipe.scores_columns, recipe.grids)):
            raise ZooError(f"score_columns: a {first} grid has no transpose of the same shape.")
        super().__init__(recipe, first)
        self.other_grids = nn.ModuleDict({str(grid): Network(recipe, grid) for grid in others})
        share_parameters(self.networks.values())

    @property
    def networks(self) -> dict[Grid, Network]:
        networks = [self, *self.other_grids.values()]
        return {network.grid: network for network in networks if isinstance(network, Network)}

    def count_parameters(self) -> int:
        return sum(parameter.numel() for parameter in self.parameters())


def share_parameters(copies: Iterable[nn.Module]) -> None:
    """Give each layer the parameters of the first copy's layer that has its name, its class and its shapes."""
    owners: dict[object, nn.Module] = {}
    for copy in copies:
        for name, layer in copy.named_modules():
            shapes = {key: parameter.shape for key, parameter in layer.named_parameters(recurse=False)}
            owner = owners.setdefault((name, type(layer), *shapes.items()), layer)
            for key in shapes:
                setattr(layer, key, getattr(owner, key))
