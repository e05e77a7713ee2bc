"""DRNet: Zhao, Xu and Si, "Learning Visual Abstract Reasoning through Dual-Stream Networks", AAAI 2024.

The authors' code is `VecchioID/DRNet`. docs/papers.md lists where it and the paper differ, and which we follow.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from analogyzoo.plugin import (
    AnyEncoder,
    Component,
    EncoderOptions,
    PanelEncoderOptions,
    Probability,
    ReasonerOptions,
    hookimpl,
    refuse,
)


def _odd(kernel: int) -> int:
    if kernel % 2 == 0:
        raise refuse("", f"a kernel must be odd, not {kernel}.")
    return kernel


Activation = Literal["relu", "elu"]
Kernel = Annotated[PositiveInt, AfterValidator(_odd)]
Blocks = Annotated[list[Annotated[list[PositiveInt], Field(min_length=2, max_length=2)]], Field(min_length=1)]
"""The hidden and output channels of each residual block."""


class Cnn(PanelEncoderOptions):
    """DRNet's convolutional stream. Each block shrinks the panel fourfold."""

    implementation = "analogyzoo_drnet.model:CnnStream"

    name: str = "cnn"
    blocks: Blocks = Field(default=[[64, 64], [64, 16]])
    kernel: Kernel = 7
    activation: Activation = "relu"
    dropout: Probability = 0.1


class Vit(PanelEncoderOptions):
    """DRNet's transformer stream."""

    implementation = "analogyzoo_drnet.model:VitStream"

    name: str = "vit"
    patch: PositiveInt = 20
    width: PositiveInt = 400
    depth: PositiveInt = 12
    heads: PositiveInt = 8
    mlp_ratio: PositiveInt = 4

    @model_validator(mode="after")
    def _check_divisions(self) -> Self:
        if self.size % self.patch:
            raise refuse("patch", f"patches of {self.patch} do not tile a panel of size {self.size}.")
        if self.width % self.heads:
            raise refuse("heads", f"{self.heads} heads do not divide a width of {self.width}.")
        return self


class ResNet(PanelEncoderOptions):
    """DCNet's second stream: a ResNet with no pooling in its stem."""

    implementation = "analogyzoo_drnet.variants:ResNetStream"

    name: str = "resnet"
    stages: Blocks = Field(default=[[64, 3], [128, 4], [256, 6], [512, 3]])
    """The channels and the number of blocks of each stage."""
    kernel: Kernel = 3


class PatchCnn(PanelEncoderOptions):
    """DRNet-P's second stream: one layer of filters on patches that do not overlap, and a linear read-out."""

    implementation = "analogyzoo_drnet.variants:PatchStream"

    name: str = "patch-cnn"
    patch: PositiveInt = 20
    filters: PositiveInt = 300
    width: PositiveInt = 400


class DualStream(EncoderOptions):
    """Any two encoders side by side, with their vectors fused."""

    implementation = "analogyzoo_drnet.model:DualStreamEncoder"

    name: str = "dual-stream"
    first: AnyEncoder = Cnn()
    second: AnyEncoder = Vit()
    fusion: Literal["sum", "mea", "aut", "aut-l1", "aut-l2", "lin", "lin-full"] = "lin"

    @property
    def reads_rows(self) -> bool:
        return self.first.reads_rows or self.second.reads_rows


class RuleExtractor(ReasonerOptions):
    """DRNet's rule extractor and classifier: 1-D convolutions with the grid's cells as channels."""

    implementation = "analogyzoo_drnet.model:RuleExtractorReasoner"

    name: str = "rule-extractor"
    blocks: Blocks = Field(default=[[64, 128], [128, 64]])
    kernel: Kernel = 7
    activation: Activation = "relu"
    dropout: Probability = 0.1
    pooled: PositiveInt = 16
    """The length that the last block's output is averaged down to."""
    classifier: list[PositiveInt] = Field(default=[512, 256])
    classifier_dropout: Probability = 0.5


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [Cnn, Vit, ResNet, PatchCnn, DualStream, RuleExtractor]


@hookimpl
def analogyzoo_models() -> Iterable[Path]:
    return Path(__file__).parent.glob("models/*")
