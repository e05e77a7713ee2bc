"""Scores a solver on one split of a benchmark."""

from importlib.metadata import version
from os import PathLike
from pathlib import Path

import numpy as np

from analogyzoo.base.errors import ZooError
from analogyzoo.base.statistics import credit
from analogyzoo.base.storage import digest
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.readers.index import INDEX_SUFFIXES
from analogyzoo.data.split import Record, Split, chance_of, sample_across_slices
from analogyzoo.evaluation.answers import Answers
from analogyzoo.evaluation.loop import collect_picks
from analogyzoo.evaluation.results import Outcome, Result, Score, by_key, by_slice
from analogyzoo.evaluation.saved import SavedModel
from analogyzoo.evaluation.solver import Solver
from analogyzoo.models.folder import ModelFolder
from analogyzoo.models.trained import TrainedModel
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.loading import YAML_SUFFIXES, load_benchmark, load_solver
from analogyzoo.recipe.options import SHARED
from analogyzoo.recipe.registry import Registry, installed

LIBRARIES = ("analogyzoo", "torch", "timm", "numpy", "pillow", "datasets")
Scorable = str | PathLike[str] | TrainedModel | Solver


def evaluate(
    model: Scorable,
    benchmark: str | BenchmarkOptions,
    split: str | None = None,
    limit: int | None = None,
    registry: Registry | None = None,
) -> Result:
    """Score `model` on `benchmark` (`NAME`, `NAME=PATH` or options), by default on its test split."""
    options = load_benchmark(benchmark, registry=registry)
    return measure(find_solver(model, registry), options.build(), split, limit)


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


def find_solver(model: Scorable, registry: Registry | None = None) -> Solver:
    """A registered solver by its name or a YAML file of its options, a file of answers, or a saved model."""
    if isinstance(model, Solver):
        return model
    if isinstance(model, TrainedModel):
        solver = SavedModel(model.folder)
        solver.loaded = model
        return solver
    registry = registry or installed()
    path = Path(model).expanduser()
    if path.suffix.lower() in INDEX_SUFFIXES and not path.is_dir():
        return Answers(path)
    if model in registry.components("solver") or (path.suffix in YAML_SUFFIXES and path.is_file()):
        return load_solver(str(model), registry).build()
    return SavedModel(ModelFolder.find(model, registry))


def measure(solver: Solver, benchmark: Benchmark, split: str | None = None, limit: int | None = None) -> Result:
    options = benchmark.options
    if limit is not None and limit < 1:
        raise ZooError(f"the limit must be at least 1, not {limit}.")
    split, opened, everything = _open(solver, benchmark, split or options.scored_split)
    by_index = _to_score(everything, solver, limit, f"the {split} split of '{options.title}'")
    picks = collect_picks(solver, opened, by_index, f"Scoring {solver.name} on {options.title}")

    records = list(by_index.values())
    credits = credit(picks, np.array([record.answer for record in records])).tolist()
    met = solver.has_met(options, split, records) if isinstance(solver, SavedModel) else [False] * len(records)
    outcomes = [
        Outcome(earned, answered=bool(taken.any()), unreadable=record.id in solver.unreadable, seen=seen)
        for record, earned, taken, seen in zip(records, credits, picks, met, strict=True)
    ]
    subject = solver.describe(benchmark, split)
    return Result(
        **dict(Score.of(outcomes)),
        model=subject,
        benchmark=options.model_dump(mode="json", exclude={"path", "mix", "weight"}, context=SHARED),
        generated=options.generated,
        split=split,
        total=max(benchmark.official_size(split) or 0, len(everything)),
        chance=chance_of(records),
        held_out=not (any(met) or subject.saw_held_out_rules),
        fingerprint=digest([record.digest for record in records]),
        slices=by_slice(records, outcomes),
        official=by_key([options.official_keys(record.slices) for record in records], outcomes),
        versions={library: version(library) for library in LIBRARIES},
        hardware=solver.hardware,
        predictions={
            record.id: (record.answer, np.flatnonzero(taken).tolist())
            for record, taken in zip(records, picks, strict=True)
        },
    )


def _open(solver: Solver, benchmark: Benchmark, split: str) -> tuple[str, Split, list[Record]]:
    if reason := solver.objection(benchmark.options):
        raise ZooError(f"{reason}. Choose another benchmark.")
    split = benchmark.find_split(split)
    opened = benchmark.split(split, solver.format(benchmark.options))
    if opened.length is None:
        raise ZooError(f"the {split} split of '{benchmark.options.name}' is endless. Score another split.")
    records = opened.records()
    solver.begin(benchmark, split, records)
    return split, opened, records


def _to_score(records: list[Record], solver: Solver, limit: int | None, where: str) -> dict[int, Record]:
    """By index, the puzzles that have an answer and were not set aside for choosing the model's weights."""
    chosen_on = set(solver.folder.card.chosen_on if isinstance(solver, SavedModel) else ())
    usable = [index for index, record in enumerate(records) if record.answer >= 0 and record.digest not in chosen_on]
    if not usable:
        raise ZooError(
            f"{where} has no puzzle with an answer that the model was not chosen on. "
            "`analogyzoo predict` answers puzzles without scoring them."
        )
    sample = sample_across_slices([records[index] for index in usable], limit)
    return {usable[place]: records[usable[place]] for place in sample}
