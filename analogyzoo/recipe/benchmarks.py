"""The options of benchmarks: what is known of one before any of its data loads."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, SerializeAsAny, create_model

from analogyzoo.base.task import Label, PanelFormat, Task
from analogyzoo.recipe.options import Component, Location


class BenchmarkOptions(Component):
    """Its implementation is a `Benchmark`, built from `(options)`."""

    kind = "benchmark"
    task: ClassVar[Task]
    labels: ClassVar[dict[str, Label]] = {}
    format: ClassVar[PanelFormat] = PanelFormat(96, 3)
    """Enough pixels to tell its panels apart. It serves wherever no encoder asks for another."""
    generated: ClassVar[bool] = False
    """Whether it is drawn on the spot, and so needs no files and is no official data set."""
    test_only: ClassVar[bool] = False
    scored_split: ClassVar[str] = "test"

    mix: list[SerializeAsAny["BenchmarkOptions"]] = Field(default_factory=list)
    """Further benchmarks to train on. Validation and scoring use this one alone."""
    weight: PositiveFloat = 1.0
    """Its share of training puzzles, relative to the others in the mix."""

    @property
    def title(self) -> str:
        """What tells it from other data that the same component reads."""
        return self.name

    def official_keys(self, slices: Mapping[str, str]) -> list[str]:
        """The figures of its authors' own metric that a puzzle counts towards, if they have one."""
        return []

    def submitted(self, id: str, choice: int) -> dict[str, str | int]:
        """One record of a file of answers."""
        return {"id": id, "answer": choice, "benchmark": self.title}

    def own_id(self, given: str) -> str:
        """A puzzle's id, from what somebody else's file of answers calls it."""
        return given


class FileOptions(BenchmarkOptions):
    """Its implementation is a `FileBenchmark`."""

    download: ClassVar[str] = ""
    """Where users get the files."""
    terms: ClassVar[str] = ""
    official_sizes: ClassVar[dict[str, int]] = {}
    """The number of puzzles in each complete split."""

    path: Location | None = None
    """A folder, a zip or tar archive, or a Parquet file. By default, what `data prepare` downloaded."""

    def public_files(self, split: str) -> list[str]:
        """What anyone may download of a split: URLs, or `hf://datasets/OWNER/NAME/PATTERN`."""
        return []


class GeneratorOptions(BenchmarkOptions):
    """Its implementation is a `GeneratedBenchmark`."""

    generated = True
    writers: ClassVar[dict[str, str]] = {}
    """The layouts that `data generate` offers beside Parquet, each as `package.module:function`."""

    seed: NonNegativeInt = 0
    train_size: PositiveInt | None = None
    """A fixed training set of this many puzzles. Without it they are endless."""
    validation_size: PositiveInt = 1400
    test_size: PositiveInt = 1400


AnyBenchmark = SerializeAsAny[BenchmarkOptions]


def regime(family: type[FileOptions], name: str, **constants: object) -> type[FileOptions]:
    """One more benchmark of a family, with its own name and values for the family's class variables."""
    options = create_model(family.__name__, __base__=family, __doc__=family.__doc__, name=(str, name))
    for key, value in constants.items():
        setattr(options, key, value)
    return options
