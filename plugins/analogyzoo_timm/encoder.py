"""Applies a timm backbone to each panel."""

import torch
from torch import Tensor

from analogyzoo.nn import BackboneEncoder, Features, FeatureSpec, per_cell
from analogyzoo.plugin import Grid
from analogyzoo_timm import Timm


class TimmEncoder(BackboneEncoder):
    @torch.enable_grad()
    def __init__(self, options: Timm, grid: Grid) -> None:
        super().__init__(options)
        self.keep_first_blocks(options.depth)
        self.pooled = options.pooled
        self.name = "vector" if options.pooled else "map"

        # Encoding a blank panel shows the shape, and which parameters take no part.
        self.eval()
        blank = self._encode(torch.zeros(1, 3, options.size, options.size))
        self.train()
        parameters = list(self.backbone.parameters())
        gradients = torch.autograd.grad(blank.sum(), parameters, allow_unused=True)
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.requires_grad_(gradient is not None)
        _, depth, height, width = blank.shape
        self.output = FeatureSpec(grid, {self.name: (depth, height, width)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 3, H, W]` to one map `[B, P, D, h, w]`."""
        return Features(self.output.grid, {self.name: per_cell(self._encode, self.normalize(panels))})

    def _encode(self, images: Tensor) -> Tensor:
        if self.pooled:
            return self.backbone(images)[..., None, None]
        return self.backbone.forward_intermediates(images, indices=1, norm=True, intermediates_only=True)[0]
