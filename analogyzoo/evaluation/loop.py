"""The one loop that puts puzzles to a solver. Scoring, predicting, validating and explaining all run on it."""

from collections.abc import Generator, Sequence
from contextlib import closing

import numpy as np

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import meter
from analogyzoo.base.statistics import best_choices
from analogyzoo.data.split import Batch, Record, Split, in_batches
from analogyzoo.data.workers import prefetched
from analogyzoo.evaluation.solver import Puzzles, Solver

BATCHES_PER_WORKER = 4
"""Fewer do not repay starting a process."""


def collect_picks(solver: Solver, split: Split, records: dict[int, Record], title: str | None = None) -> Array:
    """bool `[n, K]`: the choices that the solver takes for each of `records`, which are given by index.

    A puzzle with fewer than K choices is padded with False. Progress shows if there is a `title`.
    """
    rows = {index: row for row, index in enumerate(records)}
    picks = np.zeros((len(records), split.task.choices), bool)
    groups = _groups(solver, split, records)
    forewarn(solver, split, records)
    with (
        meter(title or "", len(records), shown=bool(title)) as progress,
        closing(_puzzles(solver, split, records, groups)) as batches,
    ):
        for indices, puzzles in zip(groups, batches, strict=True):
            choices = puzzles.task.choices
            answers = np.asarray(solver.answer(puzzles))
            if answers.shape != (len(indices), choices):
                raise ZooError(f"'{solver.name}' should answer with [puzzles, choices], not {list(answers.shape)}.")
            taken = answers if answers.dtype == bool else best_choices(answers)
            picks[[rows[index] for index in indices], :choices] = taken
            progress.advance(len(indices))
    return picks


def forewarn(solver: Solver, split: Split, records: dict[int, Record]) -> None:
    with closing(_puzzles(solver, split, records, _groups(solver, split, records))) as preview:
        solver.expect(preview)


def _groups(solver: Solver, split: Split, records: dict[int, Record]) -> list[list[int]]:
    return [group for alike in split.by_task(records).values() for group in in_batches(alike, solver.batch_size)]


def _puzzles(solver: Solver, split: Split, records: dict[int, Record], groups: list[list[int]]) -> Generator[Puzzles]:
    with closing(_batches(solver, split, groups)) as batches:
        for indices, batch in zip(groups, batches, strict=True):
            yield Puzzles(split.task_of(indices[0]), [records[index] for index in indices], batch)


class _LabelledSplit:
    def __init__(self, split: Split, labels: Sequence[str]) -> None:
        self.split = split
        self.labels = labels

    def __getitem__(self, indices: list[int]) -> Batch[Array]:
        return self.split.batch(indices, self.labels)


def _batches(solver: Solver, split: Split, groups: list[list[int]]) -> Generator[Batch[Array] | None]:
    dataset = _LabelledSplit(split, solver.labels)
    workers = min(solver.workers, len(groups) // BATCHES_PER_WORKER)
    if not solver.needs_pixels:
        yield from [None] * len(groups)
    elif not workers:
        yield from (dataset[group] for group in groups)
    else:
        with closing(prefetched(dataset, groups, workers)) as batches:
            yield from (batch.map(np.asarray) for batch in batches)
