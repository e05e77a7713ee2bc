"""What a run's recipe may change when it resumes."""

from pathlib import Path
from typing import Any

from analogyzoo.base.errors import ZooError
from analogyzoo.base.trees import as_typed, differing_keys, flatten
from analogyzoo.recipe import Recipe, load_saved_recipe
from analogyzoo.recipe.loading import recipe_as_stated
from analogyzoo.recipe.registry import Registry
from analogyzoo.recipe.training import OPERATIONAL

MAY_CHANGE = (
    "steps",
    "schedule.restarts",
    "patience",
    "validate_every",
    "validation_limit",
    "precision",
    "compile",
    *OPERATIONAL,
)
"""Below `train`."""
MAY_CHANGE_IN_BENCHMARKS = ("validation_size", "test_size")


def changes_on_resuming(path: Path, recipe: Recipe, registry: Registry | None) -> dict[str, Any]:
    """The overrides that bring the recipe saved at `path` up to `recipe`. It refuses those that make another run."""
    saved = load_saved_recipe(path, registry)
    before = flatten(saved.to_dict())
    now = flatten(recipe.to_dict())
    # What was only inferred for the new recipe gives way to what the run began with.
    stated = recipe.model_dump(mode="json", exclude_unset=True)
    uninferred = flatten(recipe_as_stated(stated, "the recipe", registry).to_dict())
    permitted = _permitted(saved, recipe)

    changes = {}
    refused = []
    for key in differing_keys([before, now]):
        if key in permitted:
            changes[key] = now[key]
        elif uninferred.get(key) == now.get(key) or uninferred.get(key) not in (before.get(key), None):
            refused.append(f"{key} was {as_typed(before.get(key))} and is now {as_typed(now.get(key))}")
    if refused:
        raise ZooError(
            f"{path.parent} was begun with another recipe: {'; '.join(refused[:5])}. "
            f"Give a new folder, or continue it as it was by giving {path} as the recipe."
        )
    return changes


def _permitted(saved: Recipe, recipe: Recipe) -> set[str]:
    """Data may move, since its fingerprint is checked. An update may be cut into other passes."""
    keys = {f"train.{key}" for key in MAY_CHANGE}
    if saved.train.batch_size * saved.train.accumulation == recipe.train.batch_size * recipe.train.accumulation:
        keys |= {"train.batch_size", "train.accumulation"}
    for index, (before, now) in enumerate(zip(saved.sources, recipe.sources, strict=False)):
        prefix = f"benchmark.mix.{index - 1}" if index else "benchmark"
        for key, value in [*before, *now]:
            if before.name == now.name and (isinstance(value, Path) or key in MAY_CHANGE_IN_BENCHMARKS):
                keys.add(f"{prefix}.{key}")
    return keys
