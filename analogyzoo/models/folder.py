"""The model folder. Nothing here imports torch."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

lazy from huggingface_hub import snapshot_download

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.base.storage import file_digest, replacing
from analogyzoo.models.card import Card, Provenance
from analogyzoo.recipe import Recipe, load_saved_recipe
from analogyzoo.recipe.registry import Registry, installed

RECIPE = "recipe.yaml"
WEIGHTS = "model.safetensors"
CARD = "model.json"
README = "README.md"
METRICS = "metrics.jsonl"
SEEN = "seen.bin"
"""Eight bytes of hash for each fixed puzzle that trained the model or chose its weights."""
HASH_BYTES = 8
HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@dataclass(frozen=True)
class ModelFolder:
    name: str
    path: Path
    recipe: Recipe
    card: Card

    @classmethod
    def find(cls, model: str | PathLike[str], registry: Registry | None = None) -> ModelFolder:
        """Open a bundled model by its name, a folder that `train` wrote, or a model on the Hub by its id."""
        registry = registry or installed()
        bundled = registry.models()
        path = bundled.get(model) if isinstance(model, str) else None
        path = path or Path(model).expanduser()
        if path.name == WEIGHTS:
            path = path.parent
        if isinstance(model, str) and HUB_ID.fullmatch(model) and not Path(model.partition("/")[0]).exists():
            return replace(cls.find(_downloaded(model), registry), name=model.partition("/")[2])
        if not path.is_dir():
            if str(model) in registry.recipes():
                raise ZooError(f"'{model}' is a recipe, with no weights yet: analogyzoo train {model} --out DIR")
            raise ZooError(f"{unknown('model', model, bundled)} Nor is there a folder of that name.")
        if missing := [name for name in (RECIPE, WEIGHTS, CARD) if not (path / name).is_file()]:
            raise ZooError(
                f"{path} is not a model folder: it has no {', '.join(missing)}. "
                "If its training was cut short, continue it with --resume."
            )
        return cls(path.resolve().name, path, load_saved_recipe(path / RECIPE, registry), Card.read(path / CARD))

    def weights_digest(self) -> str:
        return file_digest(self.path / WEIGHTS)

    def seen_digest(self) -> str | None:
        return file_digest(self.path / SEEN) if (self.path / SEEN).exists() else None

    @cached_property
    def seen(self) -> set[str] | None:
        """The `content` of the puzzles in `SEEN`. None for a folder without that file."""
        return read_seen(self.path)

    @property
    def provenance(self) -> Provenance:
        """The card's. Where that has no regimes, they follow from the recipe."""
        provenance = self.card.provenance
        if provenance.withheld:
            return provenance
        withheld = Provenance.joined(map(Provenance.of, self.recipe.sources)).withheld
        if self.recipe.train.start_from:  # nothing is known of what its parent left out
            withheld = {style: [] for style in withheld}
        return provenance.model_copy(update={"withheld": withheld})


def read_seen(folder: Path) -> set[str] | None:
    if not (folder / SEEN).exists():
        return None
    return set((folder / SEEN).read_bytes().hex(" ", HASH_BYTES).split())


def write_seen(folder: Path, contents: Iterable[str]) -> None:
    with replacing(folder / SEEN) as scratch:
        scratch.write_bytes(bytes.fromhex("".join(sorted(contents))))


def _downloaded(hub_id: str) -> Path:
    """Only the files of a model folder are fetched, whatever else the repository holds."""
    try:
        endpoint = os.environ.get("HF_ENDPOINT")
        return Path(snapshot_download(hub_id, allow_patterns=[RECIPE, WEIGHTS, CARD, SEEN], endpoint=endpoint))
    except Exception as error:  # its errors come from whichever HTTP library its version uses
        raise ZooError(
            f"'{hub_id}' is no folder here, and did not load from the Hub ({type(error).__name__})."
        ) from None
