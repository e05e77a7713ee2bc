"""Any timm model as a panel encoder."""

from analogyzoo.plugin import BackboneOptions, Component, hookimpl


class Timm(BackboneOptions):
    """Any timm backbone, on one panel at a time."""

    implementation = "analogyzoo_timm.encoder:TimmEncoder"

    name: str = "timm"
    backbone: str = "resnet18"
    pooled: bool = True
    """One vector for each panel, or else the backbone's last feature map."""


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [Timm]
