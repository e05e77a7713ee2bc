"""The result file: a score with all that is needed to trust it and to repeat it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from analogyzoo.base.statistics import wilson_interval
from analogyzoo.base.storage import Stored
from analogyzoo.data import Record

K = TypeVar("K", str, tuple[str, str])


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
    gflops: float = 0.0
    """For one puzzle's forward pass."""
    validation_accuracy: float | None = None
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
    official: dict[str, float]
    """The keys of the benchmark's own metric, if it has one."""
    unanswered: int
    """Puzzles that a file of answers left out or gave no choice for. They count as wrong."""
    versions: dict[str, str]
    hardware: str
    predictions: dict[str, tuple[int, list[int]]]
    """By puzzle id: the right choice, and those with the top score."""

    def credits(self) -> list[float]:
        """What each puzzle earned, in the order of `predictions`."""
        return [(answer in taken) / max(1, len(taken)) for answer, taken in self.predictions.values()]

    @property
    def coverage(self) -> str:
        return f"{self.count:,}" if self.count >= self.total else f"{self.count:,} of {self.total:,}"


def by_slice(records: Sequence[Record], credits: Sequence[float]) -> dict[str, dict[str, Score]]:
    slices: dict[str, dict[str, Score]] = {name: {} for record in records for name in record.slices}
    for (name, value), own in _grouped([record.slices.items() for record in records], credits).items():
        slices[name][value] = Score.of(own)
    return slices


def by_key(keys: Sequence[Iterable[str]], credits: Sequence[float]) -> dict[str, float]:
    """The accuracy over the puzzles that have each key."""
    return {key: fmean(own) for key, own in _grouped(keys, credits).items()}


def _grouped(keys: Sequence[Iterable[K]], credits: Sequence[float]) -> dict[K, list[float]]:
    groups = defaultdict(list)
    for own, earned in zip(keys, credits, strict=True):
        for key in own:
            groups[key].append(earned)
    return dict(sorted(groups.items()))
