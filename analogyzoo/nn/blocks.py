"""Layers that several plugins need."""

from itertools import pairwise

import torch
from torch import Tensor, nn


def mlp(*widths: int, activation: type[nn.Module] = nn.GELU) -> nn.Sequential:
    """Linear layers from each width to the next, with an activation between them."""
    layers = [layer for before, after in pairwise(widths) for layer in (activation(), nn.Linear(before, after))]
    return nn.Sequential(*layers[1:])


def conv_bn(
    before: int, after: int, kernel: int | tuple[int, int], stride: int = 1, padded: bool = True
) -> nn.Sequential:
    """A convolution without bias, and batch norm. Its weights are channels-last, which CPUs and GPUs both prefer."""
    padding = kernel // 2 if padded and isinstance(kernel, int) else 0
    convolution = nn.Conv2d(before, after, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution.to(memory_format=torch.channels_last), nn.BatchNorm2d(after))


def conv_bn_relu(
    before: int, after: int, kernel: int | tuple[int, int], stride: int = 1, padded: bool = True
) -> nn.Sequential:
    return conv_bn(before, after, kernel, stride, padded).append(nn.ReLU(inplace=True))


class BasicBlock(nn.Module):
    """ResNet's two-convolution block."""

    def __init__(self, before: int, after: int, stride: int = 1, kernel: int = 3) -> None:
        super().__init__()
        self.path = conv_bn_relu(before, after, kernel, stride) + conv_bn(after, after, kernel)
        self.shortcut = nn.Identity() if (before, stride) == (after, 1) else conv_bn(before, after, 1)
        self.stride = stride

    def forward(self, maps: Tensor) -> Tensor:
        """`[n, before, H, W]` to `[n, after, H / stride, W / stride]`."""
        # Not a strided 1 x 1 convolution, whose backward pass crashes oneDNN on few channels with AVX2.
        return (self.path(maps) + self.shortcut(maps[..., :: self.stride, :: self.stride])).relu_()
