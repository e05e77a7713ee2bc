"""Looks for what would inflate a score: lopsided answers, twin choices, shared puzzles and leaking choices."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from analogyzoo.base.progress import meter
from analogyzoo.base.statistics import wilson_interval
from analogyzoo.base.task import PanelFormat
from analogyzoo.data import Array, Benchmark, digest
from analogyzoo.data.split import in_batches, sample_across_slices
from analogyzoo.datatools.probe import clues, learn_and_score
from analogyzoo.evaluation.results import Score
from analogyzoo.recipe import load_benchmark
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.registry import Registry

PROBE_PUZZLES, FEWEST, ENDLESS = 4000, 40, 4200
MARGIN, SURE = 0.05, 3.3
"""Choices leak if the probe surely beats chance by this margin. `SURE` is in standard deviations."""


class SplitReport(BaseModel):
    count: int
    official_size: int | None
    unanswered: int
    answers: list[int]
    """How often each choice is the right one."""
    balanced: bool
    duplicate_choices: list[str]
    """The ids of puzzles in which two choices have the same pixels."""
    duplicate_answers: list[str]
    """Those of them in which one of the two is the answer."""
    repeated: int
    """Puzzles with the context of an earlier one in the split."""


class Overlap(BaseModel):
    between: tuple[str, str]
    contexts: int
    puzzles: int
    """Those whose choices are the same too, in any order."""


class Audit(BaseModel):
    benchmark: str
    splits: dict[str, SplitReport]
    overlaps: list[Overlap]
    chance: float
    context_blind: Score | None
    """The trained probe's score, on puzzles that it did not learn from. None if there are too few."""
    probe_method: str
    leaks: bool | None


class Survey(NamedTuple):
    report: SplitReport
    contexts: set[str]
    puzzles: set[str]
    clues: Array
    answers: Array
    """Those of the sample that `clues` describes."""


def audit(
    benchmark: str | BenchmarkOptions, against: Sequence[str | BenchmarkOptions] = (), registry: Registry | None = None
) -> Audit:
    """Puzzles are compared by their pixels, at the usual panel size of `benchmark`."""
    options, *others = (load_benchmark(each, registry=registry) for each in (benchmark, *against))
    own = _survey_all(options.build(), options.format)
    pairs = list(combinations(own.items(), 2))
    for other in others:
        theirs = _survey_all(other.build(), options.format).items()
        pairs += product(own.items(), ((f"{other.title} {split}", survey) for split, survey in theirs))
    credits, method = _probe(own)
    chance, score = 1 / options.task.choices, Score.of(credits) if credits else None
    return Audit(
        benchmark=options.title,
        splits={split: survey.report for split, survey in own.items()},
        overlaps=[
            Overlap(between=(a, b), contexts=len(x.contexts & y.contexts), puzzles=len(x.puzzles & y.puzzles))
            for (a, x), (b, y) in pairs
        ],
        chance=chance,
        context_blind=score,
        probe_method=method,
        leaks=wilson_interval(score.accuracy, score.count, SURE)[0] > chance + MARGIN if score else None,
    )


def _survey_all(benchmark: Benchmark, format: PanelFormat) -> dict[str, Survey]:
    return {split: _survey(benchmark, split, format) for split in benchmark.splits()}


def _survey(benchmark: Benchmark, name: str, format: PanelFormat) -> Survey:
    split, task = benchmark.open(name, format), benchmark.options.task
    split = split if split.length else benchmark.peek(name, format, ENDLESS)
    records, context = split.records(), task.grid.context
    sample = {index for index in sample_across_slices(records, PROBE_PUZZLES) if records[index].answer >= 0}
    contexts, puzzles, twins, twin_answers, found = set(), set(), [], [], []
    with meter(f"Auditing {benchmark.options.title} {name}", len(records)) as progress:
        for indices in in_batches(range(len(records)), 64):
            for index, panels in zip(indices, split.batch(indices).panels, strict=True):
                id, answer, *_ = records[index]
                question, choices = digest(panels[:context].tobytes()), [digest(c.tobytes()) for c in panels[context:]]
                contexts.add(question)
                puzzles.add(digest(question, sorted(choices)))
                twins += [id] * (len(set(choices)) < len(choices))
                twin_answers += [id] * (answer >= 0 and choices.count(choices[answer]) > 1)
                found += [clues(panels[None, context:])[0]] if index in sample else []
            progress.advance(len(indices))
    answers = np.array([record.answer for record in records])
    tally = np.bincount(answers[answers >= 0], minlength=task.choices)
    ranges = [wilson_interval(count / tally.sum(), tally.sum(), SURE) for count in tally if tally.any()]
    report = SplitReport(
        count=len(records),
        official_size=benchmark.official_size(name),
        unanswered=int((answers < 0).sum()),
        answers=tally.tolist(),
        balanced=all(low <= 1 / task.choices <= high for low, high in ranges),
        duplicate_choices=twins,
        duplicate_answers=twin_answers,
        repeated=len(records) - len(contexts),
    )
    return Survey(report, contexts, puzzles, np.array(found), answers[sorted(sample)])


def _probe(surveys: dict[str, Survey]) -> tuple[list[float], str]:
    usable = {split: survey for split, survey in surveys.items() if len(survey.answers) >= FEWEST}
    if not usable:
        return [], f"it needs {FEWEST} puzzles with answers in one split"
    name, scored = list(usable.items())[-1]
    if "train" in usable and name != "train":
        credits = learn_and_score(usable["train"].clues, usable["train"].answers, scored.clues, scored.answers)
        return credits.tolist(), f"learnt on the train split, scored on the {name} split"
    half = np.arange(len(scored.answers)) < len(scored.answers) // 2
    half = np.random.default_rng(0).permutation(half)
    folds = [
        learn_and_score(scored.clues[seen], scored.answers[seen], scored.clues[~seen], scored.answers[~seen])
        for seen in (half, ~half)
    ]
    return np.concatenate(folds).tolist(), f"each half of the {name} split scored by a probe that learnt on the other"
