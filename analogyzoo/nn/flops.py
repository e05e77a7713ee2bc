"""Counts the arithmetic of a forward pass."""

from collections.abc import Callable

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
lazy from torch.utils.flop_counter import FlopCounterMode


def count_gflops(forward: Callable[[], object]) -> float:
    """In products of matrices and convolutions. A multiply-add counts as two."""
    # Fused attention, and the fast paths taken without gradients, hide their products from the counter.
    with torch.enable_grad(), sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        forward()
    return counter.get_total_flops() / 1e9
