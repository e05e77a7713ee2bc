"""An encoder and a reasoner, joined as a recipe says."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from analogyzoo.base.task import Task
from analogyzoo.nn.cells import transposed
from analogyzoo.nn.interfaces import Encoder, Features, Reasoner, Verdict
from analogyzoo.nn.workarounds import avoid_strides_over_one_pixel
from analogyzoo.recipe import Recipe


class Model(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.grid = recipe.benchmark.task.grid
        self.score_columns = recipe.score_columns
        self.encoder: Encoder = recipe.encoder.build(self.grid)
        self.reasoner: Reasoner = recipe.reasoner.build(self.encoder.output)
        avoid_strides_over_one_pixel(self)

    def forward(self, panels: Tensor) -> tuple[Verdict, Features]:
        """Judge uint8 panels `[B, P, channels, H, W]`."""
        features = self.encoder(panels)
        verdict = self.reasoner(features)
        if self.score_columns:
            by_columns = self.reasoner(self._columns(panels, features))
            verdict = replace(verdict, scores=verdict.scores + by_columns.scores)
        return verdict, features

    def scores(self, panels: Tensor) -> Tensor:
        """`[B, K]`."""
        return self(panels)[0].scores

    def count_parameters(self) -> int:
        return sum(parameter.numel() for parameter in self.parameters())

    def count_gflops(self, task: Task) -> float:
        """For one puzzle's forward pass, in products of matrices and convolutions. A multiply-add counts as two."""
        from torch.utils.flop_counter import FlopCounterMode

        size, channels, _ = self.encoder.format
        device = next(self.parameters()).device
        panels = torch.zeros(1, task.panels, channels, size, size, dtype=torch.uint8, device=device)
        # Fused attention, and the fast paths taken without gradients, hide their products from the counter.
        with torch.enable_grad(), sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
            self(panels)
        return counter.get_total_flops() / 1e9

    def _columns(self, panels: Tensor, features: Features) -> Features:
        if features.grid != self.grid:  # a row encoder has to read the columns afresh
            return self.encoder(transposed(panels, self.grid))
        return Features(self.grid, {name: transposed(cells, self.grid) for name, cells in features.maps.items()})
