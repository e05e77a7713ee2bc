"""What a recipe may say, and which combinations are refused."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PlainSerializer,
    PositiveFloat,
    PositiveInt,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    field_serializer,
    field_validator,
    model_validator,
)

from analogyzoo.base.task import Label
from analogyzoo.recipe.benchmarks import AnyBenchmark, BenchmarkOptions
from analogyzoo.recipe.options import (
    SHARED,
    AnyEncoder,
    AnyLoss,
    AnyReasoner,
    Component,
    EncoderOptions,
    Options,
    Probability,
    refuse,
    saved_path,
)

Beta = Annotated[float, Field(ge=0, lt=1)]


def _saved_model(model: str, info: SerializationInfo) -> str:
    """A name, a Hub id or a relative path stays as it was typed, unless it is to be shared."""
    return saved_path(Path(model), info) if Path(model).is_absolute() or info.context == SHARED else model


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
    """The share of all steps over which the rate rises."""
    every: PositiveInt = 1
    """The decay moves once in this many steps."""


class Augment(Options):
    """Probabilities per puzzle. A flip mirrors every panel of the puzzle in place."""

    flip_horizontal: Probability = 0.0
    flip_vertical: Probability = 0.0
    shuffle_choices: bool = False


class Train(Options):
    steps: PositiveInt = 1000
    """Optimiser updates."""
    batch_size: PositiveInt = 32
    """Puzzles in one pass, over all processes together."""
    accumulation: PositiveInt = 1
    """Passes per update."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    optimizer: Optimizer = Optimizer()
    schedule: Schedule = Schedule()
    augment: Augment = Augment()

    validate_every: PositiveInt | None = 500
    """In steps, and once at the end. With `null` the last weights are kept."""
    validation_limit: PositiveInt | None = None
    patience: PositiveInt | None = None
    """Stop after this many validations without a lower validation loss."""
    checkpoint_every: PositiveInt = 100

    start_from: Annotated[str, PlainSerializer(_saved_model)] | None = None
    """A model whose weights are fine-tuned."""
    freeze: list[str] = Field(default_factory=list)
    fraction: Annotated[float, Field(gt=0, le=1)] = 1.0
    """Train on this share of each fixed training split."""

    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    workers: NonNegativeInt | None = None
    """Loader processes. By default none on a CPU, and up to sixteen for each GPU."""
    compile: bool = False
    """Run the model through `torch.compile`, which takes a minute or more to start."""
    trackers: list[Literal["tensorboard", "wandb"]] = Field(default_factory=list)


class Recipe(Options):
    benchmark: AnyBenchmark
    encoder: AnyEncoder
    reasoner: AnyReasoner
    loss: Annotated[list[AnyLoss], Field(min_length=1)]
    score_columns: bool = False
    """Also score the transposed puzzle, and add the scores."""
    train: Train = Train()

    @property
    def sources(self) -> list[BenchmarkOptions]:
        """Every benchmark that it trains on."""
        return [self.benchmark, *self.benchmark.mix]

    @property
    def components(self) -> list[Component]:
        return [kin for _, component in self._parts() for kin in component.family()]

    @property
    def pretrained_backbones(self) -> list[str]:
        encoders = [kin for kin in self.encoder.family() if isinstance(kin, EncoderOptions)]
        return [encoder.pretrained_backbone for encoder in encoders if encoder.pretrained_backbone]

    @property
    def declared_labels(self) -> dict[str, Label]:
        return {name: label for source in self.sources for name, label in source.labels.items()}

    @property
    def labels(self) -> dict[str, Label]:
        """The labels that training learns from."""
        declared = self.declared_labels
        return {name: declared[name] for loss in self.loss for name in loss.labels_used(declared)}

    def to_dict(self, shared: bool = False) -> dict[str, Any]:
        """`shared` cuts each path down to its last name."""
        return self.model_dump(mode="json", context=SHARED if shared else None)

    def _parts(self) -> Iterator[tuple[str, Component]]:
        yield "benchmark", self.benchmark
        yield "encoder", self.encoder
        yield "reasoner", self.reasoner
        yield from ((f"loss.{index}", loss) for index, loss in enumerate(self.loss))

    @field_validator("loss", mode="before")
    @classmethod
    def _one_loss_is_a_list(cls, loss: Any) -> Any:
        return loss if isinstance(loss, list) else [loss]

    @field_serializer("loss", mode="wrap")
    def _a_lone_loss_is_not(self, losses: Any, dump: SerializerFunctionWrapHandler) -> Any:
        return dump(losses)[0] if len(losses) == 1 else dump(losses)

    @model_validator(mode="after")
    def _check_data(self) -> Self:
        task = self.benchmark.task
        for index, source in enumerate(self.sources):
            key = f"benchmark.mix.{index - 1}" if index else "benchmark"
            if source.test_only:
                raise refuse(key, f"'{source.name}' is for testing only. Train on another benchmark.")
            if (source.task.grid, source.task.choices) != (task.grid, task.choices):
                raise refuse(key, f"'{source.name}' has another grid or number of choices than the rest.")
            if index and source.mix:
                raise refuse(f"{key}.mix", "a mix cannot hold another mix. List its members in the first.")
        if self.score_columns and task.rows != task.columns:
            raise refuse("score_columns", f"a {task.grid} grid has no transpose of the same shape.")
        if self.train.patience and not self.train.validate_every:
            raise refuse("train.patience", "early stopping needs `train.validate_every`.")
        return self

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        for key, part in self._parts():
            for component in part.family():
                if reason := component.objection(self):
                    raise refuse(key, reason)
        if not any(loss.trains_scores for loss in self.loss):
            reason = "alone never trains the scores. List it beside a loss such as 'cross-entropy'."
            raise refuse("loss", f"'{self.loss[0].name}' {reason}")
        flips = self.train.augment.flip_horizontal or self.train.augment.flip_vertical
        for name, label in self.labels.items():
            if flips and not label.survives_flips:
                raise refuse(
                    "loss",
                    f"a flip would falsify the label '{name}'. Drop it, or the flips in train.augment.",
                )
        return self
