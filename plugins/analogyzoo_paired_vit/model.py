"""The paired ViT (Salvà Soler 2025): one transformer reads both pictures of a pair, and a cosine compares two pairs.

    A, B        -> patches + segments + positions -> ViT -> class token -> head -> t(A, B)
    C, a choice -> the same                                                     -> t(C, choice)
    score = cos(t(A, B), t(C, choice))

The report has rows of two panels. Here a row may have any number. T is the number of patches in a panel.
"""

from typing import Any

import torch
import torch.nn.functional as F
from timm.models import Eva
from torch import Tensor, nn

from analogyzoo.nn import BackboneEncoder, Features, FeatureSpec, Reasoner, Verdict, complete_rows, per_cell
from analogyzoo.plugin import Grid, ZooError
from analogyzoo_paired_vit import Cosine, PairedVit, fast, plots


class PairedVitEncoder(BackboneEncoder):
    """The joint encoder. The patches of a row's panels attend to each other, and the class token sums up the row."""

    def __init__(self, options: PairedVit, grid: Grid) -> None:
        super().__init__(options)
        self._check_backbone(options)
        vit = self.backbone
        self.grid = grid
        self.skip_blank = options.skip_blank
        # Each column has its own copy of the position table, and its own segment vector. So has the class token.
        self.positions = None if vit.pos_embed is None else nn.Parameter(row_positions(vit, grid))
        self.segments = nn.Parameter(options.segment_std * torch.randn(1 + grid.columns, vit.embed_dim))
        self.keep_first_blocks(options.depth)
        vit.pos_embed = None
        vit.attn_pool = None
        self.output = FeatureSpec(Grid(grid.rows, 1), {"vector": (vit.embed_dim, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 3, H, W]` to one vector for each row, `[B, R - 1 + K, D]`."""
        tokens = self.embed(panels)
        if self.skip_blank:
            vectors = fast.read_without_blanks(self.read, tokens, self.blank_tokens(panels))
        else:
            vectors = self.read(tokens)
        return Features.pooled(self.output.grid, vectors.unflatten(0, (len(panels), -1)))

    def embed(self, panels: Tensor) -> Tensor:
        """`[B, P, 3, H, W]` to one sequence for each row, `[B * rows, prefix + C * T, D]`."""
        vit = self.backbone
        patches = per_cell(vit.patch_embed, self.normalize(panels)).flatten(2, -2)  # [B, P, T, D]
        rows = complete_rows(patches, self.grid).flatten(0, 1)  # [B * rows, C, T, D]
        rows = (rows + self.segments[1:, None]).flatten(1, 2)
        prefix = torch.cat([token for token in (vit.cls_token, vit.reg_token) if token is not None], dim=1)
        prefix = (prefix + self.segments[0]).expand(len(rows), -1, -1)
        tokens = torch.cat([prefix, rows], dim=1)
        if self.positions is None:  # rotary positions are applied in each block
            return tokens
        unplaced = tokens.shape[1] - self.positions.shape[1]  # some backbones give their prefix no positions
        return tokens + F.pad(self.positions, (0, 0, unplaced, 0))

    def read(self, tokens: Tensor, ignored: Tensor | None = None) -> Tensor:
        """`[n, tokens, D]` to the class token, `[n, D]`. No token attends to those marked in `ignored`."""
        vit = self.backbone
        extras = {}
        if getattr(vit, "rope", None) is not None:
            extras["rope"] = vit.rope.get_embed(shape=vit.patch_embed.grid_size).repeat(self.grid.columns, 1)
        if ignored is not None:
            extras["attn_mask"] = torch.where(ignored, -torch.inf, 0)[:, None, None]
        tokens = vit.norm_pre(tokens)
        for block in vit.blocks[:-1]:
            tokens = block(tokens, **extras)
        class_token = fast.class_token_of(vit.blocks[-1], tokens, **extras)
        return vit.fc_norm(vit.norm(class_token))  # a backbone has only one of these two norms

    def blank_tokens(self, panels: Tensor) -> Tensor:
        return fast.blank_tokens(self.backbone, panels, self.grid)

    @torch.no_grad()
    def copy_weights(self, pretrained: Any) -> None:
        super().copy_weights(pretrained)
        if self.positions is not None:
            self.positions.copy_(row_positions(pretrained, self.grid))

    def attention(self, panels: Tensor) -> dict[str, Tensor]:
        with plots.AttentionWeights() as weights:
            self.read(self.embed(panels), self.blank_tokens(panels) if self.skip_blank else None)
        return plots.heat_maps(weights.found, self.backbone.patch_embed.grid_size, self.grid, panels.shape[1])

    def _check_backbone(self, options: PairedVit) -> None:
        vit = self.backbone
        if not self.is_plain_vit or vit.cls_token is None or getattr(vit, "rope_mixed", False):
            raise ZooError(
                f"encoder.backbone: 'paired-vit' needs a plain ViT with a class token, which '{options.backbone}' "
                "is not. The 'timm' encoder takes any backbone."
            )
        if options.skip_blank and type(vit) is Eva:
            raise ZooError(f"encoder.skip_blank: '{options.backbone}' has rotary positions, which need every patch.")


class CosineReasoner(Reasoner):
    """The projection head, and the decision by cosine similarity. After a panel encoder, it subtracts."""

    def __init__(self, options: Cosine, features: FeatureSpec) -> None:
        super().__init__()
        self.head = nn.Sequential(
            nn.Linear(features.width, options.width),
            nn.ReLU(),
            nn.Dropout(options.dropout),
            nn.Linear(options.width, options.width),
            nn.LayerNorm(options.width),
        )
        self.relation_width = options.width * max(1, features.grid.columns - 1)

    def forward(self, features: Features) -> Verdict:
        """Vectors `[B, N + K, D]` to cosines `[B, K]`, with the unit vectors that they compare."""
        grid = features.grid
        rows = complete_rows(self.head(features.vectors()).float(), grid)  # [B, R - 1 + K, C, width]
        if grid.columns > 1:  # the subtraction baseline: the steps from each cell to the next
            rows = rows.diff(dim=2)
        relations = F.normalize(rows.flatten(2), dim=2)
        context = F.normalize(relations[:, : grid.rows - 1].mean(dim=1), dim=1)  # [B, relation_width]
        choices = relations[:, grid.rows - 1 :]
        return Verdict((choices * context.unsqueeze(1)).sum(dim=2), relations=choices, context=context)


def row_positions(vit: Any, grid: Grid) -> Tensor:
    """The backbone's position table, with its patches' part once for each column: `[1, prefix + C * T, D]`."""
    table = vit.pos_embed.detach()
    patches = vit.patch_embed.num_patches
    return torch.cat([table[:, :-patches], table[:, -patches:].repeat(1, grid.columns, 1)], dim=1)
