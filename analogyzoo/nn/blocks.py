"""Layers that several plugins need."""

from itertools import pairwise

from torch import nn


def mlp(*widths: int, activation: type[nn.Module] = nn.GELU) -> nn.Sequential:
    """Linear layers from each width to the next, with an activation between them."""
    layers = [layer for before, after in pairwise(widths) for layer in (activation(), nn.Linear(before, after))]
    return nn.Sequential(*layers[1:])
