"""Your own puzzles, of any grid: a folder of pictures with an index, or any Hugging Face data set."""

from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, ValidationInfo, model_validator

from analogyzoo.plugin import Component, FileOptions, Task, hookimpl, refuse

USUAL_GRIDS = {3: [2, 2], 5: [2, 3], 8: [3, 3]}
"""By the number of context panels."""


class Columns(FileOptions):
    """A key that names pictures is one column that holds a list, or several columns, or a stem such as `choice`."""

    context: str | list[str] = "context"
    choices: str | list[str] = "choice"
    answer: str = "answer"
    id: str = "id"
    slices: list[str] | None = None
    """Columns to break the score down by. By default those left over, if they have few values."""
    first_choice: Literal[0, 1] | None = None
    """The number of the first choice in `answer`. By default that of the first numbered column, or else 0."""
    grid: Annotated[list[PositiveInt], Field(min_length=2, max_length=2)] | None = None
    """Rows and columns. 2x2, 2x3 and 3x3 are told from the data."""
    choice_count: Annotated[int, Field(ge=2)] | None = None
    column_rules: bool = False

    @property
    def task(self) -> Task:  # type: ignore[override]
        assert self.grid and self.choice_count
        return Task(self.grid[0], self.grid[1], self.choice_count, self.column_rules)

    @model_validator(mode="after")
    def _settle_shape(self, info: ValidationInfo) -> Self:
        """Read from the data only once, so that a saved model opens when the data is gone."""
        if not (self.grid and self.choice_count):
            if info.context and not info.context.may_open_data:
                raise refuse("grid", "a saved recipe must state `grid` and `choice_count`.")
            context, choices = self.build().count_panels()
            if not self.grid and context not in USUAL_GRIDS:
                raise refuse("grid", f"{context} context panels fit several grids. Give it as grid=[ROWS,COLUMNS].")
            settled: dict[str, Any] = {"grid": self.grid or USUAL_GRIDS[context], "choice_count": choices}
            self.__dict__.update(settled)
        if self.task.rows < 2:
            raise refuse("grid", "an analogy needs at least two rows.")
        return self


class Custom(Columns):
    """Your own puzzles: a folder or an archive of pictures, with an index in CSV or JSON Lines."""

    implementation = "analogyzoo_custom.indexed:IndexReader"

    name: str = "custom"

    @property
    def title(self) -> str:
        return f"custom:{self.path.name}" if self.path else self.name


class HuggingFace(Columns):
    """Any Hugging Face data set, on the Hub or on disk, with its columns mapped."""

    implementation = "analogyzoo_custom.hub:DatasetReader"

    name: str = "huggingface"
    dataset: str | None = None
    """Its id on the Hub. For one on disk, give `path`."""
    config: str | None = None

    @property
    def title(self) -> str:
        return ":".join(filter(None, ["huggingface", self.dataset or PurePath(self.path or "").name, self.config]))


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [Custom, HuggingFace]
