"""Two things that timm's blocks do not offer: the class token's output alone, and the attention weights."""

from collections.abc import Callable
from typing import Any

import torch.nn.functional as F
from timm.layers import Attention
from timm.models.vision_transformer import Block
from torch import Tensor
from torch.overrides import TorchFunctionMode


def class_token_of(block: Any, tokens: Tensor, **extras: Any) -> Tensor:
    """`block(tokens)[:, 0]`. For a plain block, without the work that only the other tokens need."""
    if type(block) is not Block or type(block.attn) is not Attention:
        return block(tokens, **extras)[:, 0]
    attention, first = block.attn, tokens[:, :1]
    query, key, value = (
        attention.qkv(block.norm1(tokens)).unflatten(2, (3, attention.num_heads, -1)).permute(2, 0, 3, 1, 4)
    )
    mixed = F.scaled_dot_product_attention(attention.q_norm(query[:, :, :1]), attention.k_norm(key), value, **extras)
    first = first + block.ls1(attention.proj(attention.norm(mixed.transpose(1, 2).flatten(2))))
    return (first + block.ls2(block.mlp(block.norm2(first))))[:, 0]


class AttentionWeights(TorchFunctionMode):
    """Within it, each block leaves its weights `[n, queries, keys]` in `found`, averaged over the heads."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[Tensor] = []

    def __torch_function__(self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is F.scaled_dot_product_attention:
            query, key = args[:2]
            logits = query @ key.mT / query.shape[-1] ** 0.5
            mask = (kwargs or {}).get("attn_mask")
            self.found.append((logits if mask is None else logits + mask).softmax(dim=-1).mean(dim=1))
        return function(*args, **(kwargs or {}))
