"""Whatever can be scored on a benchmark: a saved model, or a baseline that needs no training."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from analogyzoo.base.statistics import best_choices, blind_vote
from analogyzoo.base.storage import code_digest, digest
from analogyzoo.base.task import PanelFormat
from analogyzoo.data import INDEX_SUFFIXES, Array, Record, Split
from analogyzoo.data.split import in_batches
from analogyzoo.evaluation.results import Subject
from analogyzoo.models.folder import Card, ModelFolder
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.registry import Registry

if TYPE_CHECKING:
    from analogyzoo.models.trained import TrainedModel


BATCH_SIZE = 16


class Puzzles(NamedTuple):
    """Those to be answered."""

    benchmark: BenchmarkOptions
    split: Split
    indices: list[int]
    records: list[Record]
    """One for each of `indices`."""

    def panels(self) -> Iterator[Array]:
        return (self.split.batch(indices).panels for indices in in_batches(self.indices, BATCH_SIZE))


class Solver(ABC):
    name: str
    card: Card | None = None

    @property
    def hardware(self) -> str:
        return "CPU"

    def format(self, benchmark: BenchmarkOptions) -> PanelFormat:
        return benchmark.format

    @abstractmethod
    def pick(self, puzzles: Puzzles) -> Iterator[Array]:
        """Batch after batch of bool `[B, K]`: the choices that it takes, of which there may be several or none."""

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

    def pick(self, puzzles: Puzzles) -> Iterator[Array]:
        yield np.ones((len(puzzles.indices), puzzles.benchmark.task.choices), bool)


class BlindVote(Solver):
    """Never looks at the context, and picks the choice whose pixels are the nearest to the other choices'."""

    name = "context-blind"

    def pick(self, puzzles: Puzzles) -> Iterator[Array]:
        context = puzzles.benchmark.task.grid.context
        return (best_choices(blind_vote(panels[:, context:])) for panels in puzzles.panels())


BASELINES: dict[str, Solver] = {baseline.name: baseline for baseline in (BlindVote(), Chance())}


class SavedModel(Solver):
    """Loads torch and the weights only when it is first asked for scores."""

    def __init__(self, folder: ModelFolder) -> None:
        self.folder, self.name, self.card = folder, folder.name, folder.card

    @cached_property
    def loaded(self) -> "TrainedModel":
        from analogyzoo.models.trained import TrainedModel

        return TrainedModel(self.folder)

    def format(self, benchmark: BenchmarkOptions) -> PanelFormat:
        return self.loaded.format

    @property
    def hardware(self) -> str:
        from analogyzoo.base.hardware import describe

        return describe(self.loaded.device)

    def pick(self, puzzles: Puzzles) -> Iterator[Array]:
        return (best_choices(self.loaded.scores(panels)) for panels in puzzles.panels())

    def misfit(self, benchmark: BenchmarkOptions) -> str | None:
        own, other = self.folder.recipe.benchmark.task.grid, benchmark.task.grid
        return None if own == other else f"'{self.name}' reads {own} puzzles, and '{benchmark.name}' has {other}"

    def subject(self, benchmark: BenchmarkOptions) -> Subject:
        card, recipe = self.folder.card, self.folder.recipe
        return Subject(
            name=self.name,
            supervision=card.provenance.supervision,
            training_data=card.provenance.training_data(benchmark.title),
            pretrained=card.provenance.pretrained,
            parameters=card.parameters,
            gflops=self.loaded.network.count_gflops(benchmark.task),
            validation_accuracy=card.validation_accuracy,
            training_seconds=card.training_seconds,
            training_hardware=card.hardware,
            seed=recipe.train.seed,
            weights=self.folder.weights_digest(),
            recipe=recipe.to_dict(shared=True),
        )

    def stamp(self) -> str:
        recipe = self.folder.recipe
        code = [code_digest(component.implementation) for component in recipe.components]
        return digest(self.name, self.folder.weights_digest(), recipe.to_dict(), self.folder.card.model_dump(), code)


def find_solver(model: "str | PathLike[str] | TrainedModel", registry: Registry | None = None) -> Solver:
    """A baseline's name, a model, or a file of somebody's answers."""
    if isinstance(model, str | PathLike):
        path = Path(model).expanduser()
        if path.suffix.lower() in INDEX_SUFFIXES and not path.is_dir():
            from analogyzoo.evaluation.answers import Answers

            return Answers(path)
        return BASELINES.get(str(model)) or SavedModel(ModelFolder.find(model, registry))
    solver = SavedModel(model.folder)
    solver.loaded = model
    return solver
