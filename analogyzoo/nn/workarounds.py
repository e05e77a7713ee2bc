"""Ways around faults and gaps in torch's kernels. None of them changes what a model computes."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel


@contextmanager
def unfused_attention() -> Iterator[None]:
    """Attention as plain products, in its inputs' precision. In bf16 on a CPU, that trains up to 7 times as fast."""
    before = torch.backends.cuda.fp16_bf16_reduction_math_sdp_allowed()
    torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(True)  # despite its place, it holds for CPUs too
    try:
        with sdpa_kernel(SDPBackend.MATH):
            yield
    finally:
        torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(before)


def avoid_strides_over_one_pixel(model: nn.Module) -> None:
    """In bf16 on a CPU, torch 2.14 leaves a strided convolution's weight gradient unset if its map is 1 x 1."""
    for module in model.modules():
        if isinstance(module, nn.Conv2d) and module.stride != (1, 1):
            module.register_forward_pre_hook(_StrideWhereItMoves(module.stride))


class _StrideWhereItMoves:
    """Sets the stride to 1 along each axis on which the kernel has only one position anyway."""

    def __init__(self, stride: tuple[int, ...]) -> None:
        self.stride = stride

    def __call__(self, convolution: nn.Conv2d, inputs: tuple[Tensor, ...]) -> None:
        stride = list(self.stride)
        for axis, length in enumerate(inputs[0].shape[-2:]):
            reach = convolution.dilation[axis] * (convolution.kernel_size[axis] - 1) + 1
            if length == 1 and convolution.padding[axis] == reach // 2 and reach % 2:
                stride[axis] = 1
        convolution.stride = tuple(stride)


def average_down(maps: Tensor, height: int, width: int) -> Tensor:
    """`[..., H, W]` to `[..., height, width]`. Apple's GPU pools only where the sizes divide."""
    if maps.device.type == "mps" and (maps.shape[-2] % height or maps.shape[-1] % width):
        return F.adaptive_avg_pool2d(maps.cpu(), (height, width)).to(maps.device)
    return F.adaptive_avg_pool2d(maps, (height, width))
