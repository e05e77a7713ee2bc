"""What a recipe says under `train`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
    PositiveFloat,
    PositiveInt,
    SerializationInfo,
)

from analogyzoo.base.task import Disturbance
from analogyzoo.recipe.options import SHARED, Options, Probability, refuse, saved_path

EPOCHS = re.compile(r"(\d{1,9}(?:\.\d+)?) ?epochs?")
OPERATIONAL = ("checkpoint_every", "workers", "trackers")
"""The keys that have no effect on the weights."""


def _duration(value: Any) -> int | str:
    epochs = EPOCHS.fullmatch(value) if isinstance(value, str) else None
    if (type(value) is int and value > 0) or (epochs and float(epochs[1]) > 0):
        return value
    raise refuse("", f"expected an integer greater than 0, or epochs as in `20 epochs`, got {value!r}.")


def _saved_model(model: str, info: SerializationInfo) -> str:
    """A name, a Hub id or a relative path stays as it was typed, unless it is to be shared."""
    return saved_path(Path(model), info) if Path(model).is_absolute() or info.context == SHARED else model


Beta = Annotated[float, Field(ge=0, lt=1)]
Duration = Annotated[int | str, PlainValidator(_duration)]
"""A number of steps, or a text such as `20 epochs`."""
ModelName = Annotated[str, PlainSerializer(_saved_model)]


def in_steps(duration: int | str, epoch: int) -> int:
    """`epoch` is the number of steps in one."""
    if isinstance(duration, int):
        return duration
    epochs = EPOCHS.fullmatch(duration)
    assert epochs
    return max(1, round(float(epochs[1]) * epoch))


class Group(Options):
    """Settings for the parameters below one dotted name, such as `encoder` or `reasoner.head`."""

    part: str
    lr: PositiveFloat | None = None
    weight_decay: NonNegativeFloat | None = None


class Optimizer(Options):
    name: Literal["adamw", "adam", "muon"] = "adamw"
    lr: PositiveFloat = 3e-4
    betas: Annotated[list[Beta], Field(min_length=2, max_length=2)] = Field(default=[0.9, 0.999])
    weight_decay: NonNegativeFloat = 0.0
    clip_norm: PositiveFloat | None = None
    groups: list[Group] = Field(default_factory=list)


class Schedule(Options):
    decay: Literal["none", "cosine", "linear"] = "none"
    warmup: Probability = 0.0
    """The share of the steps over which the rate rises."""
    every: Duration = 1
    """How often the decay moves."""
    restarts: list[Duration] = Field(default_factory=list)
    """When the warm-up and the decay begin again. They part the run into cycles, each with the whole schedule."""


class Augment(Options):
    """Probabilities per puzzle. A flip mirrors every panel of the puzzle in place."""

    flip_horizontal: Probability = 0.0
    flip_vertical: Probability = 0.0
    shuffle_choices: bool = False
    disturb: dict[Disturbance, Probability] = Field(default_factory=dict)
    """Each comes with a random strength."""


class Reuse(Options):
    """The first weights of one part, such as `encoder.first`, taken from a saved model."""

    part: str
    model: ModelName
    source: str | None = None
    """The part's name in that model, if it is another."""


class Train(Options):
    steps: Duration = 1000
    """Optimiser updates."""
    batch_size: PositiveInt = 32
    """Puzzles in one pass, over all processes together."""
    accumulation: PositiveInt = 1
    """Passes per update."""
    epoch_size: PositiveInt = 42_000
    """The puzzles in an epoch of an endless benchmark. A fixed one's epoch is one pass over it."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    optimizer: Optimizer = Optimizer()
    schedule: Schedule = Schedule()
    augment: Augment = Augment()

    validate_every: Duration | None = 500
    """And once at the end. With `null` the last weights are kept."""
    validation_limit: PositiveInt | None = None
    patience: PositiveInt | None = None
    """Stop after this many validations without a lower validation loss."""
    checkpoint_every: Duration = 100

    start_from: ModelName | None = None
    """A model whose weights are fine-tuned."""
    reuse: list[Reuse] = Field(default_factory=list)
    freeze: list[str] = Field(default_factory=list)
    fraction: Annotated[float, Field(gt=0, le=1)] = 1.0
    """Train on this share of each fixed training split."""

    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    workers: NonNegativeInt | None = None
    """Loader processes. By default one on a CPU with several cores, and up to sixteen for each GPU."""
    compile: bool = False
    """Run the model through `torch.compile`, which takes a minute or more to start."""
    trackers: list[Literal["tensorboard", "wandb"]] = Field(default_factory=list)

    @property
    def donors(self) -> list[str]:
        """The saved models that give it first weights."""
        return list(dict.fromkeys(filter(None, [self.start_from, *(each.model for each in self.reuse)])))
