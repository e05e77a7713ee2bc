"""What decides a run's weights, apart from its data."""

from typing import Any

from analogyzoo.base.code import code_digest
from analogyzoo.recipe.schema import Recipe
from analogyzoo.recipe.training import OPERATIONAL


def training_code(recipe: Recipe) -> str:
    """A hash of the trainer, the shared layers and the recipe's model and losses."""
    parts = [*recipe.model_components, *(member for loss in recipe.loss for member in loss.family())]
    modules = [name for part in parts for name in (part.implementation, type(part).__module__)]
    return code_digest("analogyzoo.training.trainer", *modules)


def effective_settings(recipe: dict[str, Any]) -> dict[str, Any]:
    """A dumped recipe without the keys that have no effect on the weights."""
    train = {key: value for key, value in recipe["train"].items() if key not in OPERATIONAL}
    return recipe | {"train": train}
