"""A model with its trained weights, ready to score puzzles. torch loads once the folder has been checked."""

from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
lazy import torch

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError
from analogyzoo.base.statistics import best_choices
from analogyzoo.base.task import Grid, PanelFormat
from analogyzoo.data.images import has_colour, to_panels
from analogyzoo.data.readers.memory import Picture, question_from
from analogyzoo.data.readers.questions import read_question
from analogyzoo.data.split import Question
from analogyzoo.models.folder import ModelFolder
from analogyzoo.models.solution import Solution
from analogyzoo.recipe.registry import Registry, installed
lazy from analogyzoo.base.hardware import best_device
lazy from analogyzoo.models.loading import load_network
lazy from analogyzoo.nn.module import ZooModule

THUMBNAIL = PanelFormat(32, 3)


class TrainedModel:
    def __init__(self, folder: ModelFolder, registry: Registry | None = None) -> None:
        self.folder = folder
        self.registry = registry or installed()
        self.device = best_device()
        self.network = load_network(folder).to(self.device).eval()
        self.format = self.network.encoder.format

    def format_for(self, grid: Grid) -> PanelFormat:
        return self.network.networks[grid].encoder.format

    def scores(self, panels: Array, grid: Grid | None = None) -> Array:
        """`[B, K]` for uint8 `[B, P, channels, H, W]`. Always in float32, so that rounding makes no ties.

        A model that reads several grids must be told which one the puzzles have.
        """
        networks = self.network.networks
        if grid is None and len(networks) == 1:
            grid = self.network.grid
        if grid not in networks:
            raise ZooError(f"'{self.folder.name}' reads {self._grids} puzzles. Give one of these as `grid`.")
        with torch.inference_mode():
            return networks[grid].scores(torch.as_tensor(panels, device=self.device)).cpu().numpy()

    @cached_property
    def module(self) -> ZooModule:
        """A copy of the weights as an `nn.Module`, to fine-tune or to take apart. This model stays as it was saved."""
        folder = self.folder
        return ZooModule(load_network(folder), folder.recipe, folder.name, folder.card.provenance.pretrained).eval()

    def solve(
        self,
        puzzle: Picture | None = None,
        grid: str | None = None,
        *,
        context: Iterable[Picture] | None = None,
        choices: Iterable[Picture] | None = None,
    ) -> Solution:
        """Answer the puzzle in a file, a folder or one picture, or the one of `context` and `choices`.

        Pictures may be PIL images, arrays or paths. Give a `grid` such as `3x3` where they leave that open.
        """
        if (puzzle is None) == (context is None) or (choices is not None and context is None):
            raise ZooError("give either a puzzle, or its `context` and its `choices`.")
        recipe = self.folder.recipe
        grids = {str(each): each for each in recipe.grids}
        if grid is not None and str(grid).lower() not in grids:
            raise ZooError(f"'{self.folder.name}' reads {self._grids} puzzles, not {grid}.")
        stated = grids[str(grid).lower()] if grid else None
        is_path = isinstance(puzzle, str | PathLike)
        try:
            if isinstance(puzzle, str | PathLike):
                tasks = [source.task for source in recipe.sources]
                question = read_question(Path(puzzle).expanduser(), tasks, self.registry, stated)
            else:
                question = question_from([puzzle] if context is None else context, choices, recipe.grids, stated)
            if question.grid not in recipe.grids:
                raise ZooError(f"a {question.grid} puzzle, but '{self.folder.name}' reads {self._grids} puzzles")
        except ZooError as error:
            raise ZooError(f"{puzzle if is_path else 'the puzzle'}: {str(error).rstrip('.')}.") from None
        return self._answer(question)

    def __repr__(self) -> str:
        return (
            f"<TrainedModel {self.folder.name}: {self.folder.card.parameters:,} parameters, for {self._grids} puzzles>"
        )

    def _answer(self, question: Question) -> Solution:
        recipe = self.folder.recipe
        format = self.format_for(question.grid)
        scores = self.scores(to_panels(question.panels, format)[None], question.grid)
        answer = int(best_choices(scores).argmax())
        temperature = next((loss.score_temperature for loss in recipe.loss if loss.score_temperature), 1)
        odds = np.exp((scores[0] - scores.max()) / temperature)
        coloured = [panel for panel in question.panels if panel.mode != "L"]
        colour_ignored = format.channels == 1 and bool(coloured) and has_colour(to_panels(coloured, THUMBNAIL))
        name = question.names[answer] if question.names else None
        return Solution(answer, name, scores[0].tolist(), (odds / odds.sum()).tolist(), colour_ignored, question)

    @property
    def _grids(self) -> str:
        return " and ".join(map(str, self.folder.recipe.grids))


def load_model(model: str | PathLike[str] | None = None, registry: Registry | None = None) -> TrainedModel:
    """Load a bundled model by its name, a folder that `train` wrote, or a model on the Hub by its id.

    With none named, it is the bundled model for puzzles of every kind.
    """
    registry = registry or installed()
    return TrainedModel(ModelFolder.find(registry.default_model() if model is None else model, registry), registry)
