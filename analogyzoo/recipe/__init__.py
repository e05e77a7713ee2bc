"""Recipes: their schema, and reading them from YAML with `extends` and overrides."""

from analogyzoo.recipe.loading import load_benchmark, load_recipe, load_saved_recipe, to_yaml
from analogyzoo.recipe.schema import Augment, Recipe, Train

__all__ = ["Augment", "Recipe", "Train", "load_benchmark", "load_recipe", "load_saved_recipe", "to_yaml"]
