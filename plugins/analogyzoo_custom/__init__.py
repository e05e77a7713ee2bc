"""Your own puzzles, of any grid: a folder of pictures with an index, or any Hugging Face data set."""

from pathlib import PurePath
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from analogyzoo.plugin import USUAL_GRIDS, Component, FileOptions, Task, ZooError, hookimpl, refuse

GRIDS = {grid.context: list(grid) for grid in USUAL_GRIDS}
"""By the number of context panels."""


class Columns(FileOptions):
    """A key that names pictures is one column that holds a list, or several columns, or a stem such as `choice`."""

    choices_vary = True

    context: str | list[str] = "context"
    choices: str | list[str] = "choice"
    answer: str = "answer"
    id: str = "id"
    slices: list[str] | None = None
    """Columns to break the score down by. By default those left over, if they have few values."""
    first_choice: Literal[0, 1] | None = None
    """The number of the first choice in `answer`. By default that of the first numbered column, or 0 in a list."""
    grid: Annotated[list[PositiveInt], Field(min_length=2, max_length=2)] | None = None
    """Rows and columns. 2x2, 2x3 and 3x3 are told from the data."""
    choice_count: Annotated[int, Field(ge=2)] | None = None
    """The most choices that a puzzle has. It is told from the data."""
    column_rules: bool = False

    @property
    def task(self) -> Task:  # type: ignore[override]
        settled = self.settled()
        assert settled.grid and settled.choice_count
        rows, columns = settled.grid
        return Task(rows, columns, settled.choice_count, self.column_rules)

    @property
    def is_settled(self) -> bool:
        return bool(self.grid and self.choice_count)

    def settled(self) -> Self:
        return self if self.is_settled else self.build().options

    def with_shape(self, context: int, choices: int) -> Self:
        """With `grid` and `choice_count` worked out from the numbers of panels in the data."""
        if not self.grid and context not in GRIDS:
            raise ZooError(f"{context} context panels fit several grids. Give it as grid=[ROWS,COLUMNS].")
        options = self if self.grid else self.inferring(grid=GRIDS[context])
        return options if self.choice_count else options.inferring(choice_count=choices)

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        if self.grid and self.grid[0] < 2:
            raise refuse("grid", "an analogy needs at least two rows.")
        return self


class Custom(Columns):
    """Your own puzzles: a folder or an archive of pictures, with an index in CSV or JSON Lines."""

    implementation = "analogyzoo_custom.indexed:IndexReader"

    name: str = "custom"
    puzzle: str = "puzzle"
    """In an index with no choices, the column with a picture of the whole puzzle, or a folder of its pictures."""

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
