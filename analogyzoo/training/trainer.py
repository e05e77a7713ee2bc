"""The training loop."""

import errno
import math
from collections.abc import Callable
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from time import monotonic

import torch
from accelerate import Accelerator
from torch import Tensor

from analogyzoo.base import hardware
from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import console, meter
from analogyzoo.models.folder import Card, ModelFolder, Provenance
from analogyzoo.recipe import Recipe, load_recipe
from analogyzoo.recipe.loading import Overrides
from analogyzoo.recipe.registry import Registry
from analogyzoo.training.interrupts import deferred_interrupts
from analogyzoo.training.run import Run, State
from analogyzoo.training.stepper import Stepper, accelerator_for, naming_the_memory_remedy
from analogyzoo.training.trackers import check_trackers, tracking
from analogyzoo.training.validation import Validation

LOG_EVERY = 10


def train(
    recipe: str | PathLike[str] | Recipe,
    out: str | PathLike[str],
    overrides: Overrides = (),
    resume: bool = False,
    registry: Registry | None = None,
) -> Path:
    """Train `recipe` into the folder `out`, and return that folder."""
    recipe, run = load_recipe(recipe, overrides, registry), Run(Path(out).expanduser())
    accelerator = accelerator_for(recipe)
    check_trackers(recipe)
    with ExitStack() as stack, naming_the_memory_remedy():
        run.check(recipe, resume, registry)
        if accelerator.is_main_process:
            stack.enter_context(run.locked())
            run.check(recipe, resume, registry)  # another command may have finished here meanwhile
        trainer = Trainer(recipe, run, accelerator, registry)
        try:
            trainer.fit()
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise ZooError(
                f"the disk of {run.path} is full. Its last checkpoint is intact: make room, and add --resume."
            ) from None
    return run.path


class Trainer(Stepper):
    def __init__(self, recipe: Recipe, run: Run, accelerator: Accelerator, registry: Registry | None) -> None:
        super().__init__(recipe, accelerator)
        self.run, format = run, self.learner.model.encoder.format
        restored = run.restore(self.learner, self.optimizer)
        card = restored.card if restored else self._initialise(registry)
        self.state = restored or State(card=card, data=self.stream.fingerprint)
        self.validation = Validation(self.benchmarks[0], recipe, format) if self.options.validate_every else None

        if self.state.data != self.stream.fingerprint:
            raise ZooError(f"the training puzzles have changed since {run.path} was begun. Give a new folder.")
        if card.steps_trained > self.options.steps:
            raise ZooError(f"train.steps: {run.path} has already trained for {card.steps_trained} steps.")
        if self.state.scaler:
            self.scaler.load_state_dict(self.state.scaler)
        if self.validation:
            card.chosen_on = sorted({*card.chosen_on, *self.validation.chosen_on})
        processes = f"{accelerator.num_processes} x " * (accelerator.num_processes > 1)
        card.hardware = processes + hardware.describe(accelerator.device)

    def fit(self) -> None:
        options, card, accelerator = self.options, self.state.card, self.accelerator
        accelerator.wait_for_everyone()
        if accelerator.is_main_process:
            self.run.begin(self.recipe, card.steps_trained)
        card.finished = self._is_done()
        batches, losses, note = self.batches(card.steps_trained), [], ""
        self._began = monotonic() - card.training_seconds
        per_step = options.batch_size * options.accumulation
        with (
            meter("Training", options.steps, card.steps_trained, per_step, accelerator.is_main_process) as progress,
            tracking(self.recipe, self.run.path, accelerator) as track,
            deferred_interrupts() as asked_to_stop,
        ):
            while not card.finished:
                losses.append(self.update(card.steps_trained, batches))
                card.steps_trained = step = card.steps_trained + 1
                interrupted = self._all_stop(asked_to_stop.is_set(), step)
                validate = step == options.steps or step % (options.validate_every or options.steps) == 0
                save = validate or interrupted or step % options.checkpoint_every == 0
                if save or step % LOG_EVERY == 0:
                    note = self._review(torch.stack(losses).mean(), validate, save, track)
                    losses.clear()
                progress.advance(note=note)
                if interrupted:
                    break
        if accelerator.is_main_process and card.finished:
            self.run.finish(self.recipe, card)
        accelerator.wait_for_everyone()
        if asked_to_stop.is_set() or not card.finished:
            console.print(f"Stopped and saved at step {card.steps_trained}. Continue with --resume.")
            raise KeyboardInterrupt

    def _all_stop(self, asked: bool, step: int) -> bool:
        """Several processes must agree, which makes each wait for its device, so they confer only now and then."""
        if self.accelerator.num_processes == 1:
            return asked
        if asked:
            self.accelerator.set_trigger()
        return step % LOG_EVERY == 0 and self.accelerator.check_trigger()

    def _initialise(self, registry: Registry | None) -> Card:
        """Give a new run its first weights."""
        parent = ModelFolder.find(self.options.start_from, registry) if self.options.start_from else None
        if parent:
            self.learner.start_from(parent)
        else:
            self.learner.model.encoder.load_pretrained()
        return Card(
            provenance=Provenance.of(self.recipe, parent.card.provenance if parent else None),
            parameters=self.learner.model.count_parameters(),
            chosen_on=parent.card.chosen_on if parent else [],
        )

    def _review(
        self, recent_loss: Tensor, validate: bool, save: bool, track: Callable[[dict[str, float]], None]
    ) -> str:
        """Log, validate and save. Returns a note for the progress line."""
        state, card = self.state, self.state.card
        loss = self.accelerator.reduce(recent_loss, "mean").item()
        if not math.isfinite(loss) or (save and not all(p.isfinite().all() for p in self.learner.parameters())):
            raise ZooError(
                f"training diverged by step {card.steps_trained}; nothing after the last checkpoint was saved. "
                "Lower train.optimizer.lr or set train.optimizer.clip_norm."
            )
        metrics = {"step": card.steps_trained, "loss": loss, "lr": self.optimizer.param_groups[0]["lr"]}
        chosen = card.validation_accuracy is None  # until a validation, the latest weights are the model
        if validate and self.validation:
            outcome = self.validation(self.learner, self.accelerator)
            metrics |= {"validation_loss": outcome.loss, "validation_accuracy": outcome.accuracy}
            if chosen := outcome.accuracy >= (card.validation_accuracy or 0):
                card.validation_accuracy = outcome.accuracy
            state.stale += 1
            if state.best_loss is None or outcome.loss < state.best_loss:
                state.best_loss, state.stale = outcome.loss, 0
        if chosen and save:
            card.step = card.steps_trained
        card.finished = self._is_done()
        card.training_seconds = metrics["seconds"] = round(monotonic() - self._began, 2)
        if self.accelerator.is_main_process:
            self.run.log(metrics)
            track(metrics)
            if save:
                state.scaler = self.scaler.state_dict()
                self.run.save(self.learner, self.optimizer, state, chosen)
        best = "" if card.validation_accuracy is None else f", best validation {card.validation_accuracy:.1%}"
        return f"(loss {loss:.3f}{best})"

    def _is_done(self) -> bool:
        out_of_patience = self.state.stale >= (self.options.patience or math.inf)
        return self.state.card.steps_trained == self.options.steps or out_of_patience
