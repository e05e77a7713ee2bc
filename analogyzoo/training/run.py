"""The run folder: a model folder, with `last.safetensors` to resume from and `metrics.jsonl`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from analogyzoo.base.cache import make_writable
from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import write_text
from analogyzoo.models.card import Card, model_card
from analogyzoo.models.folder import CARD, METRICS, README, RECIPE, SEEN, WEIGHTS
from analogyzoo.recipe import Recipe, load_saved_recipe, to_yaml
from analogyzoo.recipe.registry import Registry
from analogyzoo.recipe.yaml import update_yaml
from analogyzoo.training.resuming import changes_on_resuming

LAST = "last.safetensors"
LOCK = ".lock"
TRACKERS = "trackers"
BEFORE_A_CHECKPOINT = {METRICS, RECIPE, SEEN, WEIGHTS, TRACKERS}
"""All that a run writes before its first checkpoint is whole. It begins with the first of them."""


class Run:
    def __init__(self, path: Path, registry: Registry | None = None) -> None:
        self.path = path
        self.registry = registry

    @property
    def has_checkpoint(self) -> bool:
        return (self.path / LAST).exists()

    def admit(self, recipe: Recipe, resume: bool) -> Recipe:
        """The recipe to train with. It refuses to overwrite anything, or to continue a run as another one."""
        if self.path.exists() and not self.path.is_dir():
            raise ZooError(f"{self.path} is a file. Give a new folder.")
        names = {file.name for file in self.path.glob("[!.]*")}
        if not names or self._stopped_before_a_checkpoint(names):
            return recipe
        if not {RECIPE, WEIGHTS} <= names or not names & {CARD, LAST}:
            raise ZooError(f"{self.path} holds other files, such as {min(names)}. Give a new or empty folder.")
        if not resume:
            raise ZooError(f"{self.path} already holds a run. Continue it with --resume, or give a new folder.")
        if not self.has_checkpoint:
            raise ZooError(f"{self.path} has no {LAST} to resume from. Fine-tune it with train.start_from.")
        changes = changes_on_resuming(self.path / RECIPE, recipe, self.registry)
        return load_saved_recipe(self.path / RECIPE, self.registry, changes)

    @contextmanager
    def locked(self) -> Iterator[None]:
        make_writable(self.path)
        try:
            held = FileLock(self.path / LOCK).acquire(timeout=0)
        except Timeout:
            raise ZooError(f"another command is training in {self.path}.") from None
        with held:
            yield

    def begin(self, recipe: Recipe, step: int) -> None:
        """Write the recipe, and drop what was written after the checkpoint at `step`."""
        for name in (*BEFORE_A_CHECKPOINT, CARD, LAST, README):
            for scratch in self.path.glob(f".{name}.*.partial"):
                scratch.unlink()
        metrics = self.path / METRICS
        lines = metrics.read_text().splitlines(keepends=True) if metrics.exists() else []
        write_text(metrics, "".join(line for line in lines if line.endswith("\n") and json.loads(line)["step"] <= step))
        if not self.has_checkpoint:
            write_text(self.path / RECIPE, to_yaml(recipe))
            return
        self._remove_own_readme()
        saved = load_saved_recipe(self.path / RECIPE, self.registry)
        if saved != recipe:
            update_yaml(self.path / RECIPE, recipe.to_dict())

    def log(self, metrics: dict[str, float]) -> None:
        with (self.path / METRICS).open("a") as file:
            file.write(json.dumps(metrics) + "\n")

    def finish(self, recipe: Recipe, card: Card) -> None:
        card.write(self.path / CARD)
        if not (self.path / README).exists():
            write_text(self.path / README, model_card(self.path.resolve().name, recipe, card))

    def _stopped_before_a_checkpoint(self, names: set[str]) -> bool:
        """Such a run holds nothing to lose, unless somebody has written in its recipe."""
        if METRICS not in names or not names <= BEFORE_A_CHECKPOINT:
            return False
        lines = (self.path / METRICS).read_bytes().splitlines()
        recipe = (self.path / RECIPE).read_bytes() if RECIPE in names else b""
        is_own_recipe = recipe.startswith(b"benchmark:") and b"  weight: " in recipe and b"# " not in recipe
        is_own_log = all(b'{"step": '.startswith(line[:9]) for line in lines)
        return is_own_log and (is_own_recipe or (names == {METRICS} and not lines))

    def _remove_own_readme(self) -> None:
        """It is about to be outdated. One that somebody has edited stays as it is."""
        readme = self.path / README
        if not (readme.exists() and (self.path / CARD).exists()):
            return
        recipe = load_saved_recipe(self.path / RECIPE, self.registry)
        as_written = model_card(self.path.resolve().name, recipe, Card.read(self.path / CARD))
        if readme.read_text(encoding="utf-8", errors="replace") == as_written:
            readme.unlink()
