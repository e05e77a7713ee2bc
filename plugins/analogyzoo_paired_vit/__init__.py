"""The paired ViT: Salvà Soler's 2nd-place entry in the KiVA challenge at ICCV 2025, and its subtraction baseline.

The author's code is `jsalvasoler/kiva-iccv`. docs/papers.md lists where it and the report differ, and which we follow.
"""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveInt

from analogyzoo.plugin import Component, EncoderOptions, Probability, ReasonerOptions, Resize, hookimpl


class Backbone(EncoderOptions):
    backbone: str
    """A timm model's name."""
    pretrained: bool = True
    size: PositiveInt = 224
    resize: Resize = "bilinear"
    normalization: Literal["weights", "imagenet"] = "weights"
    """The statistics that the backbone's weights were trained with, or ImageNet's whatever those were."""

    @property
    def pretrained_backbone(self) -> str | None:
        return self.backbone if self.pretrained else None


class PairedVit(Backbone):
    """A timm ViT that reads all the panels of a row as one sequence."""

    implementation = "analogyzoo_paired_vit.paired_vit:PairedVitEncoder"

    name: str = "paired-vit"
    backbone: str = "vit_small_patch16_224"
    depth: PositiveInt | None = None
    """Keep only the backbone's first blocks."""
    segment_std: NonNegativeFloat = 0.02
    """The spread of the initial segment vectors. The author's code has 1."""
    skip_blank: bool = False
    """Leave out the patches that are white all over. It is a different function, and several times quicker."""

    @property
    def reads_rows(self) -> bool:
        return True


class Timm(Backbone):
    """Any timm backbone, on one panel at a time."""

    implementation = "analogyzoo_paired_vit.backbone:TimmEncoder"

    name: str = "timm"
    backbone: str = "resnet18"
    pooled: bool = True
    """One vector for each panel, or else the backbone's last feature map."""


class Cosine(ReasonerOptions):
    """Scores a choice by the cosine between the last row's relation and that of the rows above."""

    implementation = "analogyzoo_paired_vit.cosine:CosineReasoner"
    gives_context = True

    name: str = "cosine"
    width: PositiveInt = 512
    dropout: Probability = 0.2


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [PairedVit, Timm, Cosine]
