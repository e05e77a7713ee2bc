"""The benchmark interface, and the one schema that all splits share."""

import random
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from numpy.typing import NDArray
from PIL.Image import Image

from analogyzoo.errors import ZooError
from analogyzoo.options import BenchmarkOptions
from analogyzoo.task import PanelFormat

Array = NDArray[Any]
T = TypeVar("T")


class Puzzle(NamedTuple):
    """One puzzle as a reader finds it."""

    panels: Sequence[Image]
    """The context in reading order, then the choices."""
    answer: int
    """The right choice, counted from 0, or -1 if unknown."""
    slices: dict[str, str]
    """What scores are broken down by, such as the layout."""
    labels: dict[str, Array]
    """`[positions, fields]` for those declared labels that it has."""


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

    def split(self, name: str, format: PanelFormat) -> Split:
        return self.open(self.find_split(name), format)

    def find_split(self, name: str) -> str:
        name = "validation" if name == "val" else name
        if name not in (found := self.splits()):
            raise ZooError(f"'{self.options.name}' has no {name} split here, only: {', '.join(found)}.")
        return name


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


def in_batches(indices: Sequence[int], size: int) -> list[Sequence[int]]:
    return [indices[start : start + size] for start in range(0, len(indices), size)]
