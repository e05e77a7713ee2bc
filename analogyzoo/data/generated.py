"""Benchmarks that are drawn on the spot. Puzzle `i` depends only on `(seed, split, i)`."""

from abc import abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any, Protocol

import numpy as np

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError
from analogyzoo.base.garbage import uncollected
from analogyzoo.base.storage import digest
from analogyzoo.base.task import PanelFormat, Task
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.shards import ROWS_PER_BATCH, TableRow
from analogyzoo.data.split import SPLITS, Batch, Record, Split, in_batches, split_id
from analogyzoo.data.table import Table
from analogyzoo.recipe.benchmarks import GeneratorOptions
from analogyzoo.recipe.options import SHARED

GENERATED = "generated_by"
"""The key, column or comment that stamps a file from `data generate`."""
MOST_REMEMBERED = 20_000
"""A listed split up to this size keeps its symbolic puzzles, for the next model that is scored on it."""
RECENT = 512
"""So many others are kept, since a puzzle is often drawn and then described."""
SIZES = {f"{split}_size" for split in SPLITS}


class Symbolic(Protocol):
    """A puzzle before it has pixels. Its `repr` is taken as its content."""

    @property
    def answer(self) -> int: ...

    @property
    def slices(self) -> dict[str, str]: ...


class GeneratedBenchmark[S: Symbolic](Benchmark):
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

    def rules(self, puzzle: S) -> dict[str, str]:
        """The rule on each aspect of a puzzle, in words. Scores are broken down by these."""
        return {}

    def choice_count(self, split: str, index: int) -> int:
        """Override it if puzzles differ in this. `draw` and `label` then get those of one count at a time."""
        return self.options.task.choices

    def puzzle(self, split: str, index: int) -> S:
        if index < len(listed := self._listed.get(split, ())):
            return listed[index]
        if (split, index) not in self._recent:
            if len(self._recent) >= RECENT:
                self._recent.clear()
            self._recent[split, index] = self.sample(Random(f"{self.options.seed}/{split}/{index}"), split, index)
        return self._recent[split, index]

    @uncollected()
    def puzzles(self, split: str, indices: Iterable[int]) -> list[S]:
        return [self.puzzle(split, index) for index in indices]

    def first_puzzles(self, split: str, count: int) -> Iterable[S]:
        puzzles = (self.puzzle(split, index) for index in range(count))
        if count > MOST_REMEMBERED:
            return puzzles
        self._listed[split] = list(puzzles)
        return self._listed[split]

    def id_of(self, split: str, index: int) -> str:
        """Another split, or other options, give other puzzles and so other ids."""
        return split_id(split, f"{self._variant}{index:08d}")

    def own_id(self, given: str, split: str | None) -> str:
        return self.id_of(split, int(given)) if split and given.isdecimal() else given

    def splits(self) -> list[str]:
        return list(SPLITS)

    def stamp(self) -> str:
        return self._definition(ignored=SIZES)

    def split_stamp(self, split: str) -> str:
        return digest(self.stamp(), split, getattr(self.options, f"{split}_size"))

    def open(self, split: str, format: PanelFormat) -> Split:
        drawn = GeneratedSplit(self, split, format)
        if split == "train" and drawn.length:  # met many times, so frozen into a table
            return Table.cached(self.options, split, format, self.split_stamp(split), drawn.length, drawn.rows)
        return drawn

    def peek(self, split: str, format: PanelFormat, count: int) -> Split:
        drawn = GeneratedSplit(self, split, format)
        drawn.length = min(count, drawn.length or count)
        return drawn

    @cached_property
    def _listed(self) -> dict[str, Sequence[S]]:
        return {}

    @cached_property
    def _recent(self) -> dict[tuple[str, int], S]:
        return {}

    @cached_property
    def _variant(self) -> str:
        """Empty for the default options."""
        ignored = {"mix", "weight", "disturb", *SIZES}
        changed = self.options.model_dump(mode="json", exclude=ignored, exclude_defaults=True, context=SHARED)
        return f"set{digest(changed)[:6]}-" if changed else ""


class GeneratedSplit(Split):
    def __init__(self, generator: GeneratedBenchmark[Any], name: str, format: PanelFormat) -> None:
        self.generator = generator
        self.name = name
        self.format = format
        self.task = generator.options.task
        self.length = getattr(generator.options, f"{name}_size")

    def task_of(self, index: int) -> Task:
        return self.task._replace(choices=self.generator.choice_count(self.name, index))

    @uncollected()
    def records(self) -> list[Record]:
        assert self.length, "an endless split cannot be listed"
        puzzles = self.generator.first_puzzles(self.name, self.length)
        return [self._record(index, puzzle) for index, puzzle in enumerate(puzzles)]

    def batch(self, indices: Sequence[int], labels: Sequence[str] = ()) -> Batch[Array]:
        return self._draw(self.generator.puzzles(self.name, indices), labels, self._common_task(indices))

    def rows(self, done: Container[str] = ()) -> Iterator[TableRow]:
        assert self.length, "an endless split cannot be frozen"
        left = [index for index in range(self.length) if self.generator.id_of(self.name, index) not in done]
        for task, alike in self.by_task(left).items():
            for indices in in_batches(alike, ROWS_PER_BATCH):
                puzzles = self.generator.puzzles(self.name, indices)
                batch = self._draw(puzzles, list(self.generator.options.labels), task)
                for place, puzzle in enumerate(puzzles):
                    labels = {name: values[place] for name, values in batch.labels.items()}
                    yield TableRow(self._record(indices[place], puzzle), batch.panels[place], labels)

    def _record(self, index: int, puzzle: Symbolic) -> Record:
        id = self.generator.id_of(self.name, index)
        content = digest(repr(puzzle))
        choices = self.task_of(index).choices
        return Record(id, puzzle.answer, puzzle.slices, content, content, choices, self.generator.rules(puzzle))

    def _draw(self, puzzles: list[Symbolic], labels: Sequence[str], task: Task) -> Batch[Array]:
        panels = self.generator.draw(puzzles, self.format)
        if panels.dtype != np.uint8:
            raise ZooError(f"'{self.generator.options.name}' should draw uint8 pixels, not {panels.dtype}.")
        known = self.generator.label(puzzles) if labels else {}
        answers = np.array([puzzle.answer for puzzle in puzzles])
        return Batch(panels, answers, {name: known[name].astype(np.float32) for name in labels}, task)
