"""Benchmarks that are drawn on the spot. Puzzle `i` depends only on `(seed, split, i)`."""

from abc import abstractmethod
from collections.abc import Container, Iterator, Sequence
from random import Random
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from analogyzoo.base.storage import code_digest, digest
from analogyzoo.base.task import PanelFormat
from analogyzoo.data.shards import ROWS_PER_BATCH, Row
from analogyzoo.data.split import SPLITS, Array, Batch, Benchmark, Record, Split, in_batches
from analogyzoo.data.table import Table
from analogyzoo.recipe.benchmarks import GeneratorOptions


class Symbolic(Protocol):
    """A puzzle before it has pixels. Its `repr` is taken as its content."""

    @property
    def answer(self) -> int: ...

    @property
    def slices(self) -> dict[str, str]: ...


S = TypeVar("S", bound=Symbolic)


class GeneratedBenchmark(Benchmark, Generic[S]):
    options: GeneratorOptions

    @abstractmethod
    def sample(self, random: Random, split: str, index: int) -> S:
        """Invent a puzzle. `random` is seeded for it; `index` serves to take kinds of puzzle in turn."""

    @abstractmethod
    def draw(self, puzzles: Sequence[S], format: PanelFormat) -> Array:
        """uint8 `[B, P, channels, H, W]`."""

    def label(self, puzzles: Sequence[S]) -> dict[str, Array]:
        """Every declared label, `[B, positions, fields]`."""
        return {}

    def puzzle(self, split: str, index: int) -> S:
        return self.sample(Random(f"{self.options.seed}/{split}/{index}"), split, index)

    def splits(self) -> list[str]:
        return list(SPLITS)

    def stamp(self) -> str:
        options = self.options.model_dump(mode="json", exclude={"mix", "weight"})
        return digest(options, code_digest(self.options.implementation))

    def open(self, split: str, format: PanelFormat) -> Split:
        drawn = Drawn(self, split, format)
        if split == "train" and drawn.length:  # met many times, so frozen into a table
            return Table.cached(self.options, split, format, self.stamp(), drawn.length, drawn.rows)
        return drawn

    def peek(self, split: str, format: PanelFormat, count: int) -> Split:
        drawn = Drawn(self, split, format)
        drawn.length = min(count, drawn.length or count)
        return drawn


def _id(index: int) -> str:
    return f"{index:08d}"


class Drawn(Split):
    def __init__(self, generator: GeneratedBenchmark[Any], split: str, format: PanelFormat) -> None:
        self.generator, self.split, self.format = generator, split, format
        self.length = getattr(generator.options, f"{split}_size")

    def records(self) -> list[Record]:
        assert self.length, "an endless split cannot be listed"
        return [self._record(index, self.generator.puzzle(self.split, index)) for index in range(self.length)]

    def batch(self, indices: Sequence[int], labels: Sequence[str] = ()) -> Batch[Array]:
        return self._batch([self.generator.puzzle(self.split, index) for index in indices], labels)

    def rows(self, done: Container[str] = ()) -> Iterator[Row]:
        assert self.length, "an endless split cannot be frozen"
        for indices in in_batches((index for index in range(self.length) if _id(index) not in done), ROWS_PER_BATCH):
            puzzles = [self.generator.puzzle(self.split, index) for index in indices]
            panels, _, labels = self._batch(puzzles, list(self.generator.options.labels))
            for place, puzzle in enumerate(puzzles):
                own_labels = {name: values[place] for name, values in labels.items()}
                yield Row(self._record(indices[place], puzzle), panels[place], own_labels)

    def _record(self, index: int, puzzle: Symbolic) -> Record:
        return Record(_id(index), puzzle.answer, puzzle.slices, digest(repr(puzzle)))

    def _batch(self, puzzles: list[Symbolic], labels: Sequence[str]) -> Batch[Array]:
        known = self.generator.label(puzzles) if labels else {}
        return Batch(
            self.generator.draw(puzzles, self.format),
            np.array([puzzle.answer for puzzle in puzzles]),
            {name: known[name].astype(np.float32) for name in labels},
        )
