"""Small models that train on a CPU, and their bundled weights.

All the encoders but `slot-grids` give their vector in equal *groups*, meant to hold one attribute each. `group-rules`
judges every group with the same weights, and `auxiliary` ties each group to a label.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveInt

from analogyzoo.plugin import (
    Component,
    EncoderOptions,
    Options,
    PanelEncoderOptions,
    ReasonerOptions,
    hookimpl,
)

Fraction = Annotated[float, Field(ge=0.05, le=1)]
Slot = tuple[float, float, float]
"""The row and column of its centre, and its side."""


class SlotGrid(Options):
    """Square slots, centred on every row and column given. Lengths are fractions of the panel's side."""

    rows: list[Fraction] = Field(min_length=1)
    columns: list[Fraction] = Field(min_length=1)
    side: Fraction

    @property
    def slots(self) -> list[Slot]:
        return [(row, column, self.side) for row in self.rows for column in self.columns]


RAVEN_GRIDS = [
    {"rows": rows, "columns": columns, "side": side}
    for rows, columns, side in (
        ([0.5], [0.5], 1),
        ([0.25, 0.75], [0.25, 0.75], 0.5),
        ([0.5], [0.25], 0.5),
        ([0.5], [0.75], 0.5),
        ([0.25], [0.5], 0.5),
        ([0.75], [0.5], 0.5),
        ([0.16, 0.5, 0.83], [0.16, 0.5, 0.83], 0.33),
        ([0.5], [0.5], 0.33),
        ([0.42, 0.58], [0.42, 0.58], 0.15),
    )
]


class GroupedCnn(PanelEncoderOptions):
    """A small CNN that sums what it finds over the panel, and sorts it into groups."""

    implementation = "analogyzoo_compact.grouped_cnn:GroupedCnnEncoder"

    name: str = "grouped-cnn"
    patch: PositiveInt = 4
    stem: PositiveInt = 32
    layers: list[Annotated[list[PositiveInt], Field(min_length=2, max_length=2)]] = Field(
        default=[[48, 2], [48, 1], [96, 2]]
    )
    """The channels and the stride of each 3 x 3 convolution."""
    hidden: PositiveInt = 256
    width: PositiveInt = 256
    cropped_size: PositiveInt | None = None
    """If given, each puzzle is cropped to its ink and brought to this size."""

    @property
    def compares_choices(self) -> bool:
        return self.cropped_size is not None


class Slots(EncoderOptions):
    size: Annotated[int, Field(ge=32)] = 160
    grids: list[SlotGrid] = Field(default_factory=lambda: list(map(SlotGrid.model_validate, RAVEN_GRIDS)), min_length=1)
    hidden: PositiveInt = 64
    code: PositiveInt = 48

    @property
    def built_in(self) -> str:
        return "RAVEN's slots" if self.grids == list(map(SlotGrid.model_validate, RAVEN_GRIDS)) else "fixed slots"


class SlotGroups(Slots):
    """Measures rings around fixed slots, by default RAVEN's, and sorts what it finds into groups."""

    implementation = "analogyzoo_compact.slots:SlotGroupsEncoder"

    name: str = "slot-groups"
    components: PositiveInt = 2
    group_width: PositiveInt = 32


class SlotGrids(Slots):
    """Measures rings around fixed slots, by default RAVEN's, and gives a few numbers for each grid of them."""

    implementation = "analogyzoo_compact.slots:SlotGridsEncoder"

    name: str = "slot-grids"
    looks: PositiveInt = 10
    """How many numbers describe a grid's shapes."""


class PairGeometry(EncoderOptions):
    """Measures how an object's pose, size, colour and copies change from each panel of a row to the next."""

    implementation = "analogyzoo_compact.pair_geometry:PairGeometryEncoder"

    name: str = "pair-geometry"
    size: PositiveInt = 192
    windows: list[PositiveInt] = Field(default=[1, 3, 4], min_length=1)
    """It looks for the object in the first cell of grids with this many columns."""
    hidden: PositiveInt = 192
    find_ink: bool = False
    """The grids begin where the ink does, not in the panel's corner. Frames and the paper's colour are taken out."""

    @property
    def reads_rows(self) -> bool:
        return True

    @property
    def compares_choices(self) -> bool:
        return self.find_ink

    @property
    def built_in(self) -> str:
        return "KiVA's columns and poses"


class GroupRules(ReasonerOptions):
    """Judges each group of features on its own, with shared weights, and adds up the verdicts."""

    implementation = "analogyzoo_compact.group_rules:GroupRulesReasoner"

    name: str = "group-rules"
    groups: PositiveInt = 8
    group_width: PositiveInt = 32
    """Features of another total width than `groups` times this are first projected to it."""
    hidden: PositiveInt = 192
    code: PositiveInt = 96


class Invariants(ReasonerOptions):
    """Learns weighted sums along a row, and favours the choice that keeps those which the other rows agree on."""

    implementation = "analogyzoo_compact.invariants:InvariantsReasoner"

    name: str = "invariants"
    sums: PositiveInt = 12
    map_sums: PositiveInt = 24
    """How many sums serve features that are maps."""
    hidden: PositiveInt = 24

    @property
    def built_in(self) -> str:
        return "RAVEN's steps of -2 to 2"


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [GroupedCnn, SlotGroups, SlotGrids, PairGeometry, GroupRules, Invariants]


@hookimpl
def analogyzoo_models() -> Iterable[Path]:
    return Path(__file__).parent.glob("models/*")
