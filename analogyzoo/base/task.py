"""What a puzzle is: a grid of panels whose last cell is missing, and some choices.

Shapes throughout the project use these letters:

    B  puzzles in a batch      N  context cells      K  choices
    R  rows of the grid        C  its columns        D  features
    H, W  height and width     P  = N + K, the context in reading order and then the choices
"""

from typing import Literal, NamedTuple

LARGEST_PANEL = 1024
"""In pixels along a side."""
LUMA = (0.299, 0.587, 0.114)
"""The shares of red, green and blue in a colour's grey."""
Disturbance = Literal["shift", "jitter", "margin", "frame", "paper", "low-resolution", "jpeg"]
"""They apply in this order."""
Resize = Literal["nearest", "box", "bilinear", "bicubic"]


class Grid(NamedTuple):
    rows: int
    columns: int

    @property
    def context(self) -> int:
        """N: every cell but the last."""
        return self.rows * self.columns - 1

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns}"


USUAL_GRIDS = (Grid(2, 2), Grid(2, 3), Grid(3, 3))
"""Those that need not be stated, since the number of panels tells them apart."""


class Task(NamedTuple):
    rows: int
    columns: int
    choices: int
    """For a benchmark whose puzzles differ in this, the most."""
    column_rules: bool = False
    """Whether rules may also run down columns."""

    @property
    def grid(self) -> Grid:
        return Grid(self.rows, self.columns)

    @property
    def panels(self) -> int:
        return self.grid.context + self.choices


class PanelFormat(NamedTuple):
    """The uint8 pixels that an encoder asks for: `channels` (1 or 3) x `size` x `size`."""

    size: int
    channels: int
    resize: Resize = "bilinear"


class Label(NamedTuple):
    """Something that a benchmark knows about its puzzles, besides the answer.

    Its values are float32 `[B, positions, fields]`, NaN where unknown. The positions are one (`puzzle`), the
    complete rows and then the last row with each choice (`row`), or the P panels (`panel`).

    A field is a class index below `size` (`class`), or takes `size` numbers: a distribution over classes
    (`shares`), independent zeros and ones (`flags`), or real numbers (`values`). An `identity` is one number that
    means nothing outside its puzzle: it is the same for two panels that are alike in that field. `size` numbers
    suffice to tell such panels apart.
    """

    axis: Literal["puzzle", "row", "panel"]
    kind: Literal["class", "identity", "shares", "flags", "values"]
    size: int
    fields: int = 1
    survives_flips: bool = True

    def shape(self, task: Task) -> tuple[int, int]:
        """`(positions, numbers at each)` for one puzzle."""
        positions = {"puzzle": 1, "row": task.rows - 1 + task.choices, "panel": task.panels}[self.axis]
        return positions, self.fields * (1 if self.kind in ("class", "identity") else self.size)
