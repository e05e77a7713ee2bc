"""The result file: a score with all that is needed to trust it and to repeat it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel

from analogyzoo.base.statistics import wilson_interval
from analogyzoo.base.storage import Stored
from analogyzoo.data.split import Record

K = TypeVar("K", str, tuple[str, str])


class Outcome(NamedTuple):
    """How one puzzle went."""

    credit: float
    answered: bool = True
    unreadable: bool = False
    seen: bool = False


class Score(BaseModel):
    accuracy: float
    interval: tuple[float, float]
    """95%. It covers the choice of puzzles, not the variance of training."""
    count: int
    unanswered: int = 0
    """Puzzles for which no choice was taken. They count as wrong."""
    unreadable: int = 0
    """Those of them that had a reply, but one that names no choice."""
    seen: int = 0
    """Puzzles that trained the model or chose its weights."""

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Score":
        accuracy = sum(outcome.credit for outcome in outcomes) / len(outcomes)
        return Score(
            accuracy=accuracy,
            interval=wilson_interval(accuracy, len(outcomes)),
            count=len(outcomes),
            unanswered=sum(not outcome.answered for outcome in outcomes),
            unreadable=sum(outcome.unreadable for outcome in outcomes),
            seen=sum(outcome.seen for outcome in outcomes),
        )

    def percent(self) -> tuple[str, str]:
        """The accuracy and its interval, as they are printed."""
        low, high = self.interval
        return f"{100 * self.accuracy:.1f}", f"{100 * low:.1f}-{100 * high:.1f}"


class Subject(BaseModel):
    """What was scored. A solver that never trained has little more than a name."""

    name: str
    supervision: str = "none"
    training_data: str = "untrained"
    pretrained: list[str] = []
    built_in: list[str] | None = None
    """What its code assumes of particular benchmarks. None in a file that does not say."""
    saw_held_out_rules: bool = False
    ignores_colour: bool = False
    """It reads grey, and the puzzles have colour."""
    parameters: int = 0
    gflops: float = 0.0
    """For one puzzle's forward pass."""
    validation_accuracy: float | None = None
    training_seconds: float = 0.0
    training_hardware: str = ""
    seed: int | None = None
    weights: str | None = None
    """A hash of the weights file."""
    code: str | None = None
    """A hash of the code that trained and ran it. For a file of answers, of the file."""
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
    """False if the model has seen any of these puzzles, or trained on the rules that they hold out."""
    fingerprint: str
    """A hash of the content of the puzzles that were scored."""
    slices: dict[str, dict[str, Score]]
    official: dict[str, float]
    """The keys of the benchmark's own metric, if it has one."""
    versions: dict[str, str]
    hardware: str
    predictions: dict[str, tuple[int, list[int]]]
    """By puzzle id: the right choice, and those with the top score."""

    def credits(self) -> list[float]:
        """What each puzzle earned, in the order of `predictions`."""
        return [(answer in taken) / max(1, len(taken)) for answer, taken in self.predictions.values()]

    @property
    def heading(self) -> str:
        """The benchmark's name, with any disturbances."""
        return " + ".join([self.benchmark["name"], *self.benchmark.get("disturb", ())])

    @property
    def coverage(self) -> str:
        return f"{self.count:,}" if self.count >= self.total else f"{self.count:,} of {self.total:,}"

    def caveats(self) -> list[str]:
        """All that a reader must know to take the accuracy rightly. Every format shows these."""
        caveats = {
            f"{self.unreadable:,} unreadable": self.unreadable,
            f"{self.unanswered - self.unreadable:,} unanswered": self.unanswered > self.unreadable,
            f"{self.seen:,} seen in training": self.seen,
            "saw the held-out rules": self.model.saw_held_out_rules,
            "not held out": not self.held_out,
            "ignores colour": self.model.ignores_colour,
        }
        return [caveat for caveat, applies in caveats.items() if applies]


def by_slice(records: Sequence[Record], outcomes: Sequence[Outcome]) -> dict[str, dict[str, Score]]:
    """Beside the benchmark's slices there is `rule`, where a puzzle counts once for each of its rules."""
    keys = [[*record.slices.items(), *(("rule", rule) for rule in _rules_of(record))] for record in records]
    slices: dict[str, dict[str, Score]] = {name: {} for own in keys for name, _ in own}
    for (name, value), own in _grouped(keys, outcomes).items():
        slices[name][value] = Score.of(own)
    return slices


def by_key(keys: Sequence[Iterable[str]], outcomes: Sequence[Outcome]) -> dict[str, float]:
    """The accuracy over the puzzles that have each key."""
    return {key: Score.of(own).accuracy for key, own in _grouped(keys, outcomes).items()}


def slice_title(value: str) -> str:
    return value or "(blank)"


def _grouped(keys: Sequence[Iterable[K]], outcomes: Sequence[Outcome]) -> dict[K, list[Outcome]]:
    groups = defaultdict(list)
    for own, outcome in zip(keys, outcomes, strict=True):
        for key in own:
            groups[key].append(outcome)
    return dict(sorted(groups.items()))


def _rules_of(record: Record) -> list[str]:
    """The rules of a second component count with the first one's."""
    return sorted({f"{aspect.removeprefix('second ')} {rule}" for aspect, rule in record.rules.items()})
