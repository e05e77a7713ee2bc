"""`last.safetensors`: the latest weights, the optimiser's moments and the run's counters."""

from collections import defaultdict
from pathlib import Path
from typing import Any, Literal

import torch
from pydantic import Field
from torch import Tensor
from torch.optim import Optimizer

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import Stored
from analogyzoo.models.card import Card
from analogyzoo.models.folder import CARD, WEIGHTS
from analogyzoo.nn.weights import below, distinct_state, load_state, read_tensors, write_tensors
from analogyzoo.training.learner import Learner
from analogyzoo.training.run import LAST


class Counters(Stored):
    """They are saved inside the checkpoint, so the two always agree."""

    format: Literal[1] = 1
    card: Card
    data: str
    """A fingerprint of the training puzzles."""
    validation_data: str | None = None
    best_lead: float | None = None
    best_loss: float | None = None
    stale: int = 0
    """Validations since the loss last fell."""
    scaler: dict[str, Any] = Field(default_factory=dict)


def save_checkpoint(folder: Path, learner: Learner, optimizer: Optimizer, counters: Counters, chosen: bool) -> None:
    """If the weights are `chosen`, they become the model's too. Frozen ones are kept only there."""
    if chosen:
        write_tensors(folder / WEIGHTS, distinct_state(learner.model))
    frozen = _frozen_names(learner)
    tensors = {name: tensor for name, tensor in distinct_state(learner).items() if name not in frozen}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer.{index}.{name}": torch.as_tensor(value).float() for name, value in moments.items()}
    write_tensors(folder / LAST, tensors, counters.model_dump_json())
    counters.card.write(folder / CARD)


def restore_checkpoint(folder: Path, learner: Learner, optimizer: Optimizer) -> Counters:
    tensors, note = read_tensors(folder / LAST)
    counters = Counters.parse(note, folder / LAST)
    weights = {name: tensor for name, tensor in tensors.items() if not name.startswith("optimizer.")}
    if missing := _frozen_names(learner) - weights.keys():
        chosen, _ = read_tensors(folder / WEIGHTS)
        weights |= {f"model.{name}": tensor for name, tensor in chosen.items() if f"model.{name}" in missing}
    try:
        load_state(learner, weights)
    except ZooError as error:
        raise ZooError(f"{folder / LAST} does not fit its recipe: {error}.") from None

    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    moments: dict[int, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in below("optimizer", tensors).items():
        index, name = key.split(".")
        owner = parameters[int(index)]
        # A fused optimiser needs each moment laid out in memory like its parameter.
        moments[int(index)][name] = torch.empty_like(owner).copy_(tensor) if tensor.shape == owner.shape else tensor
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return counters


def _frozen_names(learner: Learner) -> set[str]:
    return {f"model.{name}" for name, parameter in learner.model.named_parameters() if not parameter.requires_grad}
