"""One optimiser step, with its batches, precision and accumulation. Training and `speed` both run on it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from torch import Tensor, nn
from torch.utils.data import DataLoader

from analogyzoo.base import hardware
from analogyzoo.base.errors import ZooError
from analogyzoo.data import Batch
from analogyzoo.recipe import Recipe
from analogyzoo.training.learner import Learner
from analogyzoo.training.optimizer import build_optimizer, rate_factor
from analogyzoo.training.stream import Stream


class Stepper:
    def __init__(self, recipe: Recipe, accelerator: Accelerator, sample: int | None = None) -> None:
        """With `sample`, only so many puzzles of each benchmark are read."""
        self.sample = sample
        self.recipe, self.options, self.accelerator = recipe, recipe.train, accelerator
        hardware.tune_for_training()
        torch.manual_seed(self.options.seed)
        self.learner = Learner(recipe).to(accelerator.device)
        self.optimizer = build_optimizer(self.learner, self.options)
        # Accelerate allows one precision per process, and one leaderboard trains many recipes.
        self.dtype = hardware.training_dtype(self.options.precision, accelerator.device)
        self.scaler = torch.GradScaler(accelerator.device.type, enabled=self.dtype == torch.float16)
        self.benchmarks = [source.build() for source in recipe.sources]

    @cached_property
    def stream(self) -> Stream:
        format = self.learner.model.encoder.format
        splits = [
            each.peek(each.find_split("train"), format, self.sample) if self.sample else each.split("train", format)
            for each in self.benchmarks
        ]
        return Stream(splits, self.recipe, self.accelerator.process_index, self.accelerator.num_processes)

    @cached_property
    def wrapped(self) -> nn.Module:
        if self.options.compile:
            self.learner.model.compile()  # in place, so the weights keep their names
        return self.accelerator.prepare_model(self.learner.train())

    def batches(self, first_step: int) -> Iterator[Batch[Tensor]]:
        options, device = self.options, self.accelerator.device
        on_gpu = device.type == "cuda"
        spare_cores = min(16, (os.cpu_count() or 1) // torch.cuda.device_count() - 1) if on_gpu else 0
        loader = DataLoader(
            self.stream,
            batch_size=None,
            sampler=range(first_step * options.accumulation, options.steps * options.accumulation),
            num_workers=max(0, spare_cores) if options.workers is None else options.workers,
            pin_memory=on_gpu,
            generator=torch.Generator(),  # or starting it would shift dropout's random numbers
        )
        return (send_to_device(batch, device, non_blocking=True) for batch in loader)

    def update(self, step: int, batches: Iterator[Batch[Tensor]]) -> Tensor:
        """Returns the loss without waiting for the device."""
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


def accelerator_for(recipe: Recipe) -> Accelerator:
    accelerator = Accelerator(cpu=not torch.cuda.is_available(), mixed_precision="no")
    processes = accelerator.num_processes
    if (launched := int(os.environ.get("WORLD_SIZE", "1"))) != processes:
        raise ZooError(f"{launched} processes were launched, but Accelerate joined {processes}. Use torchrun.")
    if recipe.train.batch_size % processes:
        raise ZooError(f"train.batch_size: {recipe.train.batch_size} does not divide among {processes} processes.")
    return accelerator


@contextmanager
def naming_the_memory_remedy() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "can't allocate memory" in str(error):
            raise ZooError("out of memory. Halve train.batch_size and double train.accumulation.") from None
        raise
