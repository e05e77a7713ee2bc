"""The options of benchmarks: what is known of one before any of its data loads."""

from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, SerializeAsAny, create_model

from analogyzoo.base.task import Disturbance, Label, PanelFormat, Task
from analogyzoo.recipe.options import Component, Location


class BenchmarkOptions(Component):
    """Its implementation is a `Benchmark`, built from `(options)`."""

    kind = "benchmark"
    task: ClassVar[Task]
    labels: ClassVar[dict[str, Label]] = {}
    format: ClassVar[PanelFormat] = PanelFormat(96, 3)
    """Enough pixels to tell its panels apart. It serves wherever no encoder asks for another."""
    style: ClassVar[str] = ""
    """A name for all the benchmarks that share its rules."""
    generated: ClassVar[bool] = False
    """Whether it is drawn on the spot, and so needs no files and is no official data set."""
    test_only: ClassVar[bool] = False
    scored_split: ClassVar[str] = "test"

    mix: list[SerializeAsAny[BenchmarkOptions]] = Field(default_factory=list)
    """Further benchmarks to train and validate on, of any grid."""
    weight: PositiveFloat = 1.0
    """Its share of training puzzles, relative to the others in the mix."""
    disturb: list[Disturbance] = Field(default_factory=list)
    """Changes to every puzzle's pictures that leave its answer as it is."""

    @property
    def title(self) -> str:
        """What tells it from other data that the same component reads."""
        return self.name

    @property
    def withheld(self) -> set[str]:
        """The rules of its style that it tests on and keeps out of training."""
        return set()

    @property
    def is_settled(self) -> bool:
        """Whether its task is known without a look at its data."""
        return True

    def settled(self) -> Self:
        """With the options filled in that only its data can tell. Validation never calls this, and saving does."""
        return self

    def withholding_like(self, other: BenchmarkOptions) -> Self:
        """Its options for a mix with `other`, a benchmark of the same style whose regime it must keep."""
        return self

    def official_keys(self, slices: Mapping[str, str]) -> list[str]:
        """The figures of its authors' own metric that a puzzle counts towards, if they have one."""
        return []

    def submitted(self, id: str, choice: int) -> dict[str, str | int] | None:
        """One record of a file of answers, if its authors take those in a form of their own."""
        return None


class FileOptions(BenchmarkOptions):
    """Its implementation is a `FileBenchmark`."""

    download: ClassVar[str] = ""
    """Where users get the files."""
    terms: ClassVar[str] = ""
    choices_vary: ClassVar[bool] = False
    """Whether a puzzle may have fewer choices than its task states. If not, such a file is damaged."""
    official_sizes: ClassVar[dict[str, int]] = {}
    """The number of puzzles in each complete split."""

    path: Location | None = None
    """A folder, a zip or tar archive, or a Parquet file. By default, what `data prepare` downloaded."""

    def public_files(self, split: str) -> list[str]:
        """What anyone may download of a split: URLs, `hf://datasets/OWNER/NAME/PATTERN` or `git+URL#FOLDER`."""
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


@cache
def regime(family: type[FileOptions], name: str, **constants: object) -> type[FileOptions]:
    """One more benchmark of a family, with its own name and values for the family's class variables."""

    def reduce(self: FileOptions) -> tuple[Any, ...]:
        return _blank_regime, (family, name, constants), self.__getstate__()

    options = create_model(family.__name__, __base__=family, __doc__=family.__doc__, name=(str, name))
    for key, value in (constants | {"__reduce__": reduce}).items():  # pickle cannot find the class by its name
        setattr(options, key, value)
    return options


def _blank_regime(family: type[FileOptions], name: str, constants: dict[str, object]) -> FileOptions:
    return object.__new__(regime(family, name, **constants))
