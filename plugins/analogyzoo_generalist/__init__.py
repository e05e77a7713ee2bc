"""One model for every grid, and its bundled weights.

The encoder describes each panel in *groups* of numbers. The reasoner looks mostly at how a group's values relate
across the grid, and little at what they are, which is what lets it solve puzzles of shapes that it has never met.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveInt

from analogyzoo.plugin import Component, EncoderOptions, ReasonerOptions, hookimpl


class InkCnn(EncoderOptions):
    """Crops a puzzle to its ink, and gives a small CNN's vector and maps, the ink itself, and polar glimpses of it."""

    implementation = "analogyzoo_generalist.encoder:InkCnnEncoder"

    name: str = "ink-cnn"
    size: Annotated[int, Field(ge=16)] = 128
    cropped_size: Annotated[int, Field(ge=16, multiple_of=16)] = 96
    """The side of the panels after they are cropped to their ink."""
    stem: PositiveInt = 32
    fine: list[PositiveInt] = Field(default=[64, 64], min_length=1)
    """The channels of each 3 x 3 convolution at an eighth of the cropped size."""
    coarse: list[PositiveInt] = Field(default=[96], min_length=1)
    """The same, at a sixteenth."""
    detectors: PositiveInt = 192
    """How many features it sums over the places of a panel."""
    hidden: PositiveInt = 320
    width: PositiveInt = 288
    """The length of its vector."""
    maps: PositiveInt = 6
    """How many maps it learns."""

    @property
    def built_in(self) -> str:
        return "the plane's symmetries"

    @property
    def compares_choices(self) -> bool:
        return True


class Relations(ReasonerOptions):
    """Judges each group of features by the distances between sums of its cells, along rows, columns and diagonals."""

    implementation = "analogyzoo_generalist.reasoner:RelationsReasoner"
    reads_columns = True

    name: str = "relations"
    groups: PositiveInt = 12
    group_width: PositiveInt = 24
    """A vector of another width than `groups` times this is first projected to it."""
    hidden: PositiveInt = 64
    code: PositiveInt = 48
    """The width of the code for a line's values."""

    @property
    def built_in(self) -> str:
        return "sums and logic along lines"


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [InkCnn, Relations]


@hookimpl
def analogyzoo_models() -> Iterable[Path]:
    return Path(__file__).parent.glob("models/*")


@hookimpl
def analogyzoo_default_model() -> str:
    return "generalist"
