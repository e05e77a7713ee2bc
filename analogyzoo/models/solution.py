"""A model's answer to one puzzle."""

import base64
import html
from dataclasses import dataclass, field

from PIL.Image import Image
lazy import pandas as pd
lazy from pandas import DataFrame

from analogyzoo.data.drawing import draw_puzzle
from analogyzoo.data.images import to_png
from analogyzoo.data.split import Question


@dataclass(frozen=True)
class Solution:
    answer: int
    """Counted from 0. Of tied choices, the first."""
    name: str | None
    """The answer's label or file, if it has one."""
    scores: list[float]
    probabilities: list[float]
    colour_ignored: bool
    """The puzzle has colour, and the model reads grey."""
    question: Question = field(repr=False)

    def __str__(self) -> str:
        choice = f"choice {self.answer}" if self.name is None else f"{self.name}, which is choice {self.answer}"
        puzzle = f"a {self.question.grid} puzzle with {len(self.scores)} choices"
        return f"{choice} counted from 0 ({self.probabilities[self.answer]:.1%}), in {puzzle}"

    def draw(self) -> Image:
        """The panels as they were read, with each choice's name or index, and its probability."""
        names = self.question.names or range(len(self.scores))
        captions = [f"{name}: {probability:.1%}" for name, probability in zip(names, self.probabilities, strict=True)]
        return draw_puzzle(self.question, captions, self.answer)

    def to_pandas(self) -> DataFrame:
        """One row for each choice."""
        names = list(self.question.names) or None
        return pd.DataFrame({"name": names, "score": self.scores, "probability": self.probabilities})

    def __repr__(self) -> str:
        return f"<Solution: {self}>"

    def _repr_html_(self) -> str:
        source = f"data:image/png;base64,{base64.b64encode(to_png(self.draw())).decode()}"
        return f'<p>{html.escape(str(self))}</p><img src="{source}" alt="The puzzle as it was read">'
