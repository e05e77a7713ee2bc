"""A user's own module or function as a solver. Nothing is known of how either was trained."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np
lazy import torch
lazy from torch import nn

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError
from analogyzoo.base.statistics import best_choices
from analogyzoo.base.task import PanelFormat
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.evaluation.results import Subject
from analogyzoo.evaluation.solver import Puzzles, Solver
from analogyzoo.recipe.benchmarks import BenchmarkOptions
lazy from analogyzoo.base.hardware import describe_device
lazy from analogyzoo.nn.module import ZooModule

PuzzleFunction = Callable[[dict[str, Any]], Any]


class OwnCode(Solver):
    is_reusable = False

    def describe(self, benchmark: Benchmark, split: str) -> Subject:
        return Subject(name=self.name, supervision="unknown", training_data="unverified", built_in=[])


class FunctionSolver(OwnCode):
    """Gives it each puzzle's `id`, `grid`, `context` and `choices`, and takes a choice, a score for each, or None."""

    def __init__(self, function: PuzzleFunction) -> None:
        self.function = function
        self.name = getattr(function, "__name__", type(function).__name__)

    def answer(self, puzzles: Puzzles) -> Array:
        picks = []
        for record, (grid, panels, _) in zip(puzzles.records, puzzles.questions(), strict=True):
            context = panels[: grid.context]
            answer = self.function(
                {"id": record.id, "grid": grid, "context": context, "choices": panels[grid.context :]}
            )
            picks.append(self._taken(answer, puzzles.task.choices))
        return np.stack(picks)

    def _taken(self, answer: Any, choices: int) -> Array:
        """bool `[K]`."""
        value = answer.tolist() if hasattr(answer, "tolist") else answer
        if value is None:
            return np.zeros(choices, bool)
        if isinstance(value, Integral) and not isinstance(value, bool) and int(value) in range(choices):
            return np.arange(choices) == value
        if isinstance(value, list | tuple) and np.shape(value) == (choices,) and np.array(value).dtype.kind in "iuf":
            return best_choices(np.array([value], float))[0]
        wanted = f"a choice from 0 to {choices - 1}, {choices} scores or None"
        raise ZooError(f"'{self.name}' should return {wanted}, not {value!r:.60}.")


class ModuleSolver(OwnCode):
    """Calls it on uint8 panels `[B, P, channels, H, W]`, in its own `format` if it has one, for scores `[B, K]`."""

    def __init__(self, module: nn.Module) -> None:
        self.module = module
        self.zoo_module = module if isinstance(module, ZooModule) else None
        self.name = self.zoo_module.name if self.zoo_module else type(module).__name__
        self.device = next((each.device for each in module.parameters()), torch.device("cpu"))

    def format(self, benchmark: BenchmarkOptions) -> PanelFormat:
        return PanelFormat(*getattr(self.module, "format", benchmark.format))

    def objection(self, benchmark: BenchmarkOptions) -> str | None:
        if not self.zoo_module or benchmark.task.grid in self.zoo_module.grids:
            return None
        readable = " and ".join(map(str, self.zoo_module.grids))
        return f"'{self.name}' reads {readable} puzzles, and '{benchmark.name}' has {benchmark.task.grid}"

    def answer(self, puzzles: Puzzles) -> Array:
        panels = torch.as_tensor(puzzles.panels, device=self.device)
        with torch.no_grad(), self._in_eval_mode():
            scores = self.module(panels, puzzles.task.grid) if self.zoo_module else self.module(panels)
        if not isinstance(scores, torch.Tensor):
            raise ZooError(f"'{self.name}' should return a tensor of scores, not a {type(scores).__name__}.")
        return scores.float().cpu().numpy()

    def describe(self, benchmark: Benchmark, split: str) -> Subject:
        subject = super().describe(benchmark, split)
        subject.parameters = sum(parameter.numel() for parameter in self.module.parameters())
        if module := self.zoo_module:
            task = benchmark.options.task
            with self._in_eval_mode():
                subject.gflops = module.network.networks[task.grid].count_gflops(task)
            subject.built_in = module.recipe.built_in
            subject.pretrained = module.pretrained
        return subject

    @property
    def hardware(self) -> str:
        return describe_device(self.device)

    @contextmanager
    def _in_eval_mode(self) -> Iterator[None]:
        """It may be in the middle of its training, with some layers frozen."""
        modes = {layer: layer.training for layer in self.module.modules()}
        self.module.eval()
        try:
            yield
        finally:
            for layer, mode in modes.items():
                layer.training = mode
