"""timm backbones, and the encoder that applies one to each panel."""

from typing import Any

import timm
import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor

from analogyzoo.nn import Encoder, Features, FeatureSpec, Normalize, per_cell
from analogyzoo.plugin import Grid, PanelFormat, ZooError, unknown
from analogyzoo_paired_vit import Backbone, Timm


def create_backbone(options: Backbone, pretrained: bool) -> Any:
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
    except Exception as error:
        remedy = " Check the connection, or set encoder.pretrained=false." if pretrained else ""
        raise ZooError(f"encoder.backbone: cannot load '{name}': {str(error).strip()[:200]}{remedy}") from error
    patch = getattr(getattr(model, "patch_embed", None), "patch_size", (1,))
    if isinstance(patch, tuple) and options.size % patch[0]:
        raise ZooError(f"encoder.size: '{name}' needs a multiple of its {patch[0]} px patches, not {options.size}.")
    return model


class BackboneEncoder(Encoder):
    def __init__(self, options: Backbone) -> None:
        super().__init__()
        self.options, self.format = options, PanelFormat(options.size, 3, options.resize)
        self.backbone = create_backbone(options, pretrained=False)
        own = self.backbone.pretrained_cfg
        statistics = {
            "weights": (own["mean"], own["std"]),
            "imagenet": (IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD),
        }
        self.normalize = Normalize(*statistics[options.normalization])

    def load_pretrained(self) -> None:
        if self.options.pretrained:
            self._adopt(create_backbone(self.options, pretrained=True))

    def _adopt(self, pretrained: Any) -> None:
        weights = pretrained.state_dict()
        self.backbone.load_state_dict({name: weights[name] for name in self.backbone.state_dict()})


class TimmEncoder(BackboneEncoder):
    @torch.enable_grad()
    def __init__(self, options: Timm, grid: Grid) -> None:
        super().__init__(options)
        self.pooled, self.name = options.pooled, "vector" if options.pooled else "map"
        # Encoding a blank panel shows the shape, and which parameters take no part.
        blank = self._encode(self.eval().normalize(torch.zeros(1, 3, options.size, options.size)))
        parameters = list(self.backbone.parameters())
        for parameter, gradient in zip(
            parameters, torch.autograd.grad(blank.sum(), parameters, allow_unused=True), strict=True
        ):
            parameter.requires_grad_(gradient is not None)
        _, depth, height, width = blank.shape
        self.output = FeatureSpec(grid, {self.name: (depth, height, width)})
        self.train()

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 3, H, W]` to one map `[B, P, D, h, w]`."""
        return Features(self.output.grid, {self.name: per_cell(self._encode, self.normalize(panels))})

    def _encode(self, images: Tensor) -> Tensor:
        if self.pooled:
            return self.backbone(images)[..., None, None]
        return self.backbone.forward_intermediates(images, indices=1, norm=True, intermediates_only=True)[0]
