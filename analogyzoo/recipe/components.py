"""The options of encoders, reasoners, losses and solvers."""

from typing import ClassVar, Literal, Self

from pydantic import PositiveFloat, PositiveInt, SerializeAsAny, model_validator

from analogyzoo.base.task import LARGEST_PANEL, Label, PanelFormat, Resize
from analogyzoo.recipe.options import Component, refuse


class EncoderOptions(Component):
    """Its implementation is an `Encoder`, built from `(options, grid)`."""

    kind = "encoder"

    @property
    def reads_rows(self) -> bool:
        """Whether it reads a whole row at once, and so turns an R x C grid into an R x 1 grid."""
        return False

    @property
    def pretrained_backbone(self) -> str | None:
        """The name of the outside weights that training starts from, if any."""
        return None

    @property
    def compares_choices(self) -> bool:
        """Whether one choice's features may depend on the other choices, as when all the panels are cropped alike."""
        return any(value.compares_choices for _, value in self if isinstance(value, EncoderOptions))

    def in_colour(self) -> Self:
        """The options for coloured puzzles. Only those that a recipe leaves unstated change."""
        nested = {key: value.in_colour() for key, value in self if isinstance(value, EncoderOptions)}
        return self.inferring(**nested)

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        size = getattr(self, "size", None)
        if isinstance(size, int) and size > LARGEST_PANEL:
            raise refuse("size", f"{size:,} is past the limit of {LARGEST_PANEL:,} pixels for a panel's side.")
        return self


class PanelEncoderOptions(EncoderOptions):
    """For an encoder that can take panels of any size and in grey or colour."""

    size: PositiveInt = 80
    channels: Literal[1, 3] = 1
    """Unless it is stated, it is 3 where a benchmark of the recipe has colour."""
    resize: Resize = "bilinear"

    @property
    def format(self) -> PanelFormat:
        return PanelFormat(self.size, self.channels, self.resize)

    def in_colour(self) -> Self:
        options = super().in_colour()
        return options if "channels" in self.model_fields_set else options.inferring(channels=3)


class BackboneOptions(EncoderOptions):
    """Its implementation is a `BackboneEncoder`."""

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


class ReasonerOptions(Component):
    """Its implementation is a `Reasoner`, built from `(options, feature_spec)`."""

    kind = "reasoner"
    compares_choices: ClassVar[bool] = False
    """Whether one choice's score may depend on the other choices."""
    gives_context: ClassVar[bool] = False
    """Whether its verdict holds the context's own relation vector."""
    reads_columns: ClassVar[bool] = False
    """Whether it looks down the columns itself, and so needs no transposed puzzle."""


class LossOptions(Component):
    """Its implementation is a `Loss`, built from `(options, model_spec)`."""

    kind = "loss"
    trains_scores: ClassVar[bool] = True
    """If not, it only serves beside a loss that does."""

    weight: PositiveFloat = 1.0

    @property
    def score_temperature(self) -> float | None:
        """What scores are divided by to become logits, if it trains them as such."""
        return None

    def labels_used(self, declared: dict[str, Label]) -> list[str]:
        """Which of a benchmark's labels it learns from."""
        return []


class SolverOptions(Component):
    """Its implementation is a `Solver`, built from `(options)`."""

    kind = "solver"
    baseline: ClassVar[bool] = False
    """Whether every leaderboard shows it."""


AnyEncoder = SerializeAsAny[EncoderOptions]
AnyReasoner = SerializeAsAny[ReasonerOptions]
AnyLoss = SerializeAsAny[LossOptions]
