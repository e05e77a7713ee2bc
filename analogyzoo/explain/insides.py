"""Figures of one puzzle on its way through the encoder."""

from typing import Any

import torch
from matplotlib.figure import Figure
from torch import Tensor, nn

from analogyzoo.explain.study import Study, panes

CHANNELS = 7


@torch.no_grad()
def attention(study: Study) -> Figure | None:
    heats = study.encoder.attention(study.example)
    if not heats:
        return None
    panels = study.example[0]
    across = len(panels) if len(panels) <= 9 else len(panels) // 2
    figure, axes = panes(len(heats) * len(panels), "Attention over the panels", across, size=(1.7, 1.9))
    for number, (title, tensor) in enumerate(heats.items()):
        heat = tensor.cpu().numpy()
        for place, ax in enumerate(axes[number * len(panels) :][: len(panels)]):
            _show_panel(ax, panels[place])
            ax.imshow(heat[place], cmap="inferno", alpha=0.55, extent=(0, 1, 0, 1), vmin=heat.min(), vmax=heat.max())
        axes[number * len(panels)].set_title(title, loc="left", fontsize=8)
    return figure


@torch.no_grad()
def feature_maps(study: Study) -> Figure | None:
    """The liveliest channels of the first, a middle and the last convolution, on the first panel."""
    encoder = study.encoder
    outputs = {}
    hooks = [
        module.register_forward_hook(lambda _, __, maps, name=name: outputs.update({name: maps[0].cpu().clone()}))
        for name, module in encoder.named_modules()
        if isinstance(module, nn.Conv2d) and module.kernel_size != module.stride  # not shortcuts or patch embeddings
    ]
    encoder(study.example)
    for hook in hooks:
        hook.remove()
    if not (names := [name for name, maps in outputs.items() if maps.shape[1] > 1]):
        return None
    names = list(dict.fromkeys([names[0], names[len(names) // 2], names[-1]]))
    figure, axes = panes(len(names) * (CHANNELS + 1), "CNN feature maps", CHANNELS + 1, size=(1.5, 1.7))
    for ax in axes:
        ax.set_axis_off()
    for row, name in enumerate(names):
        first, *rest = axes[row * (CHANNELS + 1) :][: CHANNELS + 1]
        _show_panel(first, study.example[0, 0])
        first.set_title(name, loc="left", fontsize=8)
        for ax, channel in zip(rest, outputs[name].std(dim=(1, 2)).argsort(descending=True), strict=False):
            ax.imshow(outputs[name][channel].numpy())
    return figure


def _show_panel(ax: Any, panel: Tensor) -> None:
    ax.imshow(panel.cpu().expand(3, -1, -1).permute(1, 2, 0).numpy(), extent=(0, 1, 0, 1))
    ax.set(xticks=[], yticks=[])
