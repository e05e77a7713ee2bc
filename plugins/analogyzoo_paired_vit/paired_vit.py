"""The joint encoder: the patches of a row's panels attend to each other, and the class token sums up the row."""

from typing import Any

import torch
from timm.models import Eva, VisionTransformer
from torch import Tensor, nn

from analogyzoo.nn import Features, FeatureSpec, complete_rows, per_cell
from analogyzoo.plugin import Grid, ZooError
from analogyzoo_paired_vit import PairedVit
from analogyzoo_paired_vit.attending import AttentionWeights, class_token_of
from analogyzoo_paired_vit.backbone import BackboneEncoder

WHITE = 250
"""A patch with no darker pixel is blank. JPEG leaves white a little short of 255."""
GROUPS, FEWEST_ROWS = 6, 8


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
        if options.skip_blank and type(vit) is Eva:
            raise ZooError(f"encoder.skip_blank: '{options.backbone}' has rotary positions, which need every patch.")
        self.grid, self.skip_blank = grid, options.skip_blank
        # Each column has its own copy of the position table, and its own segment vector; so has the prefix.
        self.positions = None if vit.pos_embed is None else nn.Parameter(self._row_positions(vit))
        self.segments = nn.Parameter(options.segment_std * torch.randn(1 + grid.columns, vit.embed_dim))
        vit.blocks, vit.pos_embed, vit.attn_pool = vit.blocks[: options.depth], None, None
        self.output = FeatureSpec(Grid(grid.rows, 1), {"vector": (vit.embed_dim, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 3, H, W]` to one vector for each row, `[B, R - 1 + K, D]`."""
        tokens, blank = self._tokens(panels), self._blank(panels)
        vectors = self._read(tokens) if blank is None else self._read_inked(tokens, blank)
        return Features.pooled(self.output.grid, vectors.unflatten(0, (len(panels), -1)))

    def attention(self, panels: Tensor) -> dict[str, Tensor]:
        tokens, blank, columns = self._tokens(panels), self._blank(panels), self.grid.columns
        with AttentionWeights() as weights:
            self._read(tokens, blank)
        height, width = self.backbone.patch_embed.grid_size
        patches = columns * height * width
        heat = {"class token, last block": weights.found[-1][:, 0, -patches:]}
        if whole := [each[:, -patches:, -patches:] for each in weights.found if each.shape[1] > 1]:
            column = torch.arange(patches, device=tokens.device) // (height * width)
            heat["from the row's other panels"] = (torch.stack(whole).mean(0) * (column[:, None] != column)).mean(1)
        # A panel of the last row is read once with each choice, and gets the mean of those readings.
        owners = complete_rows(torch.arange(panels.shape[1], device=tokens.device)[None], self.grid).flatten()
        shares = nn.functional.normalize(nn.functional.one_hot(owners).T.float(), p=1, dim=1)
        return {title: (shares @ rows.reshape(len(owners), -1)).view(-1, height, width) for title, rows in heat.items()}

    def _tokens(self, panels: Tensor) -> Tensor:
        """`[B * rows, prefix + C * T, D]`."""
        vit = self.backbone
        patches = per_cell(vit.patch_embed, self.normalize(panels)).flatten(2, -2)  # [B, P, T, D]
        rows = (complete_rows(patches, self.grid).flatten(0, 1) + self.segments[1:, None]).flatten(1, 2)
        prefix = torch.cat([token for token in (vit.cls_token, vit.reg_token) if token is not None], dim=1)
        tokens = torch.cat([(prefix + self.segments[0]).expand(len(rows), -1, -1), rows], dim=1)
        if self.positions is None:
            return tokens
        # Some backbones give their prefix no positions.
        return tokens + nn.functional.pad(self.positions, (0, 0, tokens.shape[1] - self.positions.shape[1], 0))

    def _blank(self, panels: Tensor) -> Tensor | None:
        """bool `[B * rows, prefix + C * T]`: the tokens to leave out, if any are."""
        if not self.skip_blank:
            return None
        side = self.backbone.patch_embed.patch_size[0]
        darkest = panels.amin(dim=2).unflatten(2, (-1, side)).amin(dim=3).unflatten(3, (-1, side)).amin(dim=4)
        blank = complete_rows(darkest >= WHITE, self.grid).flatten(0, 1).flatten(1)
        return nn.functional.pad(blank, (self.backbone.num_prefix_tokens, 0))

    def _read_inked(self, tokens: Tensor, blank: Tensor) -> Tensor:
        """Rows of similar length are read together, so that little of a batch is padding."""
        lengths, order = (~blank).sum(dim=1).sort()
        blank, inked_first = blank[order].sort(dim=1, stable=True)
        size = max(FEWEST_ROWS, -(-len(order) // GROUPS))
        longest = torch.stack([group[-1] for group in lengths.split(size)]).tolist()
        packed = tokens[order[:, None], inked_first[:, : longest[-1]]]
        groups = zip(packed.split(size), blank.split(size), longest, strict=True)
        return torch.cat([self._read(rows[:, :most], pad[:, :most]) for rows, pad, most in groups])[order.argsort()]

    def _read(self, tokens: Tensor, blank: Tensor | None = None) -> Tensor:
        """`[n, tokens, D]` to the class token, `[n, D]`."""
        vit, extras = self.backbone, {}
        if getattr(vit, "rope", None) is not None:
            extras["rope"] = vit.rope.get_embed(shape=vit.patch_embed.grid_size).repeat(self.grid.columns, 1)
        if blank is not None:
            extras["attn_mask"] = torch.where(blank, -torch.inf, 0)[:, None, None]
        tokens = vit.norm_pre(tokens)
        for block in vit.blocks[:-1]:
            tokens = block(tokens, **extras)
        return vit.fc_norm(vit.norm(class_token_of(vit.blocks[-1], tokens, **extras)))  # it has one of the two norms

    def _row_positions(self, vit: Any) -> Tensor:
        table, patches = vit.pos_embed.detach(), vit.patch_embed.num_patches
        return torch.cat([table[:, :-patches], table[:, -patches:].repeat(1, self.grid.columns, 1)], dim=1)

    @torch.no_grad()
    def _adopt(self, pretrained: Any) -> None:
        super()._adopt(pretrained)
        if self.positions is not None:
            self.positions.copy_(self._row_positions(pretrained))
