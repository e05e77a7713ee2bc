"""DRNet's attention, as heat maps over the panels."""

from math import isqrt

import torch
from torch import Tensor, nn

from analogyzoo.nn import Encoder, reformat


def attention_rollout(blocks: nn.Sequential, tokens: Tensor) -> Tensor:
    """`[P, 1 + h * w, D]` to `[P, h, w]`: each patch's share in the mean token, followed through the blocks."""
    skip = torch.eye(tokens.shape[1], device=tokens.device)
    flow = skip
    for block in blocks:
        assert isinstance(block, nn.TransformerEncoderLayer)
        normed = block.norm1(tokens)
        _, weights = block.self_attn(normed, normed, normed)
        flow = (weights + skip) / 2 @ flow
        tokens = block(tokens)
    shares = flow.mean(dim=1)[:, 1:]
    return shares.unflatten(1, (isqrt(shares.shape[1]), -1))


def attention_of_streams(streams: dict[str, Encoder], panels: Tensor) -> dict[str, Tensor]:
    return {
        f"{title} ({name})": heat
        for name, stream in streams.items()
        for title, heat in stream.attention(reformat(panels, stream.format)).items()
    }
