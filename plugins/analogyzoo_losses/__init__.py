"""Losses over a puzzle's choices."""

from pydantic import NonNegativeFloat, PositiveFloat

from analogyzoo.plugin import Component, LossOptions, Recipe, hookimpl


class Contrastive(LossOptions):
    """The right choice must outscore each wrong one by a margin."""

    implementation = "analogyzoo_losses.losses:ContrastiveLoss"

    name: str = "contrastive"
    margin: NonNegativeFloat = 0.05
    sum_negatives: bool = False
    """Sum over the wrong choices, as the paired ViT's code does, rather than average, as its report does."""


class Triplet(LossOptions):
    """The right choice's relation must lie nearer to the context's than each wrong one's, by a margin."""

    implementation = "analogyzoo_losses.losses:TripletLoss"

    name: str = "triplet"
    margin: NonNegativeFloat = 0.5

    def objection(self, recipe: Recipe) -> str | None:
        if recipe.reasoner.gives_context:
            return None
        return (
            f"'triplet' measures distances from the context's own vector, and '{recipe.reasoner.name}' gives "
            "none. Use 'contrastive', or a reasoner such as 'cosine'."
        )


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


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [Contrastive, Triplet, CrossEntropy, BinaryCrossEntropy]
