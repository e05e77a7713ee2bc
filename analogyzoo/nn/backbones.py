"""Encoders that are built on a timm model. timm takes seconds to import, so only they load it."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
lazy import timm

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.base.task import PanelFormat
from analogyzoo.nn.interfaces import Encoder
from analogyzoo.recipe.components import BackboneOptions

IMAGENET = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}


class Normalize(nn.Module):
    """Per-channel statistics on a 0-1 scale. They are saved with the weights that they belong to."""

    mean: Tensor
    std: Tensor

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(mean).view(-1, 1, 1))
        self.register_buffer("std", torch.tensor(std).view(-1, 1, 1))

    def forward(self, panels: Tensor) -> Tensor:
        """uint8 `[..., channels, H, W]` to float."""
        return panels.to(self.mean, copy=True).sub_(255 * self.mean).div_(255 * self.std)


class BackboneEncoder(Encoder):
    """Holds the `backbone` without its classifier, and the `normalize` layer that goes before it."""

    def __init__(self, options: BackboneOptions) -> None:
        super().__init__()
        self.options = options
        self.format = PanelFormat(options.size, 3, options.resize)
        self.backbone = create_backbone(options, pretrained=False)
        statistics = IMAGENET if options.normalization == "imagenet" else self.backbone.pretrained_cfg
        self.normalize = Normalize(statistics["mean"], statistics["std"])

    @property
    def is_plain_vit(self) -> bool:
        """Whether the backbone is one stack of like blocks, on one grid of patches."""
        return type(self.backbone) in (timm.models.VisionTransformer, timm.models.Eva)

    def keep_first_blocks(self, depth: int | None) -> None:
        """Cut a ViT short. None keeps any backbone whole."""
        if depth is None:
            return
        vit, name = self.backbone, self.options.backbone
        if not self.is_plain_vit:
            raise ZooError(f"encoder.depth: only a plain ViT can be cut short, which '{name}' is not.")
        if depth > len(vit.blocks):
            raise ZooError(f"encoder.depth: '{name}' has only {len(vit.blocks)} blocks.")
        vit.blocks = vit.blocks[:depth]

    def load_pretrained(self) -> None:
        if self.options.pretrained:
            self.copy_weights(create_backbone(self.options, pretrained=True))

    def copy_weights(self, pretrained: Any) -> None:
        """From a whole timm model, as many as the backbone has kept."""
        weights = pretrained.state_dict()
        self.backbone.load_state_dict({name: weights[name] for name in self.backbone.state_dict()})


def create_backbone(options: BackboneOptions, pretrained: bool) -> Any:
    """The timm model without its classifier, built for panels of `options.size`."""
    name = options.backbone
    # A name with a source, such as `hf-hub:`, would let a recipe choose what to download.
    if ":" in name or not timm.is_model(name):
        raise ZooError(f"encoder.backbone: {unknown('timm model', name, timm.list_models())}")
    if "." in name and name not in (tagged := timm.list_pretrained()):
        raise ZooError(f"encoder.backbone: {unknown('timm weights', name, tagged)}")
    config = timm.get_pretrained_cfg(name)
    sized: dict[str, Any] = {"img_size": options.size} if config and config.fixed_input_size else {}
    try:
        model = timm.create_model(name, pretrained=pretrained, num_classes=0, **sized)
    except ZooError:
        raise
    except Exception as error:
        remedy = " Check the connection, or set encoder.pretrained=false." if pretrained else ""
        raise ZooError(f"encoder.backbone: cannot load '{name}': {str(error).strip()[:200]}{remedy}") from error
    patch = getattr(getattr(model, "patch_embed", None), "patch_size", (1,))
    if isinstance(patch, tuple) and options.size % patch[0]:
        raise ZooError(f"encoder.size: '{name}' needs a multiple of its {patch[0]} px patches, not {options.size}.")
    return model
