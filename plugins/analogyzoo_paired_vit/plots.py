"""The paired ViT's attention, as heat maps over the panels."""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

from analogyzoo.nn import complete_rows
from analogyzoo.plugin import Grid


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


def heat_maps(weights: list[Tensor], patch_grid: tuple[int, int], grid: Grid, panels: int) -> dict[str, Tensor]:
    """From each block's weights for the rows of one puzzle to maps `[P, h, w]`, by title."""
    height, width = patch_grid
    patches = grid.columns * height * width
    device = weights[0].device
    by_row = {"class token, last block": weights[-1][:, 0, -patches:]}
    if among_patches := [block[:, -patches:, -patches:] for block in weights if block.shape[1] > 1]:
        column = torch.arange(patches, device=device) // (height * width)
        across_panels = torch.stack(among_patches).mean(dim=0) * (column[:, None] != column)
        by_row["from the row's other panels"] = across_panels.mean(dim=1)

    # A panel of the last row is read once with each choice, and gets the mean of those readings.
    owners = complete_rows(torch.arange(panels, device=device)[None], grid).flatten()
    shares = F.normalize(F.one_hot(owners).T.float(), p=1, dim=1)  # [P, readings]
    return {title: (shares @ heat.reshape(len(owners), -1)).view(-1, height, width) for title, heat in by_row.items()}
