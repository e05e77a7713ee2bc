"""The joint encoder: the patches of a row's panels attend to each other, and the class token sums up the row."""

from typing import Any

import torch
from timm.models import Eva, VisionTransformer
from torch import Tensor, nn

from analogyzoo.nn import Features, FeatureSpec, complete_rows, per_cell
from analogyzoo.plugin import Grid, ZooError
from analogyzoo_paired_vit import PairedVit
from analogyzoo_paired_vit.backbone import BackboneEncoder


class PairedVitEncoder(BackboneEncoder):
    def __init__(self, options: PairedVit, grid: Grid) -> None:
        super().__init__(options)
        vit = self.backbone
        if type(vit) not in (VisionTransformer, Eva) or vit.cls_token is None or getattr(vit, "rope_mixed", False):
            raise ZooError(
                f"encoder.backbone: 'paired-vit' needs a plain ViT with a class token, which '{options.backbone}' "
                "is not. The 'timm' encoder takes any backbone."
            )
        if (options.depth or 0) > len(vit.blocks):
            raise ZooError(f"encoder.depth: '{options.backbone}' has only {len(vit.blocks)} blocks.")
        self.grid = grid
        # Each column has its own copy of the position table, and its own segment vector; so has the prefix.
        self.positions = None if vit.pos_embed is None else nn.Parameter(self._row_positions(vit))
        self.segments = nn.Parameter(options.segment_std * torch.randn(1 + grid.columns, vit.embed_dim))
        vit.blocks, vit.pos_embed, vit.attn_pool = vit.blocks[: options.depth], None, None
        self.output = FeatureSpec(Grid(grid.rows, 1), {"vector": (vit.embed_dim, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 3, H, W]` to one vector for each row, `[B, R - 1 + K, D]`."""
        patches = per_cell(self.backbone.patch_embed, self.normalize(panels)).flatten(2, -2)  # [B, P, T, D]
        return Features.pooled(self.output.grid, per_cell(self._read, complete_rows(patches, self.grid)))

    def _read(self, rows: Tensor) -> Tensor:
        """Patches `[n, C, T, D]` to `[n, D]`."""
        vit = self.backbone
        prefix = torch.cat([token for token in (vit.cls_token, vit.reg_token) if token is not None], dim=1)
        patches = (rows + self.segments[1:, None]).flatten(1, 2)
        tokens = torch.cat([(prefix + self.segments[0]).expand(len(rows), -1, -1), patches], dim=1)
        if self.positions is not None:  # some backbones give their prefix no positions
            tokens = tokens + nn.functional.pad(self.positions, (0, 0, tokens.shape[1] - self.positions.shape[1], 0))
        rotary = {}
        if getattr(vit, "rope", None) is not None:
            rotary["rope"] = vit.rope.get_embed(shape=vit.patch_embed.grid_size).repeat(self.grid.columns, 1)
        tokens = vit.norm_pre(tokens)
        for block in vit.blocks:
            tokens = block(tokens, **rotary)
        return vit.fc_norm(vit.norm(tokens[:, 0]))  # a backbone has one of the two norms

    def _row_positions(self, vit: Any) -> Tensor:
        table, patches = vit.pos_embed.detach(), vit.patch_embed.num_patches
        return torch.cat([table[:, :-patches], table[:, -patches:].repeat(1, self.grid.columns, 1)], dim=1)

    @torch.no_grad()
    def _adopt(self, pretrained: Any) -> None:
        super()._adopt(pretrained)
        if self.positions is not None:
            self.positions.copy_(self._row_positions(pretrained))
