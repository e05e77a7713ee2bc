"""Muon (Jordan et al. 2024). The libraries' versions work in bfloat16, which many CPUs emulate 100 times slower."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

from analogyzoo.base.hardware import native_dtype

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ADAM_RMS = 0.2
"""Updates are scaled to AdamW's usual size, so that one learning rate serves both."""


class Muon(torch.optim.AdamW):
    """Orthogonalised momentum for matrices and kernels, and AdamW for all else."""

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            alike: dict[torch.Size, list[Tensor]] = defaultdict(list)
            for parameter in group["params"]:
                if parameter.grad is not None and _is_matrix(parameter):
                    alike[parameter.shape].append(parameter)
            for parameters in alike.values():
                updates = orthogonalised(torch.stack([self._take_direction(each) for each in parameters]))
                size = ADAM_RMS * max(updates.shape[1:]) ** 0.5
                for parameter, update in zip(parameters, updates, strict=True):
                    parameter.mul_(1 - group["lr"] * group["weight_decay"])
                    parameter.sub_(update.reshape(parameter.shape), alpha=group["lr"] * size)
        super().step()

    def _take_direction(self, parameter: Tensor) -> Tensor:
        """Nesterov momentum as a matrix. The gradient is used up, so that AdamW passes the parameter over."""
        gradient = parameter.grad
        assert gradient is not None
        parameter.grad = None
        state = self.state[parameter]
        if not state:
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(parameter))
        return gradient.lerp(state["momentum"].lerp_(gradient, 1 - MOMENTUM), MOMENTUM).flatten(1)


def orthogonalised(matrices: Tensor) -> Tensor:
    """`[n, rows, columns]`, with every singular value brought near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    a, b, c = NEWTON_SCHULZ
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    if native_dtype(x.device) == torch.bfloat16:
        x = x.bfloat16()
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


def _is_matrix(parameter: Tensor) -> bool:
    """Tags and position embeddings have a leading 1, and are not."""
    return parameter.ndim > 1 and 1 < len(parameter) < parameter.numel()
