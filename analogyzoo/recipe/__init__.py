"""Options, the registry of plugins, and recipes. Nothing here imports torch."""

from analogyzoo.recipe.loading import load_benchmark, load_recipe, load_saved_recipe, to_yaml
from analogyzoo.recipe.schema import Recipe
from analogyzoo.recipe.training import Augment, Train

__all__ = ["Augment", "Recipe", "Train", "load_benchmark", "load_recipe", "load_saved_recipe", "to_yaml"]
