"""One optimiser step, with its batches, precision and accumulation. Training and `speed` both run on it."""

import os
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import cached_property

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, nn

from analogyzoo.base import hardware
from analogyzoo.base.errors import Stopped, ZooError
from analogyzoo.base.task import PanelFormat
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.split import Batch
from analogyzoo.data.workers import prefetched
from analogyzoo.nn.workarounds import unfused_attention
from analogyzoo.recipe import Recipe, Train
from analogyzoo.training.learner import Learner
from analogyzoo.training.optimizer import build_optimizer
from analogyzoo.training.plan import Plan
from analogyzoo.training.stream import Stream

Pass = list[Batch[Tensor]]
"""The puzzles of one forward and backward pass, as one batch for each task."""


class Stepper:
    def __init__(self, recipe: Recipe, accelerator: Accelerator, sample: int | None = None) -> None:
        """With `sample`, only so many puzzles of each benchmark are read."""
        self.recipe = recipe
        self.options = recipe.train
        self.accelerator = accelerator
        self.device = accelerator.device
        self.sample = sample
        hardware.tune_for_training()
        torch.manual_seed(self.options.seed)
        self.learner = Learner(recipe).to(self.device)
        self.optimizer = build_optimizer(self.learner, self.options)
        # Accelerate allows one precision per process, and one leaderboard trains many recipes.
        self.dtype = hardware.training_dtype(self.options.precision, self.device)
        self.scaler = torch.GradScaler(self.device.type, enabled=self.dtype == torch.float16)
        self.workers = hardware.training_workers(self.device) if self.options.workers is None else self.options.workers
        self.benchmarks = [source.build() for source in recipe.sources]

    @cached_property
    def stream(self) -> Stream:
        splits = [each.split("train", self.format_for(each), self.sample) for each in self.benchmarks]
        self.learner.endless_grids = {split.task.grid for split in splits if split.length is None}
        return Stream(splits, self.recipe, self.accelerator.process_index, self.accelerator.num_processes)

    @cached_property
    def plan(self) -> Plan:
        return Plan.of(self.options, self.stream.epoch)

    @cached_property
    def wrapped(self) -> nn.Module:
        if self.options.compile:
            for network in self.learner.model.networks.values():
                network.compile()  # in place, so the weights keep their names
        return self.accelerator.prepare_model(self.learner.train())

    def format_for(self, benchmark: Benchmark) -> PanelFormat:
        return self.learner.model.networks[benchmark.options.task.grid].encoder.format

    def passes(self, first_step: int) -> Generator[Pass]:
        """On the device. Close it to end the workers."""
        accumulation = self.options.accumulation
        numbers = range(first_step * accumulation, self.plan.steps * accumulation)
        with closing(prefetched(self.stream, numbers, self.workers, pin=self.device.type == "cuda")) as passes:
            for batches in passes:
                yield [batch.map(self._to_device) for batch in batches]

    def update(self, step: int, passes: Iterator[Pass]) -> Tensor:
        """Returns the loss without waiting for the device."""
        options = self.options
        seed = np.random.SeedSequence([options.seed, step, self.accelerator.process_index])
        torch.manual_seed(int(seed.generate_state(1)[0]))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak_lr"] * self.plan.rate_factor(step)
        with self._surviving_overflow():
            loss = self._accumulate(passes)
        if options.optimizer.clip_norm:
            self.scaler.unscale_(self.optimizer)
            torch.nn.utils.clip_grad_norm_(self.learner.parameters(), options.optimizer.clip_norm)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.optimizer.zero_grad()
        return loss

    def _accumulate(self, passes: Iterator[Pass]) -> Tensor:
        total = torch.zeros((), device=self.device)
        for passes_left in reversed(range(self.options.accumulation)):
            batches = next(passes)
            with self.accelerator.no_sync(self.wrapped) if passes_left else nullcontext():
                with self._in_precision():
                    loss = self.wrapped(batches) / self.options.accumulation
                self.accelerator.backward(self.scaler.scale(loss))
            total += loss.detach()
        return total

    @contextmanager
    def _in_precision(self) -> Iterator[None]:
        is_mixed = self.dtype != torch.float32
        attention = unfused_attention() if is_mixed and self.device.type == "cpu" else nullcontext()
        with torch.autocast(self.device.type, self.dtype, enabled=is_mixed), attention:
            yield

    @contextmanager
    def _surviving_overflow(self) -> Iterator[None]:
        """The scaler skips a float16 step that overflows, but that step would still spoil the batch statistics."""
        buffers = (
            [each for each in self.learner.buffers() if each.is_floating_point()] if self.scaler.is_enabled() else []
        )
        before = [buffer.clone() for buffer in buffers]
        yield
        for buffer, earlier in zip(buffers, before, strict=True):
            torch.where(buffer.isfinite(), buffer, earlier, out=buffer)

    def _to_device(self, tensor: Tensor) -> Tensor:
        return tensor.to(self.device, non_blocking=self.device.type == "cuda")


def accelerator_for(recipe: Recipe) -> Accelerator:
    # In a mix of grids, a process may meet none of one grid's puzzles in a pass.
    parallel = DistributedDataParallelKwargs(find_unused_parameters=len(recipe.grids) > 1)
    accelerator = Accelerator(
        cpu=hardware.best_device().type == "cpu", mixed_precision="no", kwargs_handlers=[parallel]
    )
    processes = accelerator.num_processes
    if (launched := int(os.environ.get("WORLD_SIZE", "1"))) != processes:
        raise ZooError(f"{launched} processes were launched, but Accelerate joined {processes}. Use torchrun.")
    if recipe.train.batch_size % processes:
        raise ZooError(f"train.batch_size: {recipe.train.batch_size} does not divide among {processes} processes.")
    return accelerator


@contextmanager
def explaining_out_of_memory(train: Train) -> Iterator[None]:
    """The remedy keeps the puzzles in an update as they are, and so a run that has begun accepts it."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not hardware.is_out_of_memory(error):
            raise
        parts = next((parts for parts in range(2, train.batch_size + 1) if train.batch_size % parts == 0), None)
        if parts is None:
            raise ZooError("out of memory with one puzzle at a time. Make the model or its panels smaller.") from None
        remedy = f"train.batch_size={train.batch_size // parts} train.accumulation={train.accumulation * parts}"
        raise Stopped(f"out of memory. Set {remedy} to train on the same puzzles in smaller passes.") from None
