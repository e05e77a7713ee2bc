"""`figures-synth`: matrices and analogies like those that people write, made of open-ended shapes."""

from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from analogyzoo.plugin import Component, GeneratorOptions, Label, PanelFormat, Task, hookimpl, refuse

SceneName = Literal[
    "single",
    "nested",
    "pair",
    "overlay",
    "copies",
    "movement",
    "crowd",
    "satellite",
    "lines",
    "parts",
    "corners",
    "motifs",
    "symmetry",
]
ASPECTS = ("shape", "fill", "shade", "size", "turn", "mirror", "nesting", "count", "place", "lines", "parts")
"""What rules govern. A puzzle with several layers may have one of them more than once."""
RULES = ("rows", "columns", "diagonals", "shuffle", "progression", "arithmetic", "reflection", "logic", "edit")
GRIDS = ([2, 2], [2, 3], [3, 3])


class FiguresSynth(GeneratorOptions):
    """Matrices and analogies of open-ended figures, like those that people write."""

    implementation = "analogyzoo_figures.generator:FiguresGenerator"
    style = "figures"
    format = PanelFormat(80, 3)
    labels: ClassVar = {
        "figure_rules": Label("puzzle", "flags", size=len(RULES)),
        "figure_aspects": Label("puzzle", "flags", size=len(ASPECTS)),
        # These have a field for the first layer's arrangement, shape, size, paint and pose, and then for the second's.
        "figure_traits": Label("panel", "identity", size=12, fields=10),
        "figure_fits": Label("row", "flags", size=1, fields=10),
        "figure_counts": Label("panel", "class", size=9, fields=2),
        "figure_headings": Label("panel", "values", size=2, fields=2, survives_flips=False),
    }

    name: str = "figures-synth"
    validation_size: int = Field(default=1380, gt=0)
    test_size: int = Field(default=1380, gt=0)
    grid: list[int] = Field(default=[3, 3])
    """Rows and columns: `2x2`, `2x3` or `3x3`. To train on several, list the benchmark once for each in a mix."""
    choices: list[Annotated[int, Field(ge=2, le=12)]] = Field(default=[8], min_length=1)
    """The numbers of choices, taken in turn."""
    scenes: list[SceneName] = Field(default=[name for name in get_args(SceneName) if name != "symmetry"], min_length=1)
    """Taken in turn, so a name given twice comes twice as often. In `symmetry`, a second choice can be defended."""
    any_colours: float = Field(default=0, ge=0, le=1)
    """The share of puzzles whose fills may look alike in grey. Only an encoder that sees colour can solve them."""

    @property
    def task(self) -> Task:  # type: ignore[override]
        rows, columns = self.grid
        return Task(rows, columns, max(self.choices), column_rules=True)

    @field_validator("grid", mode="before")
    @classmethod
    def _read_grid(cls, grid: object) -> object:
        return next((each for each in GRIDS if grid == "{}x{}".format(*each)), grid)

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        if self.grid not in GRIDS:
            raise refuse("grid", f"expected one of {', '.join(map(str, GRIDS))}.")
        return self


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [FiguresSynth]
