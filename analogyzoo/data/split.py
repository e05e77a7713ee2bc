"""The one schema that all splits share."""

import random
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from statistics import mean
from typing import NamedTuple

from PIL.Image import Image

from analogyzoo.base.arrays import Array
from analogyzoo.base.task import Grid, Task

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
    rules: Mapping[str, str] = {}
    """The rule on each aspect, in words. Scores are broken down by these too."""


class Question(NamedTuple):
    """One puzzle as a user brings it, to be solved."""

    grid: Grid
    panels: Sequence[Image]
    """The context in reading order, then the choices."""
    names: Sequence[str] = ()
    """What the user calls each choice, if it has a label or a file."""


class Record(NamedTuple):
    """What is known of a puzzle without loading its pixels."""

    id: str
    answer: int
    slices: dict[str, str]
    digest: str
    """A hash of its files and its answer, the same at every panel size."""
    content: str
    """A hash of what it shows, whatever the files' format, the order of its choices and its answer."""
    choices: int
    rules: Mapping[str, str] = {}


class Batch[T](NamedTuple):
    """Arrays as they leave a split, and tensors as they reach a model."""

    panels: T
    """uint8 `[B, P, channels, H, W]`."""
    answers: T
    """int64 `[B]`."""
    labels: dict[str, T]
    task: Task

    def map[U](self, convert: Callable[[T], U]) -> Batch[U]:
        labels = {name: convert(values) for name, values in self.labels.items()}
        return Batch(convert(self.panels), convert(self.answers), labels, self.task)


class Split(ABC):
    task: Task
    length: int | None
    """None if endless."""

    @abstractmethod
    def records(self) -> list[Record]:
        """One for each index of a split that has a length."""

    @abstractmethod
    def batch(self, indices: Sequence[int], labels: Sequence[str] = ()) -> Batch[Array]:
        """These puzzles, which have one task, with those of the declared labels that are asked for."""

    def task_of(self, index: int) -> Task:
        """Puzzles may differ in their number of choices."""
        return self.task

    def by_task(self, indices: Iterable[int]) -> dict[Task, list[int]]:
        groups = defaultdict(list)
        for index in indices:
            groups[self.task_of(index)].append(index)
        return groups

    def _common_task(self, indices: Sequence[int]) -> Task:
        task, *others = self.by_task(indices)
        if others:
            raise ValueError("these puzzles differ in their number of choices. Part them with `by_task`.")
        return task


def split_named(word: str) -> str | None:
    return SPLIT_WORDS.get(word.strip().lower())


def split_id(split: str, id: str) -> str:
    """An id for a puzzle whose number or name the other splits use too."""
    return id if split == "test" else f"{split}-{id}"


def chance_of(records: Iterable[Record]) -> float:
    """The accuracy of guessing."""
    return mean(1 / record.choices for record in records)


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


def in_batches[T](items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
