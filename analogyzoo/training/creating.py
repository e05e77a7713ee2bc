"""A recipe's model as it stands before its first step."""

from os import PathLike
from pathlib import Path

from analogyzoo.nn.model import Model
from analogyzoo.nn.module import ZooModule
from analogyzoo.recipe import Recipe, load_recipe
from analogyzoo.recipe.loading import Overrides
from analogyzoo.recipe.registry import Registry
from analogyzoo.training.initial import initialise


def create_model(
    recipe: str | PathLike[str] | Recipe, overrides: Overrides = (), registry: Registry | None = None
) -> ZooModule:
    """An untrained `nn.Module` on the CPU, with any pretrained or reused weights that the recipe names."""
    name = "model" if isinstance(recipe, Recipe) else Path(recipe).stem
    recipe = load_recipe(recipe, overrides, registry).settled()
    network = Model(recipe)
    card, _ = initialise(network, recipe, registry)
    return ZooModule(network, recipe, name, card.provenance.pretrained)
