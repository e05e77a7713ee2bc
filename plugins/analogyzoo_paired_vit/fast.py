"""The paired ViT's fast paths. The first gives the same result as the plain code, and the second is an option."""

from collections.abc import Callable
from math import ceil
from typing import Any

import torch
import torch.nn.functional as F
from timm.layers import Attention
from timm.models.vision_transformer import Block
from torch import Tensor

from analogyzoo.nn import complete_rows
from analogyzoo.plugin import Grid

WHITE = 250
"""A patch with no darker pixel is blank. JPEG leaves white a little short of 255."""
GROUPS = 6
FEWEST_ROWS = 8


def class_token_of(block: Any, tokens: Tensor, **extras: Any) -> Tensor:
    """`block(tokens)[:, 0]`. For a plain block, without the work that only the other tokens need."""
    if type(block) is not Block or type(block.attn) is not Attention:
        return block(tokens, **extras)[:, 0]
    attention = block.attn
    projected = attention.qkv(block.norm1(tokens)).unflatten(2, (3, attention.num_heads, -1))
    query, key, value = projected.permute(2, 0, 3, 1, 4)  # each [n, heads, tokens, D / heads]
    mixed = F.scaled_dot_product_attention(attention.q_norm(query[:, :, :1]), attention.k_norm(key), value, **extras)
    token = tokens[:, :1] + block.ls1(attention.proj(attention.norm(mixed.transpose(1, 2).flatten(2))))
    token = token + block.ls2(block.mlp(block.norm2(token)))
    return token[:, 0]


def blank_tokens(vit: Any, panels: Tensor, grid: Grid) -> Tensor:
    """`[B, P, 3, H, W]` to bool `[B * rows, prefix + C * T]`: the tokens of patches that are white all over."""
    side = vit.patch_embed.patch_size[0]
    darkest = panels.amin(dim=2)
    darkest = darkest.unflatten(2, (-1, side)).amin(dim=3)
    darkest = darkest.unflatten(3, (-1, side)).amin(dim=4)  # [B, P, H / side, W / side]
    blank = complete_rows(darkest >= WHITE, grid).flatten(0, 1).flatten(1)
    return F.pad(blank, (vit.num_prefix_tokens, 0))


def read_without_blanks(read: Callable[[Tensor, Tensor], Tensor], tokens: Tensor, blank: Tensor) -> Tensor:
    """`read(tokens, blank)`, on shortened rows. Rows of similar length go together, so that little is padding."""
    lengths, order = (~blank).sum(dim=1).sort()
    padding, inked_first = blank[order].sort(dim=1, stable=True)
    size = max(FEWEST_ROWS, ceil(len(order) / GROUPS))
    longest = torch.stack([group[-1] for group in lengths.split(size)]).tolist()
    packed = tokens[order[:, None], inked_first[:, : longest[-1]]]
    groups = zip(packed.split(size), padding.split(size), longest, strict=True)
    vectors = torch.cat([read(rows[:, :length], ignored[:, :length]) for rows, ignored, length in groups])
    return vectors[order.argsort()]
