"""The training loop."""

import math
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from time import monotonic

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from torch import Tensor
from torch.utils.data import DataLoader

from analogyzoo import hardware
from analogyzoo.data import Batch
from analogyzoo.errors import ZooError
from analogyzoo.folder import CARD, Card, ModelFolder, Provenance
from analogyzoo.progress import console, meter
from analogyzoo.recipe import Recipe, load_recipe
from analogyzoo.recipe.loading import Overrides
from analogyzoo.registry import Registry
from analogyzoo.training.learner import Learner
from analogyzoo.training.optimizer import build_optimizer, rate_factor
from analogyzoo.training.run import Run, State
from analogyzoo.training.stream import Stream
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
    accelerator = _accelerator(recipe)
    hardware.reuse_freed_memory()
    with ExitStack() as stack:
        if accelerator.is_main_process:
            stack.enter_context(run.locked())
        run.check(recipe, resume, registry)
        trainer = Trainer(recipe, run, accelerator, registry)
        try:
            trainer.fit()
        except torch.OutOfMemoryError:
            raise ZooError("out of memory. Halve train.batch_size and double train.accumulation.") from None
    return run.path


class Trainer:
    def __init__(self, recipe: Recipe, run: Run, accelerator: Accelerator, registry: Registry | None) -> None:
        self.recipe, self.options, self.run, self.accelerator = recipe, recipe.train, run, accelerator
        device = accelerator.device
        torch.manual_seed(self.options.seed)
        self.learner = Learner(recipe).to(device)
        self.optimizer = build_optimizer(self.learner, self.options)
        # Accelerate allows one precision per process, and one leaderboard trains many recipes.
        self.dtype = hardware.training_dtype(self.options.precision, device)
        self.scaler = torch.GradScaler(device.type, enabled=self.dtype == torch.float16)

        restored = run.restore(self.learner, self.optimizer)
        card = restored.card if restored else self._initialise(registry)

        format = self.learner.model.encoder.format
        benchmarks = [source.build() for source in recipe.sources]
        splits = [benchmark.split("train", format) for benchmark in benchmarks]
        self.stream = Stream(splits, recipe, accelerator.process_index, accelerator.num_processes)
        self.validation = Validation(benchmarks[0], recipe, format) if self.options.validate_every else None

        self.state = restored or State(card=card, data=self.stream.fingerprint)
        if self.state.data != self.stream.fingerprint:
            raise ZooError(f"the training puzzles have changed since {run.path} was begun. Give a new folder.")
        if card.steps_trained > self.options.steps:
            raise ZooError(f"train.steps: {run.path} has already trained for {card.steps_trained} steps.")
        if self.state.scaler:
            self.scaler.load_state_dict(self.state.scaler)
        if self.validation:
            card.chosen_on = sorted({*card.chosen_on, *self.validation.chosen_on})
        card.hardware = f"{accelerator.num_processes} x {hardware.describe(device)}"
        self.wrapped = accelerator.prepare_model(self.learner.train())

    def fit(self) -> None:
        options, card, accelerator = self.options, self.state.card, self.accelerator
        accelerator.wait_for_everyone()
        if accelerator.is_main_process:
            self.run.begin(self.recipe, card.steps_trained)
        card.finished = self._is_done()
        batches, losses, note = self._batches(), [], ""
        self._began = monotonic() - card.training_seconds
        per_step = options.batch_size * options.accumulation
        with (
            meter("Training", options.steps, card.steps_trained, per_step, accelerator.is_main_process) as progress,
            _deferred_interrupts(accelerator),
        ):
            while not card.finished:
                losses.append(self._update(card.steps_trained, batches))
                card.steps_trained = step = card.steps_trained + 1
                interrupted = accelerator.check_trigger()
                validate = step == options.steps or step % (options.validate_every or options.steps) == 0
                save = validate or interrupted or step % options.checkpoint_every == 0
                if save or step % LOG_EVERY == 0:
                    note = self._review(torch.stack(losses).mean(), validate, save)
                    losses.clear()
                progress.advance(note=note)
                if interrupted and not card.finished:
                    console.print(f"Stopped and saved at step {step}. Continue with --resume.")
                    raise KeyboardInterrupt
        if accelerator.is_main_process:
            card.write(self.run.path / CARD)
        accelerator.wait_for_everyone()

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

    def _batches(self) -> Iterator[Batch[Tensor]]:
        options, device = self.options, self.accelerator.device
        on_gpu = device.type == "cuda"
        spare_cores = min(8, (os.cpu_count() or 1) // torch.cuda.device_count() - 1) if on_gpu else 0
        loader = DataLoader(
            self.stream,
            batch_size=None,
            sampler=range(self.state.card.steps_trained * options.accumulation, options.steps * options.accumulation),
            num_workers=max(0, spare_cores) if options.workers is None else options.workers,
            pin_memory=on_gpu,
            generator=torch.Generator(),  # or starting it would shift dropout's random numbers
        )
        return (send_to_device(batch, device, non_blocking=True) for batch in loader)

    def _update(self, step: int, batches: Iterator[Batch[Tensor]]) -> Tensor:
        """One optimiser step. Returns its loss without waiting for the device."""
        options, accelerator = self.options, self.accelerator
        seed = np.random.SeedSequence([options.seed, step, accelerator.process_index])
        torch.manual_seed(int(seed.generate_state(1)[0]))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak_lr"] * rate_factor(step, options)
        total = torch.zeros((), device=accelerator.device)
        for passes_left in reversed(range(options.accumulation)):
            batch = next(batches)
            with accelerator.no_sync(self.wrapped) if passes_left else nullcontext():
                with torch.autocast(accelerator.device.type, self.dtype, enabled=self.dtype != torch.float32):
                    loss = self.wrapped(batch)[0] / options.accumulation
                accelerator.backward(self.scaler.scale(loss))
            total += loss.detach()
        if options.optimizer.clip_norm:
            self.scaler.unscale_(self.optimizer)
            torch.nn.utils.clip_grad_norm_(self.learner.parameters(), options.optimizer.clip_norm)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.optimizer.zero_grad()
        return total

    def _review(self, recent_loss: Tensor, validate: bool, save: bool) -> str:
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
            if save:
                state.scaler = self.scaler.state_dict()
                self.run.save(self.learner, self.optimizer, state, chosen)
        best = "" if card.validation_accuracy is None else f", best validation {card.validation_accuracy:.1%}"
        return f"(loss {loss:.3f}{best})"

    def _is_done(self) -> bool:
        out_of_patience = self.state.stale >= (self.options.patience or math.inf)
        return self.state.card.steps_trained == self.options.steps or out_of_patience


def _accelerator(recipe: Recipe) -> Accelerator:
    accelerator = Accelerator(cpu=not torch.cuda.is_available(), mixed_precision="no")
    processes = accelerator.num_processes
    if (launched := int(os.environ.get("WORLD_SIZE", "1"))) != processes:
        raise ZooError(f"{launched} processes were launched, but Accelerate joined {processes}. Use torchrun.")
    if recipe.train.batch_size % processes:
        raise ZooError(f"train.batch_size: {recipe.train.batch_size} does not divide among {processes} processes.")
    return accelerator


@contextmanager
def _deferred_interrupts(accelerator: Accelerator) -> Iterator[None]:
    """Turn the first Ctrl-C or SIGTERM into a request to save and stop. A second one acts at once."""
    may_listen = threading.current_thread() is threading.main_thread()
    previous = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if may_listen}

    def request_stop(number: int, frame: object) -> None:
        signal.signal(number, previous[signal.Signals(number)])
        accelerator.set_trigger()

    for number in previous:
        signal.signal(number, request_stop)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
