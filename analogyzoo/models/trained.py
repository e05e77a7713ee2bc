"""A model with its trained weights, ready to score puzzles."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import torch
from PIL.Image import Image

from analogyzoo.base.errors import ZooError
from analogyzoo.base.hardware import best_device
from analogyzoo.base.statistics import best_choices
from analogyzoo.data import Array, Question, to_panels
from analogyzoo.data.drawing import draw_puzzle
from analogyzoo.data.questions import read_question
from analogyzoo.models.folder import WEIGHTS, ModelFolder
from analogyzoo.nn.model import Model
from analogyzoo.nn.weights import read_tensors
from analogyzoo.recipe.registry import Registry, installed


@dataclass(frozen=True)
class Solution:
    answer: int
    """Counted from 0. Of tied choices, the first."""
    scores: list[float]
    probabilities: list[float]
    question: Question = field(repr=False)

    def draw(self) -> Image:
        """The puzzle, with each choice's probability."""
        captions = [f"{choice}: {probability:.1%}" for choice, probability in enumerate(self.probabilities)]
        return draw_puzzle(self.question, captions, self.answer)


class TrainedModel:
    def __init__(self, folder: ModelFolder, registry: Registry | None = None) -> None:
        self.folder, self.registry, self.device = folder, registry or installed(), best_device()
        self.network = Model(folder.recipe)
        try:
            self.network.load_state_dict(read_tensors(folder.path / WEIGHTS)[0])
        except RuntimeError as error:
            detail = str(error).splitlines()[1].strip()[:200]
            raise ZooError(f"the weights in {folder.path} do not fit its recipe: {detail}") from None
        self.network.to(self.device).eval()
        self.format = self.network.encoder.format

    @torch.inference_mode()
    def scores(self, panels: Array) -> Array:
        """`[B, K]` for uint8 `[B, P, channels, H, W]`. Always in float32, so that rounding makes no ties."""
        return self.network.scores(torch.from_numpy(panels).to(self.device)).cpu().numpy()

    def solve(self, puzzle: str | PathLike[str]) -> Solution:
        """Answer the puzzle in a file, or in a folder of panel images."""
        grid = self.network.grid
        try:
            question = read_question(Path(puzzle).expanduser(), grid, self.registry)
            if question.grid != grid:
                raise ZooError(f"a {question.grid} puzzle, but '{self.folder.name}' reads {grid} puzzles")
        except ZooError as error:
            raise ZooError(f"{puzzle}: {str(error).rstrip('.')}.") from None
        scores = self.scores(to_panels(question.panels, self.format)[None])
        temperature = next((loss.score_temperature for loss in self.folder.recipe.loss if loss.score_temperature), 1)
        probabilities = torch.from_numpy(scores[0] / temperature).softmax(dim=0)
        return Solution(int(best_choices(scores).argmax()), scores[0].tolist(), probabilities.tolist(), question)


def load_model(model: str | PathLike[str], registry: Registry | None = None) -> TrainedModel:
    """Load a bundled model by its name, or a folder that `train` wrote."""
    return TrainedModel(ModelFolder.find(model, registry), registry)
