"""Looks for what would inflate a score: lopsided answers, twin choices, shared puzzles and leaking choices."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel
from scipy.stats import chisquare

from analogyzoo.base.progress import meter
from analogyzoo.base.statistics import wilson_interval
from analogyzoo.base.task import PanelFormat
from analogyzoo.data import Array, digest
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.split import Record, Split, in_batches, sample_across_slices
from analogyzoo.datatools.probe import clues, learn_and_score
from analogyzoo.evaluation.results import Outcome, Score
from analogyzoo.recipe import load_benchmark
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.registry import Registry

PROBE_PUZZLES = 4000
FEWEST = 40
ENDLESS = 4200
"""How many puzzles of an endless split are looked at."""
MARGIN = 0.05
SURE = 3.3
"""The choices leak if the probe's score, less `SURE` standard deviations, is `MARGIN` above chance."""
UNEVEN = 0.001
"""The p-value below which the answers' places count as unbalanced."""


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
    hints: bool | None
    """The probe is surely above chance, by however little."""


class SplitAudit(NamedTuple):
    report: SplitReport
    contexts: set[str]
    puzzles: set[str]
    clues: Array
    answers: Array
    """Those of the sample that `clues` describes: puzzles with the split's commonest number of choices."""


def audit(
    benchmark: str | BenchmarkOptions, against: Sequence[str | BenchmarkOptions] = (), registry: Registry | None = None
) -> Audit:
    """Puzzles are compared by their pixels, at the usual panel size of `benchmark`."""
    options, *others = (load_benchmark(each, registry=registry) for each in (benchmark, *against))
    own = _audit_splits(options.build(), options.format)
    pairs = list(combinations(own.items(), 2))
    for other in others:
        theirs = _audit_splits(other.build(), options.format).items()
        pairs += product(own.items(), ((f"{other.title} {split}", audited) for split, audited in theirs))
    credits, method, choices = _probe(own)
    chance = 1 / (choices or options.task.choices)
    score = Score.of(list(map(Outcome, credits))) if credits else None
    return Audit(
        benchmark=options.title,
        splits={split: audited.report for split, audited in own.items()},
        overlaps=[
            Overlap(between=(a, b), contexts=len(x.contexts & y.contexts), puzzles=len(x.puzzles & y.puzzles))
            for (a, x), (b, y) in pairs
        ],
        chance=chance,
        context_blind=score,
        probe_method=method,
        leaks=_surely_above(score, chance + MARGIN),
        hints=_surely_above(score, chance),
    )


def _surely_above(score: Score | None, accuracy: float) -> bool | None:
    return wilson_interval(score.accuracy, score.count, SURE)[0] > accuracy if score else None


def _audit_splits(benchmark: Benchmark, format: PanelFormat) -> dict[str, SplitAudit]:
    return {split: _audit_split(benchmark, split, format) for split in benchmark.splits()}


def _audit_split(benchmark: Benchmark, name: str, format: PanelFormat) -> SplitAudit:
    split = benchmark.split(name, format)
    if split.length is None:
        split = benchmark.split(name, format, ENDLESS)
    records = split.records()
    context = split.task.grid.context
    [(usual_choices, _)] = Counter(record.choices for record in records).most_common(1)
    probed = {
        index
        for index in sample_across_slices(records, PROBE_PUZZLES)
        if records[index].answer >= 0 and records[index].choices == usual_choices
    }
    contexts = set()
    puzzles = set()
    duplicate_choices = []
    duplicate_answers = []
    found = {}
    with meter(f"Auditing {benchmark.options.title} {name}", len(records)) as progress:
        for index, panels in _each_puzzle(split, len(records)):
            record = records[index]
            question = digest(panels[:context].tobytes())
            choices = [digest(choice.tobytes()) for choice in panels[context:]]
            contexts.add(question)
            puzzles.add(digest(question, sorted(choices)))
            if len(set(choices)) < len(choices):
                duplicate_choices.append(record.id)
            if record.answer >= 0 and choices.count(choices[record.answer]) > 1:
                duplicate_answers.append(record.id)
            if index in probed:
                found[index] = clues(panels[None, context:])[0]
            progress.advance()
    answered = [record for record in records if record.answer >= 0]
    tally = np.bincount([record.answer for record in answered], minlength=split.task.choices)
    report = SplitReport(
        count=len(records),
        official_size=benchmark.official_size(name),
        unanswered=len(records) - len(answered),
        answers=tally.tolist(),
        balanced=_is_balanced(tally, answered),
        duplicate_choices=duplicate_choices,
        duplicate_answers=duplicate_answers,
        repeated=len(records) - len(contexts),
    )
    answers = np.array([records[index].answer for index in found])
    return SplitAudit(report, contexts, puzzles, np.array(list(found.values())), answers)


def _each_puzzle(split: Split, count: int) -> Iterator[tuple[int, Array]]:
    for alike in split.by_task(range(count)).values():
        for indices in in_batches(alike, 64):
            yield from zip(indices, split.batch(indices).panels, strict=True)


def _is_balanced(tally: Array, answered: list[Record]) -> bool:
    """Whether every place is the answer about as often as chance would have it."""
    if not answered:
        return True
    counts = np.array([record.choices for record in answered])[:, None]
    expected = ((np.arange(counts.max()) < counts) / counts).sum(axis=0)
    return bool(chisquare(tally[: counts.max()], expected).pvalue > UNEVEN)


def _probe(audits: dict[str, SplitAudit]) -> tuple[list[float], str, int | None]:
    """The probe's credit for each puzzle, its method, and the number of choices in those puzzles."""
    usable = {split: audited for split, audited in audits.items() if len(audited.answers) >= FEWEST}
    if not usable:
        return [], f"it needs {FEWEST} puzzles with answers in one split", None
    name, scored = list(usable.items())[-1]
    choices = scored.clues.shape[1]
    train = usable.get("train")
    if train and name != "train" and train.clues.shape[1] == choices:
        credits = learn_and_score(train.clues, train.answers, scored.clues, scored.answers)
        return credits.tolist(), f"learnt on the train split, scored on the {name} split", choices
    half = np.arange(len(scored.answers)) < len(scored.answers) // 2
    half = np.random.default_rng(0).permutation(half)
    folds = [
        learn_and_score(scored.clues[seen], scored.answers[seen], scored.clues[~seen], scored.answers[~seen])
        for seen in (half, ~half)
    ]
    method = f"each half of the {name} split scored by a probe that learnt on the other"
    return np.concatenate(folds).tolist(), method, choices
