"""The result file: a score with all that is needed to trust it and to repeat it."""

import html
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel
lazy import pandas as pd
lazy from pandas import DataFrame

from analogyzoo.base.statistics import wilson_interval
from analogyzoo.base.storage import Stored
from analogyzoo.data.split import Record

Lapse = Literal["unreadable", "cut off", "refused"]
"""Why a reply names no choice."""


class Outcome(NamedTuple):
    """How one puzzle went."""

    credit: float
    answered: bool = True
    lapse: Lapse | None = None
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
    cut_off: int = 0
    """Those of them whose reply reached its limit of tokens."""
    refused: int = 0
    """Those of them that the model or its server declined."""
    seen: int = 0
    """Puzzles that trained the model or chose its weights."""

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Score:
        accuracy = sum(outcome.credit for outcome in outcomes) / len(outcomes)
        return Score(
            accuracy=accuracy,
            interval=wilson_interval(accuracy, len(outcomes)),
            count=len(outcomes),
            unanswered=sum(not outcome.answered for outcome in outcomes),
            unreadable=sum(outcome.lapse == "unreadable" for outcome in outcomes),
            cut_off=sum(outcome.lapse == "cut off" for outcome in outcomes),
            refused=sum(outcome.lapse == "refused" for outcome in outcomes),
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
    options: dict[str, Any] | None = None
    """A registered solver's."""

    @property
    def is_baseline(self) -> bool:
        """It has learnt nothing, here or elsewhere."""
        return self.training_data == "untrained" and not self.pretrained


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
    shares: dict[str, float] = {}
    """By puzzle id, where only grades were recorded and not choices: the share of its repeats that were right."""
    tokens: dict[str, int] = {}
    """For a language model: the sums over all the replies that were scored."""

    def credits(self) -> list[float]:
        """What each puzzle earned, in the order of `predictions` or of `shares`."""
        earned = [(answer in taken) / max(1, len(taken)) for answer, taken in self.predictions.values()]
        return earned or list(self.shares.values())

    def to_pandas(self) -> DataFrame:
        """One row for each puzzle: its `id`, its `credit`, and if they are known its `answer` and the `prediction`."""
        table = pd.DataFrame({"id": list(self.predictions or self.shares), "credit": self.credits()})
        if self.predictions:
            table["answer"] = [answer for answer, _ in self.predictions.values()]
            sole = [taken[0] if len(taken) == 1 else None for _, taken in self.predictions.values()]
            table["prediction"] = pd.array(sole, dtype="Int64")
        return table

    def slices_to_pandas(self) -> DataFrame:
        """One row for each value of each slice."""
        rows = [
            (name, slice_title(value), score.accuracy, *score.interval, score.count)
            for name, scores in self.slices.items()
            for value, score in scores.items()
        ]
        return pd.DataFrame(rows, columns=["slice", "value", "accuracy", "low", "high", "count"])

    def summary(self) -> list[str]:
        """The score, and all that qualifies it, as sentences."""
        model = self.model
        accuracy, interval = self.percent()
        kind = "generated " if self.generated else ""
        pretrained = f" Pretrained: {', '.join(model.pretrained)}." if model.pretrained else ""
        tokens = ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in self.tokens.items())
        sentences = [
            f"{model.name} on {self.heading}: {accuracy}% (95% interval {interval}; chance {self.chance:.1%})",
            f"Measured on {self.coverage} {kind}{self.split} puzzles.",
            f"Caution: {'; '.join(self.caveats())}." if self.caveats() else "",
            "Puzzles with no answer, or with a reply that names no choice, count as wrong." if self.unanswered else "",
            f"Training data: {model.training_data}. Supervision: {model.supervision}.{pretrained}",
            f"Built in: {'; '.join(model.built_in)}." if model.built_in else "",
            f"The replies took {tokens}." if tokens else "",
        ]
        return list(filter(None, sentences))

    def __str__(self) -> str:
        return "\n".join(self.summary())

    def __repr__(self) -> str:
        return f"<Result: {self.model.name} on {self.heading}, {self.accuracy:.1%} of {self.coverage} puzzles>"

    def _repr_html_(self) -> str:
        headline, *rest = map(html.escape, self.summary())
        slices = self.slices_to_pandas().to_html(index=False, float_format="{:.1%}".format)
        return f"<p><b>{headline}</b><br>{'<br>'.join(rest)}</p><details><summary>By slice</summary>{slices}</details>"

    @property
    def heading(self) -> str:
        """The benchmark's name, with any disturbances."""
        return " + ".join([self.benchmark["name"], *self.benchmark.get("disturb", ())])

    @property
    def coverage(self) -> str:
        return f"{self.count:,}" if self.count >= self.total else f"{self.count:,} of {self.total:,}"

    def caveats(self) -> list[str]:
        """All that a reader must know to take the accuracy rightly. Every format shows these."""
        silent = self.unanswered - self.unreadable - self.cut_off - self.refused
        caveats = {
            f"{self.unreadable:,} unreadable": self.unreadable,
            f"{self.cut_off:,} cut off": self.cut_off,
            f"{self.refused:,} refused": self.refused,
            f"{silent:,} unanswered": silent > 0,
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


def _grouped[K: (str, tuple[str, str])](
    keys: Sequence[Iterable[K]], outcomes: Sequence[Outcome]
) -> dict[K, list[Outcome]]:
    groups = defaultdict(list)
    for own, outcome in zip(keys, outcomes, strict=True):
        for key in own:
            groups[key].append(outcome)
    return dict(sorted(groups.items()))


def _rules_of(record: Record) -> list[str]:
    """The rules of a second component count with the first one's."""
    return sorted({f"{aspect.removeprefix('second ')} {rule}" for aspect, rule in record.rules.items()})
