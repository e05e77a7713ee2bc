"""Solves A:B::C:? by the cosine between f(B) - f(A) and f(choice) - f(C), and larger grids likewise."""

from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from analogyzoo.data import Array, Benchmark, digest
from analogyzoo.evaluation import Puzzles, Solver, Subject
from analogyzoo.nn import best_device, complete_rows, count_gflops, describe_device
from analogyzoo.plugin import BenchmarkOptions, Grid, PanelFormat, ZooError
from analogyzoo_timm import Timm, ZeroShot
from analogyzoo_timm.encoder import TimmEncoder

PANELS_AT_ONCE = 32


class ZeroShotSolver(Solver):
    options: ZeroShot

    @cached_property
    def encoder(self) -> TimmEncoder:
        options = self.options
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)  # so that a backbone with no pretrained weights scores the same each time
            try:
                encoder = TimmEncoder(Timm(**options.model_dump(exclude={"name"})), Grid(1, 1))
                encoder.load_pretrained()
            except ZooError as error:
                raise ZooError(str(error).replace("encoder.", "")) from None
        return encoder.eval().to(best_device())

    def format(self, benchmark: BenchmarkOptions) -> PanelFormat:
        return PanelFormat(self.options.size, 3)

    @torch.no_grad()
    def answer(self, puzzles: Puzzles) -> Array:
        grid = puzzles.task.grid
        steps = complete_rows(self._features(puzzles.panels), grid).diff(dim=2)  # [B, R - 1 + K, C - 1, D]
        known, candidates = F.normalize(steps.flatten(2), dim=2).tensor_split([grid.rows - 1], dim=1)
        return (candidates * F.normalize(known.mean(dim=1, keepdim=True), dim=2)).sum(dim=2).cpu().numpy()

    def describe(self, benchmark: Benchmark, split: str) -> Subject:
        subject = super().describe(benchmark, split)
        size = self.options.size
        blank = torch.zeros(1, 1, 3, size, size, dtype=torch.uint8, device=best_device())
        subject.gflops = benchmark.options.task.panels * count_gflops(lambda: self.encoder(blank))
        subject.parameters = sum(parameter.numel() for parameter in self.encoder.parameters())
        subject.pretrained = [self.options.backbone] if self.options.pretrained else []
        return subject

    @property
    def hardware(self) -> str:
        return describe_device(best_device())

    def _features(self, panels: Array) -> Tensor:
        """`[B, P, 3, H, W]` to `[B, P, D]`. Equal panels are encoded once, and so differ by exactly nothing."""
        flat = panels.reshape(-1, *panels.shape[2:])
        _, firsts, places = np.unique(
            [digest(panel.tobytes()) for panel in flat], return_index=True, return_inverse=True
        )
        distinct = torch.as_tensor(flat[firsts], device=best_device())
        vectors = torch.cat([self.encoder(part[None]).vectors()[0] for part in distinct.split(PANELS_AT_ONCE)])
        return vectors[torch.as_tensor(places)].unflatten(0, panels.shape[:2])
