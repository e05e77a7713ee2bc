"""The interface of whatever can be scored on a benchmark."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from analogyzoo.base.arrays import Array
from analogyzoo.base.code import code_digest
from analogyzoo.base.storage import digest
from analogyzoo.base.task import PanelFormat, Task
from analogyzoo.base.trees import as_typed
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.images import to_images
from analogyzoo.data.split import Batch, Question, Record
from analogyzoo.evaluation.results import Lapse, Subject
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.components import SolverOptions
from analogyzoo.recipe.options import SHARED


class Puzzles(NamedTuple):
    """A few puzzles of one task, to be answered."""

    task: Task
    records: list[Record]
    batch: Batch[Array] | None
    """None for a solver that needs no pixels."""

    @property
    def panels(self) -> Array:
        """uint8 `[B, P, channels, H, W]`."""
        assert self.batch, "this solver declares that it needs no pixels"
        return self.batch.panels

    def questions(self) -> list[Question]:
        """The same, as pictures."""
        return [Question(self.task.grid, to_images(panels)) for panels in self.panels]


class Solver(ABC):
    """A registered solver is built from its options, and has to define only `answer`."""

    needs_pixels = True
    batch_size = 16
    workers = 0
    """Processes that prepare its batches."""
    labels: Sequence[str] = ()
    """Those of the benchmark's labels that its batches should hold."""
    lapses: Mapping[str, Lapse] = {}
    """By puzzle id, why its reply named no choice."""
    tokens: Mapping[str, int] = {}
    """What its replies took, if it is a language model."""
    is_reusable = True
    """Whether its `stamp` can be trusted, so that a leaderboard may keep its scores."""
    is_metered = False
    """Whether its answers cost money. If so, even a dry run calls `expect`, so that it can say how much."""

    def __init__(self, options: SolverOptions) -> None:
        self.options = options
        changed = options.model_dump(mode="json", exclude_defaults=True, context=SHARED)
        self.name = " ".join([options.name, *(f"{key}={as_typed(value)}" for key, value in changed.items())])

    @abstractmethod
    def answer(self, puzzles: Puzzles) -> Array:
        """Scores `[B, K]`, of which the highest is taken. Or bool `[B, K]`: the choices taken, which may be none."""

    def format(self, benchmark: BenchmarkOptions) -> PanelFormat:
        return benchmark.format

    def objection(self, benchmark: BenchmarkOptions) -> str | None:
        """Why it does not apply to this benchmark, if so."""
        return None

    def begin(self, benchmark: Benchmark, split: str, records: list[Record]) -> None:  # noqa: B027
        """Called with the whole split, before any of it is answered."""

    def expect(self, batches: Iterable[Puzzles]) -> None:  # noqa: B027
        """Called next, with all that it is about to be asked. The batches are made only if it looks at them."""

    def describe(self, benchmark: Benchmark, split: str) -> Subject:
        """What its result says of it."""
        built_in = self.options.built_in
        options = self.options.model_dump(mode="json", context=SHARED)
        return Subject(name=self.name, built_in=[built_in] if built_in else [], code=self.stamp(), options=options)

    def stamp(self) -> str:
        """A hash that changes whenever its answers may have."""
        return digest(self.options.model_dump(mode="json"), code_digest(self.options.implementation))

    @property
    def hardware(self) -> str:
        return "CPU"
