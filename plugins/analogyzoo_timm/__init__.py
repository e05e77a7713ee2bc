"""Any timm model as a panel encoder, or as a solver that needs no training."""

from typing import Annotated

from pydantic import Field, PositiveInt

from analogyzoo.plugin import BackboneOptions, Component, SolverOptions, hookimpl


class Timm(BackboneOptions):
    """Any timm backbone, on one panel at a time."""

    implementation = "analogyzoo_timm.encoder:TimmEncoder"

    name: str = "timm"
    backbone: str = "resnet18"
    pooled: bool = True
    """One vector for each panel, or else the backbone's last feature map."""
    depth: PositiveInt | None = None
    """Keep only the first blocks of a ViT."""


class ZeroShot(SolverOptions):
    """A frozen timm backbone. It takes the choice whose change in features is the most like the earlier rows'."""

    implementation = "analogyzoo_timm.zero_shot:ZeroShotSolver"

    name: str = "zero-shot"
    backbone: str = "vit_small_patch14_dinov2"
    """A timm model's name. The default is DINOv2-S."""
    pretrained: bool = True
    size: Annotated[int, Field(gt=0, le=1024)] = 224


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [Timm, ZeroShot]
