"""Scores a solver on one split of a benchmark."""

from collections.abc import Sequence
from importlib.metadata import version

import numpy as np

from analogyzoo.base.errors import ZooError
from analogyzoo.base.statistics import credit
from analogyzoo.base.storage import digest
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.split import Record, Split, chance_of, sample_across_slices
from analogyzoo.evaluation.finding import Scorable, find_solver
from analogyzoo.evaluation.gradebook import Gradebook
from analogyzoo.evaluation.loop import collect_picks, forewarn
from analogyzoo.evaluation.results import Outcome, Result, Score, Subject, by_key, by_slice
from analogyzoo.evaluation.saved import SavedModel
from analogyzoo.evaluation.solver import Solver
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.loading import load_benchmark
from analogyzoo.recipe.options import SHARED
from analogyzoo.recipe.registry import Registry

LIBRARIES = ("analogyzoo", "torch", "timm", "numpy", "pillow", "datasets")


def evaluate(
    model: Scorable,
    benchmark: str | BenchmarkOptions,
    split: str | None = None,
    limit: int | None = None,
    registry: Registry | None = None,
    *,
    name: str | None = None,
) -> Result:
    """Score `model` on `benchmark` (`NAME`, `NAME=PATH` or options), by default on its test split.

    It may be a saved model, a solver, a file of answers, an `nn.Module` or a function of a puzzle. `name` labels it.
    """
    options = load_benchmark(benchmark, registry=registry)
    return measure(find_solver(model, registry, name), options.build(), split, limit)


def predict(
    model: Scorable, benchmark: str | BenchmarkOptions, split: str = "test", registry: Registry | None = None
) -> list[dict[str, str | int]]:
    """The model's answer to every puzzle, labelled or not, in the form that the benchmark takes submissions in."""
    built = load_benchmark(benchmark, registry=registry).build()
    options = built.options
    solver = find_solver(model, registry)
    split, opened, records = _open(solver, built, split)
    picks = collect_picks(solver, opened, dict(enumerate(records)), f"Asking {solver.name} about {options.title}")
    stated = {"first_choice": 0, "benchmark": options.title, "split": split}
    answers = {record.id: int(taken.argmax()) for record, taken in zip(records, picks, strict=True) if taken.any()}
    return [options.submitted(id, choice) or {"id": id, "answer": choice, **stated} for id, choice in answers.items()]


def measure(solver: Solver, benchmark: Benchmark, split: str | None = None, limit: int | None = None) -> Result:
    options = benchmark.options
    if limit is not None and limit < 1:
        raise ZooError(f"the limit must be at least 1, not {limit}.")
    if isinstance(solver, Gradebook):
        return _recorded(solver, options, split, limit)
    split, opened, everything = _open(solver, benchmark, split or options.scored_split)
    by_index = _to_score(everything, solver, limit, options, split)
    picks = collect_picks(solver, opened, by_index, f"Scoring {solver.name} on {options.title}")

    records = list(by_index.values())
    credits = credit(picks, np.array([record.answer for record in records])).tolist()
    met = solver.has_met(options, split, records) if isinstance(solver, SavedModel) else [False] * len(records)
    outcomes = [
        Outcome(earned, answered=bool(taken.any()), lapse=solver.lapses.get(record.id), seen=seen)
        for record, earned, taken, seen in zip(records, credits, picks, met, strict=True)
    ]
    total = max(benchmark.official_size(split) or 0, len(everything))
    result = _result(solver.describe(benchmark, split), options, split, total, records, outcomes)
    result.hardware = solver.hardware
    result.tokens = dict(solver.tokens)
    result.predictions = {
        record.id: (record.answer, np.flatnonzero(taken).tolist()) for record, taken in zip(records, picks, strict=True)
    }
    return result


def rehearse(solver: Solver, benchmark: Benchmark, split: str, limit: int | None) -> None:
    """Tell the solver what `measure` would ask it, and ask nothing."""
    split, opened, everything = _open(solver, benchmark, split)
    forewarn(solver, opened, _to_score(everything, solver, limit, benchmark.options, split))


def _recorded(book: Gradebook, options: BenchmarkOptions, split: str | None, limit: int | None) -> Result:
    _check_fit(book, options)
    if split not in (None, options.scored_split):
        raise ZooError(f"'{book.name}' is a run on the {options.scored_split} split, and not on {split}.")
    split = options.scored_split
    graded = book.graded(options.task.choices)
    sample = sample_across_slices([record for record, _ in graded], limit)
    records, outcomes = zip(*(graded[place] for place in sample), strict=True)
    subject = Subject(name=book.name, supervision="unknown", training_data="outside answers", code=book.stamp())
    total = max(len(graded), getattr(options, "official_sizes", {}).get(split, 0))
    result = _result(subject, options, split, total, records, outcomes)
    result.shares = {record.id: outcome.credit for record, outcome in zip(records, outcomes, strict=True)}
    return result


def _result(
    subject: Subject,
    options: BenchmarkOptions,
    split: str,
    total: int,
    records: Sequence[Record],
    outcomes: Sequence[Outcome],
) -> Result:
    return Result(
        **dict(Score.of(outcomes)),
        model=subject,
        benchmark=options.model_dump(mode="json", exclude={"path", "mix", "weight"}, context=SHARED),
        generated=options.generated,
        split=split,
        total=total,
        chance=chance_of(records),
        held_out=not (any(outcome.seen for outcome in outcomes) or subject.saw_held_out_rules),
        fingerprint=digest([record.digest for record in records]),
        slices=by_slice(records, outcomes),
        official=by_key([options.official_keys(record.slices) for record in records], outcomes),
        versions={library: version(library) for library in LIBRARIES},
        hardware="unknown",
        predictions={},
    )


def _check_fit(solver: Solver, benchmark: BenchmarkOptions) -> None:
    if reason := solver.objection(benchmark):
        raise ZooError(f"{reason}. Choose another benchmark.")


def _open(solver: Solver, benchmark: Benchmark, split: str) -> tuple[str, Split, list[Record]]:
    _check_fit(solver, benchmark.options)
    split = benchmark.find_split(split)
    opened = benchmark.split(split, solver.format(benchmark.options))
    if opened.length is None:
        raise ZooError(f"the {split} split of '{benchmark.options.name}' is endless. Score another split.")
    records = opened.records()
    solver.begin(benchmark, split, records)
    return split, opened, records


def _to_score(
    records: list[Record], solver: Solver, limit: int | None, options: BenchmarkOptions, split: str
) -> dict[int, Record]:
    """By index, the puzzles that have an answer and were not set aside for choosing the model's weights."""
    chosen_on = set(solver.folder.card.chosen_on if isinstance(solver, SavedModel) else ())
    usable = [index for index, record in enumerate(records) if record.answer >= 0 and record.digest not in chosen_on]
    if not usable:
        raise ZooError(
            f"the {split} split of '{options.title}' has no puzzle with an answer that the model was not chosen on. "
            "`analogyzoo predict` answers puzzles without scoring them."
        )
    sample = sample_across_slices([records[index] for index in usable], limit)
    return {usable[place]: records[usable[place]] for place in sample}
