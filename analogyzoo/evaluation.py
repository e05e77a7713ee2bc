"""Scores a model on one split of a benchmark."""

from importlib.metadata import version
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from analogyzoo.data import Benchmark, Record
from analogyzoo.data.split import in_batches, sample_across_slices
from analogyzoo.errors import ZooError
from analogyzoo.options import BenchmarkOptions
from analogyzoo.progress import meter
from analogyzoo.recipe import load_benchmark
from analogyzoo.registry import Registry
from analogyzoo.results import Result, Score, by_slice
from analogyzoo.solvers import Solver, find_solver
from analogyzoo.statistics import best_choices, credit
from analogyzoo.storage import digest

if TYPE_CHECKING:
    from analogyzoo.trained import TrainedModel

BATCH_SIZE = 16
LIBRARIES = ("analogyzoo", "torch", "timm", "numpy", "pillow", "datasets")


def evaluate(
    model: "str | PathLike[str] | TrainedModel",
    benchmark: str | BenchmarkOptions,
    split: str | None = None,
    limit: int | None = None,
    registry: Registry | None = None,
) -> Result:
    """Score `model` on `benchmark` (`NAME`, `NAME=PATH` or options), by default on its test split."""
    options = load_benchmark(benchmark, registry=registry)
    return measure(find_solver(model, registry), options.build(), split, limit)


def measure(solver: Solver, benchmark: Benchmark, split: str | None = None, limit: int | None = None) -> Result:
    options = benchmark.options
    if reason := solver.misfit(options):
        raise ZooError(f"{reason}. Choose a benchmark of the same shape.")
    if limit is not None and limit < 1:
        raise ZooError(f"the limit must be at least 1, not {limit}.")
    split = benchmark.find_split(split or options.scored_split)
    puzzles = benchmark.open(split, solver.format)
    if puzzles.length is None:
        raise ZooError(f"the {split} split of '{options.name}' is endless. Score another split.")
    everything = puzzles.records()
    indices = _to_score(everything, solver, limit, f"the {split} split of '{options.name}'")
    records = [everything[index] for index in indices]

    chunks = []
    with meter(f"Scoring {solver.name} on {options.name}", len(indices)) as progress:
        for chunk in in_batches(indices, BATCH_SIZE):
            chunks.append(best_choices(solver.scores(puzzles.batch(chunk).panels, options.task)))
            progress.advance(len(chunk))
    best = np.concatenate(chunks)
    credits = credit(best, np.array([record.answer for record in records])).tolist()

    return Result(
        **dict(Score.of(credits)),
        model=solver.subject(options),
        benchmark=options.model_dump(mode="json", exclude={"path", "mix", "weight"}),
        generated=options.generated,
        split=split,
        total=max(benchmark.official_size(split) or 0, puzzles.length),
        chance=1 / options.task.choices,
        held_out=_is_held_out(solver, options, split),
        fingerprint=digest([record.digest for record in records]),
        slices=by_slice(records, credits),
        versions={library: version(library) for library in LIBRARIES},
        hardware=solver.hardware,
        predictions={
            record.id: (record.answer, np.flatnonzero(top).tolist()) for record, top in zip(records, best, strict=True)
        },
    )


def _to_score(records: list[Record], solver: Solver, limit: int | None, where: str) -> list[int]:
    """The indices of puzzles that have an answer and had no part in choosing the model's weights."""
    chosen_on = set(solver.card.chosen_on if solver.card else ())
    usable = [index for index, record in enumerate(records) if record.answer >= 0 and record.digest not in chosen_on]
    if not usable:
        raise ZooError(f"{where} has no puzzle with an answer that the model was not chosen on.")
    return [usable[place] for place in sample_across_slices([records[index] for index in usable], limit)]


def _is_held_out(solver: Solver, options: BenchmarkOptions, split: str) -> bool:
    if solver.card is None or split == options.scored_split:
        return True
    return options.name not in (*solver.card.provenance.official, *solver.card.provenance.generated)
