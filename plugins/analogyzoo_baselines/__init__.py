"""The matrix models that papers compare with, each as an encoder and a reasoner, and their published scores.

They are written from descriptions of the architectures. Rel-Base needs no parts of its own: see its recipe.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveInt

from analogyzoo.plugin import (
    Component,
    LossOptions,
    PanelEncoderOptions,
    Probability,
    Published,
    ReasonerOptions,
    Recipe,
    Resize,
    hookimpl,
)


class PredRNetCnn(PanelEncoderOptions):
    """PredRNet's four residual blocks (Yang et al. 2023)."""

    implementation = "analogyzoo_baselines.predrnet:PredRNetEncoder"

    name: str = "predrnet"
    resize: Resize = "nearest"
    widths: list[PositiveInt] = Field(default=[32, 64, 96, 128], min_length=1)
    dropout: Probability = 0.1


class PredRNet(ReasonerOptions):
    """Predicts the last cell from the others, and reasons on the error."""

    implementation = "analogyzoo_baselines.predrnet:PredRNetReasoner"

    name: str = "predrnet"
    width: PositiveInt = 32
    blocks: PositiveInt = 3
    dropout: Probability = 0.1
    classifier_dropout: Probability = 0.1


class SclCnn(PanelEncoderOptions):
    """SCL's object and attribute networks (Wu et al. 2020)."""

    implementation = "analogyzoo_baselines.scl:SclEncoder"

    name: str = "scl"


class Scl(ReasonerOptions):
    """One small network reads each feature across the grid."""

    implementation = "analogyzoo_baselines.scl:SclReasoner"

    name: str = "scl"
    width: PositiveInt = 80
    """Features of another width are first projected to this."""


class WrenCnn(PanelEncoderOptions):
    """WReN's four small convolutions (Barrett et al. 2018)."""

    implementation = "analogyzoo_baselines.wren:WrenEncoder"

    name: str = "wren"
    size: Annotated[int, Field(ge=31)] = 80


class Wren(ReasonerOptions):
    """A relation network over every pair of cells."""

    implementation = "analogyzoo_baselines.wren:WrenReasoner"

    name: str = "wren"
    width: PositiveInt = 256
    dropout: Probability = 0.5


class MrNetCnn(PanelEncoderOptions):
    """MRNet's maps at three scales (Benny et al. 2021)."""

    implementation = "analogyzoo_baselines.mrnet:MrNetEncoder"

    name: str = "mrnet"
    width: PositiveInt = 32
    """The channels of its first layer. The three maps have two, four and eight times as many."""


class MrNet(ReasonerOptions):
    """At each scale, measures how alike the rows are, and the columns."""

    implementation = "analogyzoo_baselines.mrnet:MrNetReasoner"
    reads_columns = True

    name: str = "mrnet"
    width: PositiveInt = 128
    """What each scale is reduced to."""


class SideHeads(LossOptions):
    """MRNet's side heads: each part of the relation must tell the right choice by itself."""

    implementation = "analogyzoo_baselines.mrnet:SideHeadsLoss"
    trains_scores = False

    name: str = "side-heads"
    parts: PositiveInt = 3
    attentive: bool = False
    """Weight the heads by how right they are, as in the paper's second run."""


class CoPiNetCnn(PanelEncoderOptions):
    """CoPINet's two stems, one for perception and one for inferring rules (Zhang et al. 2019)."""

    implementation = "analogyzoo_baselines.copinet:CoPiNetEncoder"

    name: str = "copinet"
    width: PositiveInt = 64


class CoPiNet(ReasonerOptions):
    """Contrasts each choice with the sum of all of them, and so can exploit leaking choices."""

    implementation = "analogyzoo_baselines.copinet:CoPiNetReasoner"
    reads_columns = True
    compares_choices = True

    name: str = "copinet"
    width: PositiveInt = 64


class ContextBlind(ReasonerOptions):
    """Sees only the choices. Whatever it scores above chance, the benchmark gives away."""

    implementation = "analogyzoo_baselines.blind:BlindReasoner"
    compares_choices = True

    name: str = "context-blind"
    width: PositiveInt = 128

    def objection(self, recipe: Recipe) -> str | None:
        if recipe.encoder.reads_rows:
            return f"'context-blind' would see the context, which '{recipe.encoder.name}' reads with each choice."
        return None


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    encoders: list[type[Component]] = [PredRNetCnn, SclCnn, WrenCnn, MrNetCnn, CoPiNetCnn]
    return [*encoders, PredRNet, Scl, Wren, MrNet, CoPiNet, ContextBlind, SideHeads]


@hookimpl
def analogyzoo_published() -> Iterator[Published]:
    return Published.read(Path(__file__).with_name("published.csv"))
