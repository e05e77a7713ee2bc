"""A recipe's model as a plain module, for a training loop of the user's own."""

from collections.abc import Sequence

from torch import Tensor, nn

from analogyzoo.base.errors import ZooError
from analogyzoo.base.task import Grid
from analogyzoo.nn.model import Model
from analogyzoo.recipe import Recipe


class ZooModule(nn.Module):
    """`format` is that of the panels that it reads. `network.encoder` and `network.reasoner` are its parts."""

    def __init__(self, network: Model, recipe: Recipe, name: str, pretrained: Sequence[str] = ()) -> None:
        super().__init__()
        self.network = network
        self.recipe = recipe
        self.name = name
        self.pretrained = list(pretrained)
        self.format = network.encoder.format
        self.grids = recipe.grids

    def forward(self, panels: Tensor, grid: Grid | None = None) -> Tensor:
        """uint8 `[B, P, channels, H, W]` to scores `[B, K]`. A model for several grids must be told which it is."""
        if grid is None and len(self.grids) == 1:
            grid = self.grids[0]
        if grid not in self.grids:
            readable = " and ".join(map(str, self.grids))
            raise ZooError(f"'{self.name}' reads {readable} puzzles. Call it as model(batch.panels, batch.task.grid).")
        return self.network.networks[grid].scores(panels)
