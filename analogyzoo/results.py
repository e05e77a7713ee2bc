"""The result file: a score with all that is needed to trust it and to repeat it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from analogyzoo.data import Record
from analogyzoo.statistics import wilson_interval
from analogyzoo.storage import Stored


class Score(BaseModel):
    accuracy: float
    interval: tuple[float, float]
    """95%. It covers the choice of puzzles, not the variance of training."""
    count: int

    @classmethod
    def of(cls, credits: Sequence[float]) -> "Score":
        accuracy = sum(credits) / len(credits)
        return Score(accuracy=accuracy, interval=wilson_interval(accuracy, len(credits)), count=len(credits))

    def percent(self) -> tuple[str, str]:
        """The accuracy and its interval, as they are printed."""
        low, high = self.interval
        return f"{100 * self.accuracy:.1f}", f"{100 * low:.1f}-{100 * high:.1f}"


class Subject(BaseModel):
    """What was scored: a model, or a baseline, which has a name only."""

    name: str
    supervision: str = "none"
    training_data: str = "untrained"
    pretrained: list[str] = []
    parameters: int = 0
    training_seconds: float = 0.0
    training_hardware: str = ""
    seed: int | None = None
    weights: str | None = None
    """A hash of the weights file."""
    recipe: dict[str, Any] | None = None


class Result(Stored, Score):
    format: Literal[1] = 1
    origin: Literal["measured"] = "measured"
    model: Subject
    benchmark: dict[str, Any]
    """Its name and options."""
    generated: bool
    split: str
    total: int
    """The size of the complete split."""
    chance: float
    held_out: bool
    """False if the model was trained or chosen on this split."""
    fingerprint: str
    """A hash of the content of the puzzles that were scored."""
    slices: dict[str, dict[str, Score]]
    versions: dict[str, str]
    hardware: str
    predictions: dict[str, tuple[int, list[int]]]
    """By puzzle id: the right choice, and those with the top score."""

    @property
    def coverage(self) -> str:
        return f"{self.count:,}" if self.count >= self.total else f"{self.count:,} of {self.total:,}"


def by_slice(records: Sequence[Record], credits: Sequence[float]) -> dict[str, dict[str, Score]]:
    groups: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for record, earned in zip(records, credits, strict=True):
        for name, value in record.slices.items():
            groups[name][value].append(earned)
    return {name: {value: Score.of(values[value]) for value in sorted(values)} for name, values in groups.items()}
