"""A model together with its losses: all that training changes."""

from collections.abc import Iterable, Sequence
from typing import Self

import torch
from torch import Tensor, nn

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.base.task import Grid
from analogyzoo.data import Batch
from analogyzoo.nn import ModelSpec
from analogyzoo.nn.model import Model, share_parameters
from analogyzoo.nn.workarounds import avoid_strides_over_one_pixel
from analogyzoo.recipe import Recipe
from analogyzoo.training.frozen import FeatureCache

Part = nn.Module | nn.Parameter


class Learner(nn.Module):
    """Like the model, it has losses for each grid, which share their parameters where the shapes allow."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.model = Model(recipe)
        first, *others = recipe.grids
        self.losses = self._build_losses(recipe, first)
        self.other_losses = nn.ModuleDict({str(grid): self._build_losses(recipe, grid) for grid in others})
        share_parameters(map(self.losses_for, recipe.grids))
        self.weights = [options.weight for options in recipe.loss]

        self.frozen = [part for name in recipe.train.freeze for part in self.parts(name, "train.freeze")]
        for part in self.frozen:
            part.requires_grad_(False)
        if not any(parameter.requires_grad for parameter in self.model.parameters()):
            raise ZooError("train.freeze: the model has nothing left to train.")
        self._caches = {
            grid: FeatureCache(network.encoder, grid)
            for grid, network in self.model.networks.items()
            if "encoder" in recipe.train.freeze
        }
        self.endless_grids: set[Grid] = set()
        """Those whose training puzzles never come again, and so are not worth caching."""

    def forward(self, batches: Sequence[Batch[Tensor]]) -> Tensor:
        """The mean loss over all their puzzles."""
        puzzles = sum(len(batch.answers) for batch in batches)
        return torch.stack([self.judge(batch)[0] * (len(batch.answers) / puzzles) for batch in batches]).sum()

    def judge(self, batch: Batch[Tensor]) -> tuple[Tensor, Tensor]:
        """The weighted loss, and the scores `[B, K]`."""
        grid = batch.task.grid
        cache = None if self.training and grid in self.endless_grids else self._caches.get(grid)
        verdict, features = self.model.networks[grid](batch.panels, cache)
        terms = [
            self.weights[int(place)] * loss(verdict, features, batch).float()
            for place, loss in self.losses_for(grid).named_children()
        ]
        return torch.stack(terms).sum(), verdict.scores.detach()

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for part in self.frozen:
            if isinstance(part, nn.Module):
                part.eval()  # so that its batch statistics stay as they are, too
        return self

    def losses_for(self, grid: Grid) -> nn.Module:
        return self.losses if grid == self.model.grid else self.other_losses[str(grid)]

    def parts(self, name: str, key: str) -> list[Part]:
        """Each grid's module or parameter with a dotted name such as `encoder.backbone`. `key` asked for it."""
        by_grid: list[dict[str, Part]] = [
            {"loss": self.losses_for(grid), **dict(network.named_modules()), **dict(network.named_parameters())}
            for grid, network in self.model.networks.items()
        ]
        if not (found := [parts[name] for parts in by_grid if name in parts]):
            raise ZooError(f"{key}: {unknown('part', name, by_grid[0])}")
        return found

    def _build_losses(self, recipe: Recipe, grid: Grid) -> nn.ModuleDict:
        """By their place in the recipe. One is left out if this grid's benchmarks have none of its labels."""
        network = self.model.networks[grid]
        spec = ModelSpec(grid, network.encoder.output, network.reasoner.relation_width, recipe.labels)
        at_hand = {name for source in recipe.sources if source.task.grid == grid for name in source.labels}
        losses = nn.ModuleDict()
        for place, options in enumerate(recipe.loss):
            wanted = options.labels_used(recipe.declared_labels)
            if not wanted or at_hand.intersection(wanted):
                losses[str(place)] = options.build(spec)
        if not any(recipe.loss[int(place)].trains_scores for place in losses):
            raise ZooError(f"loss: the {grid} puzzles lack the labels of every loss that trains the scores.")
        avoid_strides_over_one_pixel(losses)
        return losses


def parameters_of(parts: Iterable[Part]) -> list[nn.Parameter]:
    return [each for part in parts for each in (part.parameters() if isinstance(part, nn.Module) else [part])]
