"""Pooling in whole numbers, which is several times quicker than pooling floats."""

from torch import Tensor


def block_sums(pixels: Tensor, block: int) -> Tensor:
    """`[..., H, W]` to int16 `[..., H // block, W // block]`. Pixels that fill no block are left out."""
    height, width = (side // block * block for side in pixels.shape[-2:])
    rows = pixels[..., :height, :width].unflatten(-2, (-1, block)).unbind(-2)
    columns = sum(rows[1:], start=rows[0].short()).unflatten(-1, (-1, block)).unbind(-1)
    return sum(columns[1:], start=columns[0])
