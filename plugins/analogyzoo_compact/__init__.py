"""Small models that train on a CPU, their bundled weights, and the loss that learns from labels.

All the encoders but `slot-grids` give their vector in equal *groups*, meant to hold one attribute each. `group-rules`
judges every group with the same weights, and `auxiliary` ties each group to a label.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from analogyzoo.plugin import (
    Component,
    EncoderOptions,
    Label,
    LossOptions,
    Options,
    PanelEncoderOptions,
    ReasonerOptions,
    Recipe,
    hookimpl,
    refuse,
    unknown,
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


class Slots(EncoderOptions):
    size: Annotated[int, Field(ge=32)] = 160
    grids: list[SlotGrid] = Field(default_factory=lambda: list(map(SlotGrid.model_validate, RAVEN_GRIDS)), min_length=1)
    hidden: PositiveInt = 64
    code: PositiveInt = 48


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

    @property
    def reads_rows(self) -> bool:
        return True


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


class Head(Options):
    """A linear read-out of one label."""

    label: str
    weight: PositiveFloat = 1.0
    source: Literal["features", "relations"] | None = None
    """By default the encoder's features for panel labels, and else the reasoner's relations if it has any."""
    groups: PositiveInt = 1
    at: list[NonNegativeInt] | None = None
    """The source is cut into `groups` equal parts, and field i of the label is read from part `at[i]`."""

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if max(self.at or [0]) >= self.groups:
            raise refuse("at", f"there are only {self.groups} groups, counted from 0.")
        return self


class Auxiliary(LossOptions):
    """Predicts a benchmark's labels from the features or the relations. Use it beside a loss on the scores."""

    implementation = "analogyzoo_compact.auxiliary:AuxiliaryLoss"
    trains_scores = False

    name: str = "auxiliary"
    heads: list[Head] = Field(default_factory=list)
    """By default, one for every label that the benchmark declares."""

    def heads_for(self, declared: dict[str, Label]) -> list[Head]:
        return self.heads or [Head(label=name) for name in declared]

    def labels_used(self, declared: dict[str, Label]) -> list[str]:
        return [head.label for head in self.heads_for(declared)]

    def objection(self, recipe: Recipe) -> str | None:
        declared = recipe.declared_labels
        if not declared:
            return f"'auxiliary' learns from labels, and '{recipe.benchmark.name}' declares none."
        for head in self.heads:
            if head.label not in declared:
                return unknown("label", head.label, declared)
            label = declared[head.label]
            if head.at is not None and len(head.at) != label.fields:
                return f"the label '{head.label}' has {label.fields} fields, so `at` needs as many groups."
            if head.source == "relations" and label.axis == "panel":
                return f"the label '{head.label}' describes panels, so it must be read from the features."
        return None


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [GroupedCnn, SlotGroups, SlotGrids, PairGeometry, GroupRules, Invariants, Auxiliary]


@hookimpl
def analogyzoo_models() -> Iterable[Path]:
    return Path(__file__).parent.glob("models/*")
