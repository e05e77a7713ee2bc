"""How fast a recipe trains and scores on this machine."""

import sys
from collections.abc import Callable, Iterator
from itertools import count
from os import PathLike
from time import perf_counter

import torch
from pydantic import BaseModel
from torch import Tensor

from analogyzoo.base import hardware
from analogyzoo.base.progress import console
from analogyzoo.data import Batch
from analogyzoo.data.readers.files import downloads_folder
from analogyzoo.evaluation.solvers import BATCH_SIZE
from analogyzoo.recipe import Recipe, load_recipe
from analogyzoo.recipe.benchmarks import FileOptions
from analogyzoo.recipe.loading import Overrides
from analogyzoo.recipe.registry import Registry, installed
from analogyzoo.training.stepper import Stepper, accelerator_for, naming_the_memory_remedy


class Speed(BaseModel):
    train_puzzles_per_second: float
    eval_puzzles_per_second: float
    """The model alone, in float32, as `eval` runs it."""
    data_wait: float
    """The share of training time spent waiting for batches."""
    peak_memory_bytes: int | None
    """The GPU's, or else the whole process's. None where the system does not say."""
    parameters: int
    benchmark: str
    batch_size: int
    precision: str
    hardware: str


def measure_speed(
    recipe: str | PathLike[str] | Recipe,
    overrides: Overrides = (),
    seconds: float = 10,
    registry: Registry | None = None,
) -> Speed:
    """Time real training steps, from random weights, for about `seconds` after a first step that is not timed."""
    recipe = _with_data(load_recipe(recipe, overrides, registry), registry or installed())
    return _measure(load_recipe(recipe, {"train.steps": 2**40}, registry), seconds)


def estimate(recipe: Recipe, registry: Registry) -> tuple[float, int]:
    """About how many seconds all its steps take, and how many bytes its run folder, from a few short steps."""
    train = recipe.train

    def at(batch_size: int) -> Speed:
        short = {"steps": 2**40, "batch_size": batch_size, "accumulation": 1, "compile": False, "workers": 0}
        return _measure(load_recipe(recipe, {"train": short}, registry), seconds=0.1, sample=64)

    speed = at(min(train.batch_size, 4))
    if (in_a_second := min(train.batch_size, int(speed.train_puzzles_per_second))) > speed.batch_size:
        speed = at(in_a_second)
    weights_and_moments = 4 * 4 * speed.parameters
    return train.steps * train.batch_size * train.accumulation / speed.train_puzzles_per_second, weights_and_moments


def _measure(recipe: Recipe, seconds: float, sample: int | None = None) -> Speed:
    with naming_the_memory_remedy():
        stepper, waits = Stepper(recipe, accelerator_for(recipe), sample), []
        device, model, steps = stepper.accelerator.device, stepper.learner.model, count()
        source = stepper.batches(0)
        panels = next(source).panels[:BATCH_SIZE]

        def timed_batches() -> Iterator[Batch[Tensor]]:
            while True:
                _settle(device)  # or waiting that the device's own work hides would count
                began, batch = perf_counter(), next(source)
                waits.append(perf_counter() - began)
                yield batch

        batches = timed_batches()
        step_seconds = _time(lambda: stepper.update(next(steps), batches), seconds, device)
        with torch.inference_mode():
            eval_seconds = _time(lambda: model.eval().scores(panels), seconds / 4, device)
    passes = recipe.train.accumulation
    return Speed(
        train_puzzles_per_second=recipe.train.batch_size * passes / step_seconds,
        eval_puzzles_per_second=len(panels) / eval_seconds,
        data_wait=sum(waits[passes:]) / len(waits[passes:]) * passes / step_seconds,
        peak_memory_bytes=_peak_memory(device),
        parameters=model.count_parameters(),
        benchmark=recipe.benchmark.title,
        batch_size=recipe.train.batch_size,
        precision=str(stepper.dtype).removeprefix("torch."),
        hardware=hardware.describe(device),
    )


def _with_data(recipe: Recipe, registry: Registry) -> Recipe:
    """Where the recipe's files are not here, an embedded benchmark of the same shape serves."""
    own = recipe.benchmark
    if not isinstance(own, FileOptions) or own.path or not own.official_sizes or downloads_folder(own).exists():
        return recipe
    for entry in registry.entries("benchmark"):
        if entry.value.generated and entry.value.task.grid == own.task.grid:
            console.print(f"'{own.name}' has no path, so '{entry.name}' is timed in its place.")
            return load_recipe(recipe, {"benchmark": entry.name}, registry)
    return recipe


def _time(action: Callable[[], object], seconds: float, device: torch.device) -> float:
    """The mean seconds of a call, after the first."""
    action()
    _settle(device)
    began, calls = perf_counter(), 0
    while not calls or perf_counter() - began < seconds:
        action()
        calls += 1
    _settle(device)
    return (perf_counter() - began) / calls


def _settle(device: torch.device) -> None:
    if device.type == "cuda":
        torch.cuda.synchronize(device)


def _peak_memory(device: torch.device) -> int | None:
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated(device)
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
