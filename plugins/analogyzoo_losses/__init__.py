"""Losses over a puzzle's choices, and one that learns from its labels."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from analogyzoo.plugin import Component, Label, LossOptions, Options, Recipe, hookimpl, refuse


class Contrastive(LossOptions):
    """The right choice must outscore each wrong one by a margin."""

    implementation = "analogyzoo_losses.losses:ContrastiveLoss"

    name: str = "contrastive"
    margin: NonNegativeFloat = 0.05
    sum_negatives: bool = False
    """Sum over the wrong choices, as the paired ViT's code does, rather than average, as its report does."""


class OnRelations(LossOptions):
    def objection(self, recipe: Recipe) -> str | None:
        if recipe.reasoner.gives_context:
            return None
        return (
            f"'{self.name}' measures distances from the context's own vector, and '{recipe.reasoner.name}' gives "
            "none. Use 'contrastive', or a reasoner such as 'cosine'."
        )


class Triplet(OnRelations):
    """The right choice's relation must lie nearer to the context's than each wrong one's, by a margin."""

    implementation = "analogyzoo_losses.losses:TripletLoss"

    name: str = "triplet"
    margin: NonNegativeFloat = 0.5


class OnLogits(LossOptions):
    temperature: PositiveFloat = 1.0
    """Scores are divided by it. Cosines need a low one, such as 0.07."""

    @property
    def score_temperature(self) -> float:
        return self.temperature


class CrossEntropy(OnLogits):
    """Softmax cross-entropy over the choices."""

    implementation = "analogyzoo_losses.losses:CrossEntropyLoss"

    name: str = "cross-entropy"


class BinaryCrossEntropy(OnLogits):
    """Each choice is judged right or wrong on its own."""

    implementation = "analogyzoo_losses.losses:BinaryCrossEntropyLoss"

    name: str = "binary-cross-entropy"


class InfoNce(OnRelations, OnLogits):
    """The context's relation must pick out the right choice's from among all the choices in the batch."""

    implementation = "analogyzoo_losses.losses:InfoNceLoss"

    name: str = "info-nce"
    temperature: PositiveFloat = 0.1
    """The cosines between relations are divided by it."""


class Head(Options):
    """A linear read-out of one label."""

    label: str
    weight: PositiveFloat = 1.0
    source: Literal["features", "relations"] | None = None
    """By default the encoder's features for panel labels, and else the reasoner's relations if it has any."""
    map: str | None = None
    """The one map of the features to read, such as `vector`. By default, all of them."""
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

    implementation = "analogyzoo_losses.auxiliary:AuxiliaryLoss"
    trains_scores = False

    name: str = "auxiliary"
    heads: list[Head] = Field(default_factory=list)
    """By default, one for every label that the benchmark declares. A head whose label it lacks is skipped."""

    def heads_for(self, declared: dict[str, Label]) -> list[Head]:
        return self.heads or [Head(label=name) for name in declared]

    def labels_used(self, declared: dict[str, Label]) -> list[str]:
        return [head.label for head in self.heads_for(declared)]

    def objection(self, recipe: Recipe) -> str | None:
        declared = recipe.declared_labels
        if not declared and not self.heads:
            return f"'auxiliary' learns from labels, and '{recipe.benchmark.name}' declares none."
        for head in self.heads:
            label = declared.get(head.label)
            if label is None:
                continue
            if head.at is not None and len(head.at) != label.fields:
                return f"the label '{head.label}' has {label.fields} fields, so `at` needs as many groups."
            if head.source == "relations" and label.axis == "panel":
                return f"the label '{head.label}' describes panels, so it must be read from the features."
        return None


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [Contrastive, Triplet, CrossEntropy, BinaryCrossEntropy, InfoNce, Auxiliary]
