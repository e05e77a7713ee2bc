"""A saved model as a solver, and how its training stands to the puzzles that it is scored on."""

from functools import cached_property

from analogyzoo.base.arrays import Array
from analogyzoo.base.code import code_digest
from analogyzoo.base.storage import digest
from analogyzoo.base.task import PanelFormat
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.images import has_colour
from analogyzoo.data.split import Record
from analogyzoo.evaluation.results import Subject
from analogyzoo.evaluation.solver import Puzzles, Solver
from analogyzoo.models.folder import ModelFolder
from analogyzoo.models.trained import THUMBNAIL, TrainedModel
from analogyzoo.recipe.benchmarks import BenchmarkOptions, FileOptions
lazy from analogyzoo.base.hardware import default_workers, describe_device, keep_freed_memory

SAMPLE = 32
"""How many puzzles of a split show whether it has colour, or whether it trained the model."""


class SavedModel(Solver):
    """Loads torch and the weights only when it is first asked for scores."""

    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        self.name = folder.name

    @cached_property
    def loaded(self) -> TrainedModel:
        keep_freed_memory()
        return TrainedModel(self.folder)

    def answer(self, puzzles: Puzzles) -> Array:
        return self.loaded.scores(puzzles.panels, puzzles.task.grid)

    def format(self, benchmark: BenchmarkOptions) -> PanelFormat:
        return self.loaded.format_for(benchmark.task.grid)

    def objection(self, benchmark: BenchmarkOptions) -> str | None:
        grids = self.folder.recipe.grids
        if benchmark.task.grid in grids:
            return None
        readable = " and ".join(map(str, grids))
        return f"'{self.name}' reads {readable} puzzles, and '{benchmark.name}' has {benchmark.task.grid}"

    def begin(self, benchmark: Benchmark, split: str, records: list[Record]) -> None:
        self.workers = default_workers(self.loaded.device)
        if self.loaded.device.type != "cpu":  # a batch that trained fits easily without its gradients
            self.batch_size = min(256, max(Solver.batch_size, self.folder.recipe.train.batch_size))

    def describe(self, benchmark: Benchmark, split: str) -> Subject:
        card = self.folder.card
        recipe = self.folder.recipe
        task = benchmark.options.task
        return Subject(
            name=self.name,
            supervision=card.provenance.supervision,
            training_data=self._training_data(benchmark),
            pretrained=card.provenance.pretrained,
            built_in=recipe.built_in,
            saw_held_out_rules=not self.folder.provenance.keeps_regime(benchmark.options),
            ignores_colour=self._ignores_colour(benchmark, split),
            parameters=card.parameters,
            gflops=self.loaded.network.networks[task.grid].count_gflops(task),
            validation_accuracy=card.validation_accuracy,
            training_seconds=card.training_seconds,
            training_hardware=card.hardware,
            seed=recipe.train.seed,
            weights=self.folder.weights_digest(),
            code=digest(card.code, self._code),
            recipe=recipe.to_dict(shared=True),
        )

    def stamp(self) -> str:
        folder = self.folder
        files = folder.weights_digest(), folder.recipe.to_dict(), folder.card.model_dump(), folder.seen_digest()
        return digest(self.name, files, self._code)

    @property
    def hardware(self) -> str:
        return describe_device(self.loaded.device)

    def has_met(self, benchmark: BenchmarkOptions, split: str, records: list[Record]) -> list[bool]:
        """For each puzzle, whether it trained the model or chose its weights."""
        provenance = self.folder.card.provenance
        seen = self.folder.seen
        same_name = benchmark.title in (*provenance.official, *provenance.generated)
        # Endless puzzles are not listed, and a folder without the list has only the names to go by.
        unlisted = seen is None or (benchmark.generated and split == "train")
        if unlisted and same_name and split != benchmark.scored_split:
            return [True] * len(records)
        return [record.content in (seen or ()) for record in records]

    @property
    def _code(self) -> str:
        return code_digest(*(part.implementation for part in self.folder.recipe.model_components))

    def _training_data(self, benchmark: Benchmark) -> str:
        provenance = self.folder.card.provenance
        if not provenance.official:
            return "generated"
        if provenance.generated:
            return "mix"
        relation = self._relation_to_files(benchmark)
        return "mix" if relation != "transfer" and len(provenance.official) > 1 else relation

    def _relation_to_files(self, benchmark: Benchmark) -> str:
        """The reader of an official benchmark vouches for its name. Any other is judged by its training puzzles."""
        options = benchmark.options
        same_name = options.title in self.folder.card.provenance.official
        if not isinstance(options, FileOptions):
            return "transfer"
        if options.official_sizes:
            return "own split" if same_name else "transfer"
        if self.folder.seen is None:
            return "unverified" if same_name else "transfer"
        if "train" not in benchmark.splits():
            return "transfer"
        sample = benchmark.peek("train", THUMBNAIL, SAMPLE).records()
        shared = sum(record.content in self.folder.seen for record in sample)
        return "own split" if 2 * shared > len(sample) else "transfer"

    def _ignores_colour(self, benchmark: Benchmark, split: str) -> bool:
        if self.format(benchmark.options).channels >= benchmark.options.format.channels:
            return False
        sample = benchmark.peek(split, THUMBNAIL, SAMPLE)
        groups = sample.by_task(range(min(SAMPLE, sample.length or SAMPLE))).values()
        return any(has_colour(sample.batch(indices).panels) for indices in groups)
