"""A track is a fixed protocol: every design gets the same puzzles, the same labels and the same arithmetic."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.recipe import Recipe, load_recipe
from analogyzoo.recipe.loading import Overrides, recipe_from
from analogyzoo.recipe.registry import Registry
from analogyzoo.recipe.training import OPERATIONAL
from analogyzoo.recipe.yaml import read_yaml
lazy from analogyzoo.training.cost import training_gflops

OWN_TRAINING = ("optimizer", "seed", "precision", "compile", *OPERATIONAL)
"""What a design may set under `train`."""
OWN_KEYS = ("encoder", "reasoner", "loss", "score_columns", *(f"train.{key}" for key in OWN_TRAINING))


@dataclass(frozen=True)
class Track:
    folder: Path
    registry: Registry
    teraflops: float
    """The budget for training one design."""
    benchmarks: list[str]
    """A design trains on all of them at once, in equal shares."""
    supervision: dict[str, Any]
    """The loss on labels, which joins a design's own losses on the answers."""
    train: dict[str, Any]

    @classmethod
    def named(cls, name: str, registry: Registry) -> Self:
        tracks = registry.tracks()
        if name not in tracks:
            raise ZooError(unknown("track", name, tracks))
        return cls(tracks[name], registry, **read_yaml(tracks[name] / "track.yaml", f"the track '{name}'"))

    @property
    def summary(self) -> str:
        summary = f"Each design trained once, on all the columns together, for {self.teraflops:g} TFLOP."
        trained = {path.name.partition("--")[0] for path in self.results}
        missing = [name for name in self.designs if name not in trained]
        return f"{summary} No results come with {', '.join(missing)}; --recipe NAME trains one." if missing else summary

    @property
    def results(self) -> list[Path]:
        return sorted(self.folder.glob("results/*.json"))

    @property
    def designs(self) -> dict[str, Path]:
        """Its own rows' recipes, at the sizes and learning rates that were chosen for it."""
        return {path.stem: path for path in sorted(self.folder.glob("designs/*.yaml"))}

    def entry(self, design: str | PathLike[str], overrides: Overrides = ()) -> Recipe:
        """The recipe that trains a design under this protocol, for as many steps as the budget pays for."""
        self._check(overrides)
        recipe = self._under_protocol(load_recipe(self.designs.get(str(design), design), overrides, self.registry))
        steps = int(1000 * self.teraflops / (training_gflops(recipe, self.registry) * recipe.train.batch_size))
        if not steps:
            raise ZooError(f"{design}: one step costs more than the track's {self.teraflops:g} TFLOP. Make it smaller.")
        return load_recipe(recipe, {"train.steps": steps}, self.registry)

    def _under_protocol(self, design: Recipe) -> Recipe:
        stated = design.model_dump(mode="json", exclude_unset=True)
        declared = design.declared_labels
        losses = [loss.model_dump(mode="json") for loss in design.loss if not loss.labels_used(declared)]
        first, *others = self.benchmarks
        settings = stated | {
            "benchmark": {"name": first, "mix": others},
            "loss": [*losses, self.supervision],
            "train": self.train | {key: value for key, value in stated.get("train", {}).items() if key in OWN_TRAINING},
        }
        return recipe_from(settings, f"the track '{self.folder.name}'", self.registry)

    def _check(self, overrides: Overrides) -> None:
        for key in overrides if isinstance(overrides, Mapping) else (each.partition("=")[0] for each in overrides):
            if not any(f"{key}.".startswith(f"{own}.") for own in OWN_KEYS):
                raise ZooError(f"the track fixes `{key}`. A design may change only {', '.join(OWN_KEYS)}.")
