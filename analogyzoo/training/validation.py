"""Validation during training, on each benchmark of the mix. A puzzle counts once, however many processes share."""

from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from accelerate.utils import broadcast

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError
from analogyzoo.base.statistics import credit, lead_over_chance
from analogyzoo.base.storage import digest
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.split import Record, Split, chance_of, sample_across_slices
from analogyzoo.evaluation.loop import collect_picks
from analogyzoo.evaluation.solver import Puzzles, Solver
from analogyzoo.training.stepper import Stepper
from analogyzoo.training.stream import with_all_labels


class Validated(NamedTuple):
    """On one benchmark, or the mean over several."""

    loss: float
    accuracy: float
    lead: float
    """Over chance. The weights with the highest are kept."""


class ValidationSet(NamedTuple):
    benchmark: Benchmark
    split: Split
    records: dict[int, Record]
    """By index."""

    @property
    def also_scored(self) -> bool:
        return self.benchmark.options.scored_split == "validation"


class Validation:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper = stepper
        self.sets = [self._open(each) for each in stepper.benchmarks if "validation" in each.splits()]
        if not self.sets:
            raise ZooError(
                f"'{stepper.recipe.benchmark.name}' has no validation split here to choose weights on. "
                "Add one, or keep the last weights with train.validate_every=null."
            )

    @property
    def records(self) -> list[Record]:
        return [record for each in self.sets for record in each.records.values()]

    @property
    def fingerprint(self) -> str:
        return digest([record.digest for record in self.records])

    @property
    def set_aside(self) -> list[str]:
        """The digests of those puzzles that must be left out when their split is scored."""
        return [record.digest for each in self.sets if each.also_scored for record in each.records.values()]

    @torch.no_grad()
    def __call__(self) -> Validated:
        learner = self.stepper.learner.eval()
        broadcast(list(learner.buffers()))  # batch statistics differ between processes
        outcomes = list(map(self._validate, self.sets))
        learner.train()
        return Validated(*map(fmean, zip(*outcomes, strict=True)))

    def _open(self, benchmark: Benchmark) -> ValidationSet:
        split = benchmark.split("validation", self.stepper.format_for(benchmark))
        records = split.records()
        limit = self.stepper.options.validation_limit
        if not limit and benchmark.options.scored_split == "validation":  # a tenth chooses, and the rest is scored
            limit = max(1, len(records) // 10)
        chosen = {index: records[index] for index in sample_across_slices(records, limit)}
        if any(record.answer < 0 for record in chosen.values()):
            raise ZooError(f"'{benchmark.options.name}' has validation puzzles with no answer.")
        return ValidationSet(benchmark, split, chosen)

    def _validate(self, puzzles: ValidationSet) -> Validated:
        accelerator = self.stepper.accelerator
        share = dict(list(puzzles.records.items())[accelerator.process_index :: accelerator.num_processes])
        solver = _LearnerInTraining(self.stepper, puzzles.benchmark)
        picks = collect_picks(solver, puzzles.split, share)
        earned = credit(picks, np.array([record.answer for record in share.values()], int)).sum()
        totals = torch.tensor([solver.total_loss, earned], dtype=torch.float32, device=accelerator.device)
        loss, accuracy = (total / len(puzzles.records) for total in accelerator.reduce(totals, "sum").tolist())
        return Validated(loss, accuracy, lead_over_chance(accuracy, chance_of(puzzles.records.values())))


class _LearnerInTraining(Solver):
    """Adds up its loss while it answers."""

    name = "the model in training"

    def __init__(self, stepper: Stepper, benchmark: Benchmark) -> None:
        self.stepper = stepper
        self.labels = [name for name in stepper.recipe.labels if name in benchmark.options.labels]
        self.batch_size = max(1, stepper.options.batch_size // stepper.accelerator.num_processes)
        self.workers = stepper.workers
        self.total_loss = 0.0

    def answer(self, puzzles: Puzzles) -> Array:
        assert puzzles.batch
        batch = with_all_labels(puzzles.batch, self.stepper.recipe.labels)
        loss, scores = self.stepper.learner.judge(
            batch.map(lambda array: torch.from_numpy(array).to(self.stepper.device))
        )
        self.total_loss += loss.item() * len(scores)
        return scores.cpu().numpy()
