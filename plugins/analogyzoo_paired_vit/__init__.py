"""The paired ViT: Salvà Soler's 2nd-place entry in the KiVA challenge at ICCV 2025.

The author's code is `jsalvasoler/kiva-iccv`. docs/papers.md lists where it and the report differ, and which we follow.
"""

from collections.abc import Iterable
from pathlib import Path

from pydantic import NonNegativeFloat, PositiveInt

from analogyzoo.plugin import BackboneOptions, Component, Probability, ReasonerOptions, hookimpl


class PairedVit(BackboneOptions):
    """A timm ViT that reads all the panels of a row as one sequence."""

    implementation = "analogyzoo_paired_vit.model:PairedVitEncoder"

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


class Cosine(ReasonerOptions):
    """Scores a choice by the cosine between the last row's relation and that of the rows above."""

    implementation = "analogyzoo_paired_vit.model:CosineReasoner"
    gives_context = True

    name: str = "cosine"
    width: PositiveInt = 512
    dropout: Probability = 0.2


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [PairedVit, Cosine]


@hookimpl
def analogyzoo_models() -> Iterable[Path]:
    return Path(__file__).parent.glob("models/*")
