"""The model folder: `recipe.yaml`, `model.safetensors` and `model.json`. Nothing here imports torch."""

import os
import re
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.base.storage import Stored, digest
from analogyzoo.recipe import Recipe, load_saved_recipe
from analogyzoo.recipe.registry import Registry, installed

RECIPE, WEIGHTS, CARD = "recipe.yaml", "model.safetensors", "model.json"
README, LAST, METRICS = "README.md", "last.safetensors", "metrics.jsonl"
HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class Provenance(BaseModel):
    """All that a model has learnt from, including through the model that it was fine-tuned from."""

    official: list[str] = []
    """Benchmarks read from files."""
    generated: list[str] = []
    labels: list[str] = []
    pretrained: list[str] = []

    @classmethod
    def of(cls, recipe: Recipe, parent: "Provenance | None" = None) -> "Provenance":
        own = {
            "official": [source.title for source in recipe.sources if not source.generated],
            "generated": [source.title for source in recipe.sources if source.generated],
            "labels": list(recipe.labels),
            "pretrained": [] if parent else recipe.pretrained_backbones,
        }
        return cls(**{key: sorted({*own[key], *inherited}) for key, inherited in parent or cls()})

    @property
    def supervision(self) -> str:
        return "answers + labels" if self.labels else "answers only"

    def training_data(self, benchmark: str) -> str:
        """How its training data stands to the benchmark that it is scored on."""
        kinds = {"own split" if name == benchmark else "transfer" for name in self.official}
        kinds |= {"generated"} if self.generated else set()
        return kinds.pop() if len(kinds) == 1 else "mix"


class Card(Stored):
    """`model.json`: how the chosen weights came about."""

    format: Literal[1] = 1
    provenance: Provenance
    parameters: int
    step: int = 0
    """The step at which the weights were chosen."""
    validation_accuracy: float | None = None
    steps_trained: int = 0
    finished: bool = False
    training_seconds: float = 0.0
    hardware: str = ""
    chosen_on: list[str] = Field(default_factory=list)
    """Digests of the puzzles that chose the weights, where they come from a split that is also scored."""


@dataclass(frozen=True)
class ModelFolder:
    name: str
    path: Path
    recipe: Recipe
    card: Card

    @classmethod
    def find(cls, model: str | PathLike[str], registry: Registry | None = None) -> "ModelFolder":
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
        return digest((self.path / WEIGHTS).read_bytes())


def _downloaded(hub_id: str) -> Path:
    """Only the three files of a model folder are fetched, whatever else the repository holds."""
    from huggingface_hub import snapshot_download

    try:
        endpoint = os.environ.get("HF_ENDPOINT")
        return Path(snapshot_download(hub_id, allow_patterns=[RECIPE, WEIGHTS, CARD], endpoint=endpoint))
    except Exception as error:  # its errors come from whichever HTTP library its version uses
        raise ZooError(
            f"'{hub_id}' is no folder here, and did not load from the Hub ({type(error).__name__})."
        ) from None
