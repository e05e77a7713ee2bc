"""Scores a model on one split of a benchmark."""

from importlib.metadata import version
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import meter
from analogyzoo.base.statistics import credit
from analogyzoo.base.storage import digest
from analogyzoo.data import Array, Benchmark, Record, Split
from analogyzoo.data.split import sample_across_slices
from analogyzoo.evaluation.results import Result, Score, by_key, by_slice
from analogyzoo.evaluation.solvers import Puzzles, Solver, find_solver
from analogyzoo.recipe import load_benchmark
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.options import SHARED
from analogyzoo.recipe.registry import Registry

if TYPE_CHECKING:
    from analogyzoo.models.trained import TrainedModel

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


def predict(
    model: "str | PathLike[str] | TrainedModel",
    benchmark: str | BenchmarkOptions,
    split: str = "test",
    registry: Registry | None = None,
) -> list[dict[str, str | int]]:
    """The model's answer to every puzzle, labelled or not, in the form that the benchmark takes submissions in."""
    options, solver = load_benchmark(benchmark, registry=registry), find_solver(model, registry)
    _, opened = _open(solver, options.build(), split)
    records = opened.records()
    best = _ask(solver, Puzzles(options, opened, list(range(len(records))), records))
    return [
        options.submitted(record.id, int(top.argmax())) for record, top in zip(records, best, strict=True) if top.any()
    ]


def measure(solver: Solver, benchmark: Benchmark, split: str | None = None, limit: int | None = None) -> Result:
    options = benchmark.options
    if limit is not None and limit < 1:
        raise ZooError(f"the limit must be at least 1, not {limit}.")
    split, opened = _open(solver, benchmark, split or options.scored_split)
    everything = opened.records()
    indices = _to_score(everything, solver, limit, f"the {split} split of '{options.title}'")
    records = [everything[index] for index in indices]
    best = _ask(solver, Puzzles(options, opened, indices, records))
    credits = credit(best, np.array([record.answer for record in records])).tolist()

    return Result(
        **dict(Score.of(credits)),
        model=solver.subject(options),
        benchmark=options.model_dump(mode="json", exclude={"path", "mix", "weight"}, context=SHARED),
        generated=options.generated,
        split=split,
        total=max(benchmark.official_size(split) or 0, len(everything)),
        chance=1 / options.task.choices,
        held_out=_is_held_out(solver, options, split),
        fingerprint=digest([record.digest for record in records]),
        slices=by_slice(records, credits),
        official=by_key([options.official_keys(record.slices) for record in records], credits),
        unanswered=int((~best.any(axis=1)).sum()),
        versions={library: version(library) for library in LIBRARIES},
        hardware=solver.hardware,
        predictions={
            record.id: (record.answer, np.flatnonzero(top).tolist()) for record, top in zip(records, best, strict=True)
        },
    )


def _open(solver: Solver, benchmark: Benchmark, split: str) -> tuple[str, Split]:
    if reason := solver.misfit(benchmark.options):
        raise ZooError(f"{reason}. Choose another benchmark.")
    split = benchmark.find_split(split)
    opened = benchmark.open(split, solver.format(benchmark.options))
    if opened.length is None:
        raise ZooError(f"the {split} split of '{benchmark.options.name}' is endless. Score another split.")
    return split, opened


def _ask(solver: Solver, puzzles: Puzzles) -> Array:
    """bool `[n, K]`."""
    batches = []
    with meter(f"Scoring {solver.name} on {puzzles.benchmark.title}", len(puzzles.indices)) as progress:
        for picks in solver.pick(puzzles):
            batches.append(picks)
            progress.advance(len(picks))
    return np.concatenate(batches)


def _to_score(records: list[Record], solver: Solver, limit: int | None, where: str) -> list[int]:
    """The indices of puzzles that have an answer and had no part in choosing the model's weights."""
    chosen_on = set(solver.card.chosen_on if solver.card else ())
    usable = [index for index, record in enumerate(records) if record.answer >= 0 and record.digest not in chosen_on]
    if not usable:
        raise ZooError(
            f"{where} has no puzzle with an answer that the model was not chosen on. "
            "`analogyzoo predict` answers puzzles without scoring them."
        )
    return [usable[place] for place in sample_across_slices([records[index] for index in usable], limit)]


def _is_held_out(solver: Solver, options: BenchmarkOptions, split: str) -> bool:
    if solver.card is None or split == options.scored_split:
        return True
    return options.title not in (*solver.card.provenance.official, *solver.card.provenance.generated)
