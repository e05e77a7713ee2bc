"""Whatever can be scored on a benchmark: a saved model, or a baseline that needs no training."""

from abc import ABC, abstractmethod
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from analogyzoo.data import Array
from analogyzoo.folder import Card, ModelFolder
from analogyzoo.options import BenchmarkOptions
from analogyzoo.registry import Registry
from analogyzoo.results import Subject
from analogyzoo.storage import code_digest, digest
from analogyzoo.task import PanelFormat, Task

if TYPE_CHECKING:
    from analogyzoo.trained import TrainedModel


class Solver(ABC):
    name: str
    card: Card | None = None

    @property
    def format(self) -> PanelFormat:
        return PanelFormat(40, 3)

    @property
    def hardware(self) -> str:
        return "CPU"

    @abstractmethod
    def scores(self, panels: Array, task: Task) -> Array:
        """`[B, K]` for uint8 `[B, P, channels, H, W]`."""

    def misfit(self, benchmark: BenchmarkOptions) -> str | None:
        """Why it cannot read this benchmark's puzzles, if so."""
        return None

    def subject(self, benchmark: BenchmarkOptions) -> Subject:
        return Subject(name=self.name)

    def stamp(self) -> str:
        """A hash that changes whenever its scores may have."""
        return self.name


class Chance(Solver):
    """Ties all the choices."""

    name = "chance"

    def scores(self, panels: Array, task: Task) -> Array:
        return np.zeros((len(panels), task.choices))


class BlindVote(Solver):
    """Never looks at the context, and picks the choice whose pixels are the nearest to the other choices'."""

    name = "context-blind"

    def scores(self, panels: Array, task: Task) -> Array:
        choices = panels[:, task.grid.context :].reshape(len(panels), task.choices, -1).astype(np.int16)
        return -np.abs(choices[:, :, None] - choices[:, None]).sum(axis=(2, 3)).astype(float)


BASELINES: dict[str, Solver] = {baseline.name: baseline for baseline in (BlindVote(), Chance())}


class SavedModel(Solver):
    """Loads torch and the weights only when it is first asked for scores."""

    def __init__(self, folder: ModelFolder) -> None:
        self.folder, self.name, self.card = folder, folder.name, folder.card

    @cached_property
    def loaded(self) -> "TrainedModel":
        from analogyzoo.trained import TrainedModel

        return TrainedModel(self.folder)

    @property
    def format(self) -> PanelFormat:
        return self.loaded.format

    @property
    def hardware(self) -> str:
        from analogyzoo.hardware import describe

        return describe(self.loaded.device)

    def scores(self, panels: Array, task: Task) -> Array:
        return self.loaded.scores(panels)

    def misfit(self, benchmark: BenchmarkOptions) -> str | None:
        own, other = self.folder.recipe.benchmark.task.grid, benchmark.task.grid
        return None if own == other else f"'{self.name}' reads {own} puzzles, and '{benchmark.name}' has {other}"

    def subject(self, benchmark: BenchmarkOptions) -> Subject:
        card, recipe = self.folder.card, self.folder.recipe
        return Subject(
            name=self.name,
            supervision=card.provenance.supervision,
            training_data=card.provenance.training_data(benchmark.name),
            pretrained=card.provenance.pretrained,
            parameters=card.parameters,
            training_seconds=card.training_seconds,
            training_hardware=card.hardware,
            seed=recipe.train.seed,
            weights=self.folder.weights_digest(),
            recipe=recipe.to_dict(),
        )

    def stamp(self) -> str:
        recipe = self.folder.recipe
        code = [code_digest(component.implementation) for component in recipe.components]
        return digest(self.name, self.folder.weights_digest(), recipe.to_dict(), self.folder.card.model_dump(), code)


def find_solver(model: "str | PathLike[str] | TrainedModel", registry: Registry | None = None) -> Solver:
    if isinstance(model, str | PathLike):
        return BASELINES.get(str(model)) or SavedModel(ModelFolder.find(model, registry))
    solver = SavedModel(model.folder)
    solver.loaded = model
    return solver
