"""Where a leaderboard keeps its runs. One is reused exactly while its settings, its data and its code are the same."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import digest
from analogyzoo.models.card import Card
from analogyzoo.models.folder import CARD, RECIPE, ModelFolder
from analogyzoo.recipe import Recipe, load_saved_recipe
from analogyzoo.recipe.identity import effective_settings, training_code
from analogyzoo.recipe.registry import Registry

LONG_SECONDS = 3600
"""An outdated run that took this long is not trained again unasked."""


def run_folder(root: Path, name: str, recipe: Recipe, registry: Registry) -> Path:
    settings = effective_settings(recipe.to_dict())
    # The data and the models that give it weights count by their content, and not by where they lie.
    settings["benchmark"] = list(_data(recipe))
    settings["train"] |= {
        "start_from": recipe.train.start_from and _weights(recipe.train.start_from, registry),
        "reuse": [(each.part, each.source, _weights(each.model, registry)) for each in recipe.train.reuse],
    }
    parent = root / f"{recipe.benchmark.name.replace('/', '-')}--{digest(settings, training_code(recipe))}"
    begun = sorted(file.parent for file in parent.glob(f"*/{RECIPE}"))  # perhaps under another name
    return begun[0] if begun else parent / name


def card_of(run: Path) -> Card | None:
    return Card.read(run / CARD) if (run / CARD).exists() else None


def long_outdated_run(root: Path, recipe: Recipe, registry: Registry) -> tuple[Path, Card] | None:
    """A run of this very recipe, from other code or other data, that took hours."""
    wanted = effective_settings(recipe.to_dict())
    for run in sorted(file.parent for file in root.glob(f"*/*/{CARD}")):
        with suppress(ZooError):
            card = Card.read(run / CARD)
            if card.training_seconds < LONG_SECONDS:
                continue
            if effective_settings(load_saved_recipe(run / RECIPE, registry).to_dict()) == wanted:
                return run, card
    return None


def _data(recipe: Recipe) -> Iterator[Any]:
    for source in recipe.sources:
        benchmark = source.build()
        validates = recipe.train.validate_every and "validation" in benchmark.splits()
        splits = [benchmark.find_split("train"), *(["validation"] if validates else [])]
        yield source.name, source.weight, source.disturb, list(map(benchmark.split_stamp, splits))


def _weights(model: str, registry: Registry) -> str:
    return ModelFolder.find(model, registry).weights_digest()
