"""A model with its trained weights, ready to score puzzles. torch loads once the folder has been checked."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np
from PIL.Image import Image

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError
from analogyzoo.base.statistics import best_choices
from analogyzoo.base.task import Grid, PanelFormat
from analogyzoo.data.drawing import draw_puzzle
from analogyzoo.data.images import has_colour, to_panels
from analogyzoo.data.readers.questions import read_question
from analogyzoo.data.split import Question
from analogyzoo.models.folder import ModelFolder
from analogyzoo.recipe.registry import Registry, installed

THUMBNAIL = PanelFormat(32, 3)


@dataclass(frozen=True)
class Solution:
    answer: int
    """Counted from 0. Of tied choices, the first."""
    name: str | None
    """The answer's label or file, if it has one."""
    scores: list[float]
    probabilities: list[float]
    colour_ignored: bool
    """The puzzle has colour, and the model reads grey."""
    question: Question = field(repr=False)

    def __str__(self) -> str:
        choice = f"choice {self.answer}" if self.name is None else f"{self.name}, which is choice {self.answer}"
        puzzle = f"a {self.question.grid} puzzle with {len(self.scores)} choices"
        return f"{choice} counted from 0 ({self.probabilities[self.answer]:.1%}), in {puzzle}"

    def draw(self) -> Image:
        """The panels as they were read, with each choice's name or index, and its probability."""
        names = self.question.names or range(len(self.scores))
        captions = [f"{name}: {probability:.1%}" for name, probability in zip(names, self.probabilities, strict=True)]
        return draw_puzzle(self.question, captions, self.answer)


class TrainedModel:
    def __init__(self, folder: ModelFolder, registry: Registry | None = None) -> None:
        from analogyzoo.base.hardware import best_device
        from analogyzoo.models.loading import load_network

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
        import torch

        networks = self.network.networks
        if grid is None and len(networks) == 1:
            grid = self.network.grid
        if grid not in networks:
            raise ZooError(f"'{self.folder.name}' reads {self._grids} puzzles. Give one of these as `grid`.")
        with torch.inference_mode():
            return networks[grid].scores(torch.as_tensor(panels, device=self.device)).cpu().numpy()

    def solve(self, puzzle: str | PathLike[str], grid: str | None = None) -> Solution:
        """Answer the puzzle in a file or a folder. Give a `grid` such as `3x3` where its pictures leave that open."""
        recipe = self.folder.recipe
        grids = {str(each): each for each in recipe.grids}
        if grid is not None and grid.lower() not in grids:
            raise ZooError(f"'{self.folder.name}' reads {self._grids} puzzles, not {grid}.")
        tasks = [source.task for source in recipe.sources]
        try:
            question = read_question(
                Path(puzzle).expanduser(), tasks, self.registry, grids[grid.lower()] if grid else None
            )
            if question.grid not in recipe.grids:
                raise ZooError(f"a {question.grid} puzzle, but '{self.folder.name}' reads {self._grids} puzzles")
        except ZooError as error:
            raise ZooError(f"{puzzle}: {str(error).rstrip('.')}.") from None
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
