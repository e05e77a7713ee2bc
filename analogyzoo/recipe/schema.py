"""What a recipe may say, and which combinations are refused."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from analogyzoo.base.errors import unknown
from analogyzoo.base.task import Grid, Label
from analogyzoo.recipe.benchmarks import AnyBenchmark, BenchmarkOptions, GeneratorOptions
from analogyzoo.recipe.components import AnyEncoder, AnyLoss, AnyReasoner
from analogyzoo.recipe.options import SHARED, Component, Options, Reading, refuse
from analogyzoo.recipe.training import Train


class Recipe(Options):
    benchmark: AnyBenchmark
    encoder: AnyEncoder
    reasoner: AnyReasoner
    loss: Annotated[list[AnyLoss], Field(min_length=1)]
    score_columns: bool | None = None
    """Also score the transposed puzzle, and add the scores. By default, where a benchmark has rules down columns."""
    train: Train = Train()

    @property
    def sources(self) -> list[BenchmarkOptions]:
        """Every benchmark that it trains on."""
        return [self.benchmark, *self.benchmark.mix]

    @property
    def grids(self) -> list[Grid]:
        """Those that it trains on, and that its model reads. Asking may open a benchmark's index."""
        return list(dict.fromkeys(source.task.grid for source in self.sources))

    @property
    def model_components(self) -> list[Component]:
        return [*self.encoder.family(), *self.reasoner.family()]

    @property
    def built_in(self) -> list[str]:
        """What the model's code assumes of particular benchmarks."""
        return list(dict.fromkeys(part.built_in for part in self.model_components if part.built_in))

    @property
    def declared_labels(self) -> dict[str, Label]:
        return {name: label for source in self.sources for name, label in source.labels.items()}

    @property
    def labels(self) -> dict[str, Label]:
        """The labels that training learns from."""
        declared = self.declared_labels
        wanted = [name for loss in self.loss for name in loss.labels_used(declared)]
        return {name: declared[name] for name in wanted if name in declared}

    def settled(self) -> Self:
        """With the options filled in that only the benchmarks' data can tell."""
        first, *mix = (source.settled() for source in self.sources)
        recipe = self.inferring(benchmark=first.inferring(mix=mix))
        by_grid = {recipe.scores_columns(grid) for grid in recipe.grids if grid.rows == grid.columns}
        if recipe.score_columns is None and len(by_grid) < 2:
            return recipe.inferring(score_columns=any(by_grid))
        return recipe

    def scores_columns(self, grid: Grid) -> bool:
        if grid.rows != grid.columns:
            return False
        if self.score_columns is not None:
            return self.score_columns
        if self.reasoner.reads_columns and not self.encoder.reads_rows:
            return False
        return any(source.task.column_rules for source in self.sources if source.task.grid == grid)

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
    def _follow_the_data(self, info: ValidationInfo) -> Self:
        """The mix keeps the first benchmark's regime, and the encoder sees colour where there is any."""
        if Reading.of(info).saved:
            return self
        first = self.benchmark
        mix = [self._within_regime(index, source) for index, source in enumerate(first.mix)]
        mix = list(map(self._validated_alike, mix))
        coloured = any(source.format.channels == 3 for source in self.sources)
        return self.inferring(
            benchmark=first.inferring(mix=mix), encoder=self.encoder.in_colour() if coloured else self.encoder
        )

    def _validated_alike(self, source: BenchmarkOptions) -> BenchmarkOptions:
        """A size that is stated for the first generator's validation split serves the other generators too."""
        first = self.benchmark
        if not (isinstance(first, GeneratorOptions) and isinstance(source, GeneratorOptions)):
            return source
        if "validation_size" in first.model_fields_set - source.model_fields_set:
            return source.inferring(validation_size=first.validation_size)
        return source

    def _within_regime(self, index: int, source: BenchmarkOptions) -> BenchmarkOptions:
        first = self.benchmark
        if source.style != first.style or first.withheld <= source.withheld:
            return source
        source = source.withholding_like(first)
        if broken := sorted(first.withheld - source.withheld):
            reason = f"'{source.name}' would train on what '{first.name}' holds out: {', '.join(broken)}."
            raise refuse(f"benchmark.mix.{index}", reason)
        return source

    @model_validator(mode="after")
    def _check_data(self) -> Self:
        for index, source in enumerate(self.sources):
            key = f"benchmark.mix.{index - 1}" if index else "benchmark"
            if source.test_only:
                raise refuse(key, f"'{source.name}' is for testing only. Train on another benchmark.")
            if index and source.mix:
                raise refuse(f"{key}.mix", "a mix cannot hold another mix. List its members in the first.")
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
        return self

    @model_validator(mode="after")
    def _check_labels(self, info: ValidationInfo) -> Self:
        """A label that only other benchmarks have is skipped in training. One that none has is a mistake."""
        benchmarks = Reading.of(info).registry.components("benchmark").values()
        known = {name for options in benchmarks for name in options.labels} | self.declared_labels.keys()
        for loss in self.loss:
            for name in loss.labels_used(self.declared_labels):
                if name not in known:
                    raise refuse("loss", unknown("label", name, known))
        flips = self.train.augment.flip_horizontal or self.train.augment.flip_vertical
        for name, label in self.labels.items():
            if flips and not label.survives_flips:
                reason = f"a flip would falsify the label '{name}'. Drop it, or the flips in train.augment."
                raise refuse("loss", reason)
            if any(source.labels.get(name, label) != label for source in self.sources):
                raise refuse("loss", f"the benchmarks of the mix mean different things by the label '{name}'.")
        return self
