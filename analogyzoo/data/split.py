"""The benchmark interface, and the one schema that all splits share."""

import random
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

from numpy.typing import NDArray
from PIL.Image import Image

from analogyzoo.base.errors import NoData, ZooError
from analogyzoo.base.task import PanelFormat, Task
from analogyzoo.recipe.benchmarks import BenchmarkOptions

Array = NDArray[Any]
T = TypeVar("T")
SPLITS = ("train", "validation", "test")
SPLIT_WORDS = {"training": "train", "val": "validation", "valid": "validation", "dev": "validation"}
SPLIT_WORDS |= {split: split for split in SPLITS}


class Puzzle(NamedTuple):
    """One puzzle as a reader finds it."""

    panels: Sequence[Image] | Array
    """The context in reading order, then the choices: pictures, or grey uint8 `[P, H, W]`."""
    answer: int
    """The right choice, counted from 0, or -1 if unknown."""
    slices: dict[str, str]
    """What scores are broken down by, such as the layout."""
    labels: dict[str, Array]
    """`[positions, fields]` for those declared labels that it has."""

    def checked(self, task: Task) -> "Puzzle":
        if len(self.panels) != task.panels:
            raise ZooError(f"has {len(self.panels)} panels, not {task.panels}")
        if not -1 <= self.answer < task.choices:
            raise ZooError(f"the answer {self.answer} is not one of the {task.choices} choices")
        return self


class Record(NamedTuple):
    """What is known of a puzzle without loading its pixels."""

    id: str
    answer: int
    slices: dict[str, str]
    digest: str
    """A hash of its content, the same at every panel size."""


class Batch(NamedTuple, Generic[T]):
    """Arrays as they leave a split, and tensors as they reach a model."""

    panels: T
    """uint8 `[B, P, channels, H, W]`."""
    answers: T
    """int64 `[B]`."""
    labels: dict[str, T]


class Split(ABC):
    length: int | None
    """None if endless."""

    @abstractmethod
    def records(self) -> list[Record]:
        """One for each index of a split that has a length."""

    @abstractmethod
    def batch(self, indices: Sequence[int], labels: Sequence[str] = ()) -> Batch[Array]:
        """These puzzles, with those of the declared labels that are asked for."""


class Benchmark(ABC):
    def __init__(self, options: BenchmarkOptions) -> None:
        self.options = options

    @abstractmethod
    def splits(self) -> list[str]:
        """Those of `train`, `validation` and `test` that it has."""

    @abstractmethod
    def open(self, split: str, format: PanelFormat) -> Split:
        """The puzzles of one of `splits()`."""

    @abstractmethod
    def stamp(self) -> str:
        """A hash that is quick to get, and changes whenever the puzzles may have."""

    def official_size(self, split: str) -> int | None:
        """How many puzzles the complete split has, if the one at hand may be a part."""
        return None

    def peek(self, split: str, format: PanelFormat, count: int) -> Split:
        """At least `count` puzzles of a split, where that is quicker than opening all of it."""
        return self.open(split, format)

    def rules(self, split: Split, index: int) -> dict[str, str]:
        """The rule on each aspect of one puzzle, in words, as far as its slices do not say."""
        return {}

    def split(self, name: str, format: PanelFormat) -> Split:
        return self.open(self.find_split(name), format)

    def find_split(self, name: str) -> str:
        name = split_named(name) or name
        if name not in (found := self.splits()):
            raise NoData(f"'{self.options.name}' has no {name} split here, only: {', '.join(found)}.")
        return name


def split_named(word: str) -> str | None:
    return SPLIT_WORDS.get(word.strip().lower())


def sample_across_slices(records: Sequence[Record], limit: int | None) -> list[int]:
    """The indices of at most `limit` records, with each kind of puzzle in its own proportion.

    Kinds nest in the order of the slices, so the first slice is the most exactly kept.
    """
    if limit is None or limit >= len(records):
        return list(range(len(records)))
    kinds = defaultdict(list)
    for index, record in enumerate(records):
        kinds[tuple(record.slices.values())].append(index)
    shuffle = random.Random(0).sample
    ordered = [index for _, kind in sorted(kinds.items()) for index in shuffle(kind, len(kind))]
    return sorted(ordered[(2 * place + 1) * len(ordered) // (2 * limit)] for place in range(limit))


def in_batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
