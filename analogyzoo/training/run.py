"""The run folder: a model folder, with `last.safetensors` to resume from and `metrics.jsonl`."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import torch
from filelock import FileLock, Timeout
from pydantic import Field

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import Stored, write_text
from analogyzoo.models.folder import CARD, LAST, METRICS, README, RECIPE, WEIGHTS, Card, ModelFolder
from analogyzoo.models.sharing import model_card
from analogyzoo.nn.weights import below, read_tensors, write_tensors
from analogyzoo.recipe import Recipe, load_saved_recipe, to_yaml
from analogyzoo.recipe.registry import Registry
from analogyzoo.training.learner import Learner

LOCK = ".lock"
MAY_CHANGE = (
    "train.steps",
    "train.patience",
    "train.checkpoint_every",
    "train.precision",
    "train.workers",
    "train.compile",
    "train.trackers",
)
"""What a resumed run may change, besides where its data lies."""


class State(Stored):
    """The counters of a run. They are saved inside its checkpoint, so the two always agree."""

    format: Literal[1] = 1
    card: Card
    data: str
    """A fingerprint of the training puzzles."""
    best_loss: float | None = None
    stale: int = 0
    """Validations since the loss last fell."""
    scaler: dict[str, Any] = Field(default_factory=dict)


class Run:
    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self, recipe: Recipe, resume: bool, registry: Registry | None) -> None:
        """Refuse to overwrite anything, or to continue a run as another one."""
        if self.path.exists() and not self.path.is_dir():
            raise ZooError(f"{self.path} is a file. Give a new folder.")
        if not any(not file.name.startswith(".") for file in self.path.glob("*")):
            return
        if not (self.path / RECIPE).exists():
            raise ZooError(f"{self.path} holds other files. Give a new or empty folder.")
        if not resume:
            raise ZooError(f"{self.path} already holds a run. Continue it with --resume, or give a new folder.")
        if (self.path / CARD).exists() and not (self.path / LAST).exists():
            raise ZooError(f"{self.path} has no {LAST} to resume from. Fine-tune it with train.start_from.")
        before, now = (
            flat(load_saved_recipe(self.path / RECIPE, registry).to_dict()),
            flat(recipe.to_dict()),
        )
        changes = [
            f"{key} was {before.get(key)} and is now {now.get(key)}"
            for key in before | now
            if before.get(key) != now.get(key)
            and not key.startswith(MAY_CHANGE)
            and not key.endswith((".path", ".objects"))
        ]
        if changes:
            raise ZooError(f"{self.path} was begun with another recipe: {'; '.join(changes[:5])}. Give a new folder.")

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.path / LOCK).acquire(timeout=0)
        except Timeout:
            raise ZooError(f"another command is training in {self.path}.") from None
        with held:
            yield

    def begin(self, recipe: Recipe, step: int) -> None:
        """Write the recipe, and drop what was written after the checkpoint at `step`."""
        write_text(self.path / RECIPE, to_yaml(recipe))
        for scratch in self.path.glob(".*.partial"):
            scratch.unlink()
        metrics = self.path / METRICS
        lines = metrics.read_text().splitlines(keepends=True) if metrics.exists() else []
        write_text(
            metrics,
            "".join(line for line in lines if line.endswith("\n") and json.loads(line)["step"] <= step),
        )

    def log(self, metrics: dict[str, float]) -> None:
        with (self.path / METRICS).open("a") as file:
            file.write(json.dumps(metrics) + "\n")

    def save(self, learner: Learner, optimizer: torch.optim.Optimizer, state: State, chosen: bool) -> None:
        """Save the checkpoint, and the weights as the model's if they are `chosen`."""
        if chosen:
            write_tensors(self.path / WEIGHTS, learner.model.state_dict())
        moments = {
            f"optimizer.{index}.{name}": torch.as_tensor(value).float()
            for index, values in optimizer.state_dict()["state"].items()
            for name, value in values.items()
        }
        write_tensors(self.path / LAST, learner.state_dict() | moments, state.model_dump_json())
        state.card.write(self.path / CARD)

    def finish(self, recipe: Recipe, card: Card) -> None:
        write_text(self.path / README, model_card(ModelFolder(self.path.resolve().name, self.path, recipe, card)))
        card.write(self.path / CARD)

    def restore(self, learner: Learner, optimizer: torch.optim.Optimizer) -> State | None:
        if not (self.path / LAST).exists():
            return None
        tensors, note = read_tensors(self.path / LAST)
        state = State.parse(note, self.path / LAST)
        learner.load_state_dict({name: tensors[name] for name in learner.state_dict()})
        parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
        moments: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, tensor in below("optimizer", tensors).items():
            index, name = key.split(".")
            owner = parameters[int(index)]
            # A fused optimiser needs each moment laid out in memory like its parameter.
            moments[int(index)][name] = torch.empty_like(owner).copy_(tensor) if tensor.shape == owner.shape else tensor
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        return state


def flat(settings: Any, key: str = "") -> dict[str, Any]:
    if not isinstance(settings, dict | list):
        return {key[1:]: settings}
    items = settings.items() if isinstance(settings, dict) else enumerate(settings)
    return {path: leaf for name, value in items for path, leaf in flat(value, f"{key}.{name}").items()}
