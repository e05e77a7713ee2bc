"""Validation during training. Each puzzle counts once, however many processes share the work."""

from typing import NamedTuple

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast, send_to_device
from torch.utils.data import default_convert

from analogyzoo.base.errors import ZooError
from analogyzoo.base.statistics import best_choices, credit
from analogyzoo.base.task import PanelFormat
from analogyzoo.data import Benchmark
from analogyzoo.data.split import in_batches, sample_across_slices
from analogyzoo.recipe import Recipe
from analogyzoo.training.learner import Learner
from analogyzoo.training.stream import labelled_batch


class Outcome(NamedTuple):
    loss: float
    accuracy: float


class Validation:
    def __init__(self, benchmark: Benchmark, recipe: Recipe, format: PanelFormat) -> None:
        if "validation" not in benchmark.splits():
            raise ZooError(
                f"'{recipe.benchmark.name}' has no validation split here to choose weights on. "
                "Add one, or keep the last weights with train.validate_every=null."
            )
        self.recipe, self.split = recipe, benchmark.open("validation", format)
        records, limit = self.split.records(), recipe.train.validation_limit
        # Where the validation split is also the one that is scored, a tenth chooses and the rest is scored.
        also_scored = recipe.benchmark.scored_split == "validation"
        self.indices = sample_across_slices(records, limit or (max(1, len(records) // 10) if also_scored else None))
        self.chosen_on = [records[index].digest for index in self.indices] if also_scored else []
        if any(records[index].answer < 0 for index in self.indices):
            raise ZooError(f"'{recipe.benchmark.name}' has validation puzzles with no answer.")

    @torch.no_grad()
    def __call__(self, learner: Learner, accelerator: Accelerator) -> Outcome:
        learner.eval()
        broadcast(list(learner.buffers()))  # batch statistics differ between processes
        totals = torch.zeros(2, device=accelerator.device)
        mine = self.indices[accelerator.process_index :: accelerator.num_processes]
        for indices in in_batches(mine, max(1, self.recipe.train.batch_size // accelerator.num_processes)):
            batch = labelled_batch(self.split, self.recipe.benchmark, indices, self.recipe)
            loss, scores = learner(send_to_device(default_convert(batch), accelerator.device))
            totals[0] += loss * len(indices)
            totals[1] += float(credit(best_choices(scores.cpu().numpy()), batch.answers).sum())
        learner.train()
        return Outcome(*(total / len(self.indices) for total in accelerator.reduce(totals, "sum").tolist()))
