"""How fast a recipe trains and scores on this machine."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import count
from os import PathLike
from statistics import fmean
from time import perf_counter

import torch
from pydantic import BaseModel

from analogyzoo.base import hardware
from analogyzoo.base.progress import console
from analogyzoo.data.readers.files import downloads_folder
from analogyzoo.evaluation.solver import Solver
from analogyzoo.recipe import Recipe, load_recipe
from analogyzoo.recipe.benchmarks import FileOptions
from analogyzoo.recipe.loading import Overrides
from analogyzoo.recipe.registry import Registry, installed
from analogyzoo.recipe.training import in_steps
from analogyzoo.training.stepper import Pass, Stepper, accelerator_for, explaining_out_of_memory

ENDLESS = 2**40
BYTES_PER_PARAMETER = 4 * 4
"""In float32: the chosen weights, the latest ones and two moments."""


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
    return _measure(load_recipe(recipe, {"train.steps": ENDLESS}, registry), seconds)


def estimate(recipe: Recipe, registry: Registry) -> tuple[float, int]:
    """About how many seconds all its steps take, and how many bytes its run folder, from a few short steps."""
    train = recipe.train

    def at(batch_size: int) -> Speed:
        short = {"steps": ENDLESS, "batch_size": batch_size, "accumulation": 1, "compile": False, "workers": 0}
        return _measure(load_recipe(recipe, {"train": short}, registry), seconds=0.1, sample=64)

    speed = at(min(train.batch_size, 4))
    if (in_a_second := min(train.batch_size, int(speed.train_puzzles_per_second))) > speed.batch_size:
        speed = at(in_a_second)
    per_step = train.batch_size * train.accumulation
    steps = in_steps(train.steps, max(1, _puzzles_in_an_epoch(recipe) // per_step))
    return steps * per_step / speed.train_puzzles_per_second, BYTES_PER_PARAMETER * speed.parameters


def _puzzles_in_an_epoch(recipe: Recipe) -> int:
    first = recipe.benchmark
    fixed = getattr(first, "train_size", None) if first.generated else len(first.build().ids("train"))
    share = first.weight / sum(source.weight for source in recipe.sources)
    return round((fixed * recipe.train.fraction if fixed else recipe.train.epoch_size) / share)


def _measure(recipe: Recipe, seconds: float, sample: int | None = None) -> Speed:
    recipe = recipe.settled()
    with explaining_out_of_memory(recipe.train):
        stepper = Stepper(recipe, accelerator_for(recipe), sample)
        step_seconds, waiting_seconds = _time_training(stepper, seconds)
        eval_rate = _rate_of_scoring(stepper, seconds / 4)
    return Speed(
        train_puzzles_per_second=recipe.train.batch_size * recipe.train.accumulation / step_seconds,
        eval_puzzles_per_second=eval_rate,
        data_wait=waiting_seconds / step_seconds,
        peak_memory_bytes=_peak_memory(stepper.device),
        parameters=stepper.learner.model.count_parameters(),
        benchmark=", ".join(dict.fromkeys(source.title for source in recipe.sources)),
        batch_size=recipe.train.batch_size,
        precision=str(stepper.dtype).removeprefix("torch."),
        hardware=hardware.describe_device(stepper.device),
    )


def _time_training(stepper: Stepper, seconds: float) -> tuple[float, float]:
    """The seconds of one step, and those of them that are spent waiting for data."""
    waits = []
    steps = count()

    def timed(passes: Iterator[Pass]) -> Iterator[Pass]:
        while True:
            _settle(stepper.device)  # or waiting that the device's own work hides would count
            began = perf_counter()
            batches = next(passes)
            waits.append(perf_counter() - began)
            yield batches

    with closing(stepper.passes(0)) as passes:
        timed_passes = timed(passes)
        step_seconds = _time(lambda: stepper.update(next(steps), timed_passes), seconds, stepper.device)
    accumulation = stepper.options.accumulation
    return step_seconds, fmean(waits[accumulation:]) * accumulation


@torch.inference_mode()
def _rate_of_scoring(stepper: Stepper, seconds: float) -> float:
    networks = stepper.learner.model.eval().networks
    most = Solver.batch_size if stepper.device.type == "cpu" else None
    batches = [
        (batch.task.grid, torch.from_numpy(batch.panels[:most]).to(stepper.device)) for batch in stepper.stream[0]
    ]
    pass_seconds = _time(lambda: [networks[grid].scores(panels) for grid, panels in batches], seconds, stepper.device)
    return sum(len(panels) for _, panels in batches) / pass_seconds


def _with_data(recipe: Recipe, registry: Registry) -> Recipe:
    """Where the recipe's files are not here, an embedded benchmark of the same shape serves."""
    own = recipe.benchmark
    if not isinstance(own, FileOptions) or own.path or not own.official_sizes or downloads_folder(own).exists():
        return recipe
    for entry in registry.entries("benchmark"):
        if entry.value.generated and entry.value().style == own.style:
            console.print(f"'{own.name}' has no path, so '{entry.name}' is timed in its place.")
            return load_recipe(recipe, {"benchmark": entry.name}, registry)
    return recipe


def _time(action: Callable[[], object], seconds: float, device: torch.device) -> float:
    """The mean seconds of a call, after the first."""
    action()
    _settle(device)
    began = perf_counter()
    calls = 0
    while not calls or perf_counter() - began < seconds:
        action()
        calls += 1
    _settle(device)
    return (perf_counter() - began) / calls


def _settle(device: torch.device) -> None:
    if device.type != "cpu":
        torch.accelerator.synchronize()


def _peak_memory(device: torch.device) -> int | None:
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated(device)
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
