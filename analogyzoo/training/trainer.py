"""The training loop."""

import errno
import math
from collections.abc import Callable
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path
from statistics import fmean
from time import monotonic

import torch
from accelerate import Accelerator
from torch import Tensor

from analogyzoo.base import hardware
from analogyzoo.base.errors import Interrupted, Stopped, ZooError
from analogyzoo.base.progress import console, meter
from analogyzoo.base.storage import digest
from analogyzoo.models.folder import WEIGHTS, read_seen, write_seen
from analogyzoo.nn.weights import distinct_state, load_state, read_tensors
from analogyzoo.recipe import Recipe, load_recipe
from analogyzoo.recipe.identity import training_code
from analogyzoo.recipe.loading import Overrides
from analogyzoo.recipe.registry import Registry
from analogyzoo.training.checkpoint import Counters, restore_checkpoint, save_checkpoint
from analogyzoo.training.initial import initialise
from analogyzoo.training.interrupts import deferred_interrupts
from analogyzoo.training.run import Run
from analogyzoo.training.stepper import Stepper, accelerator_for, explaining_out_of_memory
from analogyzoo.training.trackers import check_trackers, tracking
from analogyzoo.training.validation import Validated, Validation

LOG_EVERY = 10
MOST_OVERFLOWS = 20
"""In float16, this many non-finite losses in a row count as divergence."""


def train(
    recipe: str | PathLike[str] | Recipe,
    out: str | PathLike[str],
    overrides: Overrides = (),
    resume: bool = False,
    registry: Registry | None = None,
) -> Path:
    """Train `recipe` into the folder `out`, and return that folder."""
    recipe = load_recipe(recipe, overrides, registry).settled()
    run = Run(Path(out).expanduser(), registry)
    accelerator = accelerator_for(recipe)
    check_trackers(recipe)
    with ExitStack() as stack, explaining_out_of_memory(recipe.train):
        run.admit(recipe, resume)
        if accelerator.is_main_process:
            stack.enter_context(run.locked())
        trainer = Trainer(run.admit(recipe, resume), run, accelerator)  # another command may have finished meanwhile
        try:
            trainer.fit()
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise Stopped(f"the disk of {run.path} is full. Its last checkpoint is intact, so make room.") from None
    return run.path


class Trainer(Stepper):
    def __init__(self, recipe: Recipe, run: Run, accelerator: Accelerator) -> None:
        super().__init__(recipe, accelerator)
        self.run = run
        if run.has_checkpoint:
            self.counters = restore_checkpoint(run.path, self.learner, self.optimizer)
            self.seen = read_seen(run.path) or set()
        else:
            card, self.seen = initialise(self.learner.model, recipe, run.registry)
            self.counters = Counters(card=card, data=self.stream.fingerprint)
        self.card = self.counters.card
        if self.counters.data != self.stream.fingerprint:
            raise ZooError(f"the training puzzles have changed since {run.path} was begun. Give a new folder.")
        if self.card.steps_trained > self.plan.steps:
            raise ZooError(f"train.steps: {run.path} has already trained for {self.card.steps_trained} steps.")
        if self.counters.scaler:
            self.scaler.load_state_dict(self.counters.scaler)
        self.validation = Validation(self) if self.options.validate_every else None
        self._overflows = 0

    def fit(self) -> None:
        self._begin()
        card = self.card
        is_main = self.accelerator.is_main_process
        per_step = self.options.batch_size * self.options.accumulation
        losses = []
        note = ""
        with (
            meter("Training", self.plan.steps, card.steps_trained, per_step, shown=is_main) as progress,
            tracking(self.recipe, self.run.path, self.accelerator) as track,
            deferred_interrupts() as asked_to_stop,
            closing(self.passes(card.steps_trained)) as passes,
        ):
            while not card.finished:
                losses.append(self.update(card.steps_trained, passes))
                card.steps_trained += 1
                step = card.steps_trained
                interrupted = self._all_stop(asked_to_stop.is_set(), step)
                validate = step == self.plan.steps or step % self.plan.validate_every == 0
                save = validate or interrupted or step % self.plan.checkpoint_every == 0
                if save or step % LOG_EVERY == 0:
                    note = self._review(torch.stack(losses), validate, save, track)
                    losses.clear()
                progress.advance(note=note)
                if interrupted:
                    break
            if is_main and card.finished:
                self.run.finish(self.recipe, card)
            self.accelerator.wait_for_everyone()
        if asked_to_stop.is_set() or not card.finished:
            raise Interrupted(f"Stopped and saved at step {card.steps_trained}.")

    def _begin(self) -> None:
        """Bring the card and the folder up to date before the first step."""
        card = self.card
        processes = self.accelerator.num_processes
        device = hardware.describe_device(self.device)
        card.hardware = f"{processes} x {device}" if processes > 1 else device
        code = training_code(self.recipe)
        card.code = code if card.steps_trained == 0 or card.code == code else digest(card.code, code)
        for feed in self.stream.feeds:
            if feed.size:
                self.seen.update(record.content for record in feed.split.records())
        revalidated = False
        if self.validation:
            self.seen.update(record.content for record in self.validation.records)
            card.chosen_on = sorted({*card.chosen_on, *self.validation.set_aside})
            revalidated = self._follow_validation_data(self.validation)
        elif card.steps_trained < self.plan.steps:
            card.validation_accuracy = self.counters.best_lead = None  # the latest weights are the model again
        card.finished = self._is_done()

        self.accelerator.wait_for_everyone()
        if self.accelerator.is_main_process:
            self.run.begin(self.recipe, card.steps_trained)
            write_seen(self.run.path, self.seen)
            if revalidated:
                save_checkpoint(self.run.path, self.learner, self.optimizer, self.counters, chosen=False)
            self._announce()
        self._began = monotonic() - card.training_seconds

    def _announce(self) -> None:
        precision = str(self.dtype).removeprefix("torch.")
        console.print(f"Training for {self.plan.steps:,} steps in {precision} on {self.card.hardware}.")
        declared = self.recipe.declared_labels
        skipped = {name for loss in self.recipe.loss for name in loss.labels_used(declared)} - declared.keys()
        if skipped:
            console.print(f"These puzzles lack labels that the loss names, so it skips: {', '.join(sorted(skipped))}.")

    def _follow_validation_data(self, validation: Validation) -> bool:
        """If it has changed, the chosen weights are validated afresh, so that later ones meet the same test."""
        counters = self.counters
        before = counters.validation_data
        counters.validation_data = validation.fingerprint
        if before == validation.fingerprint or self.card.validation_accuracy is None:
            return False
        model = self.learner.model
        latest = {name: tensor.detach().clone() for name, tensor in distinct_state(model).items()}
        load_state(model, read_tensors(self.run.path / WEIGHTS)[0])
        outcome = validation()
        load_state(model, latest)
        counters.best_lead = outcome.lead
        # A checkpoint with no fingerprint keeps its patience if the accuracy shows the puzzles to be the same.
        if before or not math.isclose(outcome.accuracy, self.card.validation_accuracy, abs_tol=1e-6):
            counters.best_loss = outcome.loss
            counters.stale = 0
        self.card.validation_accuracy = outcome.accuracy
        return True

    def _all_stop(self, asked: bool, step: int) -> bool:
        """Several processes must agree. That makes each wait for its GPU, so there they confer only now and then."""
        if self.accelerator.num_processes == 1:
            return asked
        if asked:
            self.accelerator.set_trigger()
        return (self.device.type == "cpu" or step % LOG_EVERY == 0) and self.accelerator.check_trigger()

    def _review(self, losses: Tensor, validate: bool, save: bool, track: Callable[[dict[str, float]], None]) -> str:
        """Log, validate and save. Returns a note for the progress line."""
        card = self.card
        metrics = {
            "step": card.steps_trained,
            "loss": self._mean_loss(losses),
            "lr": self.optimizer.param_groups[0]["lr"],
        }
        if save and not all(parameter.isfinite().all() for parameter in self.learner.parameters()):
            raise self._divergence()
        chosen = card.validation_accuracy is None  # until a validation, the latest weights are the model
        if validate and self.validation:
            outcome = self.validation()
            metrics |= {"validation_loss": outcome.loss, "validation_accuracy": outcome.accuracy}
            chosen = self._record(outcome)
        if chosen and save:
            card.step = card.steps_trained
        card.finished = self._is_done()
        card.training_seconds = metrics["seconds"] = round(monotonic() - self._began, 2)
        if self.accelerator.is_main_process:
            finite = {name: value for name, value in metrics.items() if math.isfinite(value)}
            self.run.log(finite)
            track(finite)
            if save:
                self.counters.scaler = self.scaler.state_dict()
                save_checkpoint(self.run.path, self.learner, self.optimizer, self.counters, chosen)
        best = "" if card.validation_accuracy is None else f", best validation {card.validation_accuracy:.1%}"
        return f"(loss {metrics['loss']:.3f}{best})"

    def _mean_loss(self, losses: Tensor) -> float:
        """Over the steps since the last review, less those that the float16 scaler has skipped."""
        values = self.accelerator.reduce(losses, "mean").tolist()
        for value in values:
            self._overflows = 0 if math.isfinite(value) else self._overflows + 1
            if self._overflows >= (MOST_OVERFLOWS if self.scaler.is_enabled() else 1):
                raise self._divergence()
        finite = list(filter(math.isfinite, values))
        return fmean(finite) if finite else math.nan

    def _record(self, outcome: Validated) -> bool:
        """Note a validation, and say whether its weights are the best so far."""
        counters = self.counters
        counters.stale += 1
        if counters.best_loss is None or outcome.loss < counters.best_loss:
            counters.best_loss = outcome.loss
            counters.stale = 0
        if counters.best_lead is not None and outcome.lead < counters.best_lead:
            return False
        counters.best_lead = outcome.lead
        self.card.validation_accuracy = outcome.accuracy
        return True

    def _divergence(self) -> ZooError:
        return ZooError(
            f"training diverged by step {self.card.steps_trained}; nothing after the last checkpoint was saved. "
            "Lower train.optimizer.lr or set train.optimizer.clip_norm."
        )

    def _is_done(self) -> bool:
        out_of_patience = self.counters.stale >= (self.options.patience or math.inf)
        return self.card.steps_trained == self.plan.steps or out_of_patience
