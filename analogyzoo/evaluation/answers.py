"""Somebody else's answers, scored like a model's: a language model's, a person's or another code base's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import console
from analogyzoo.base.storage import digest
from analogyzoo.data import Array, lettered, read_index, whole_number
from analogyzoo.evaluation.results import Subject
from analogyzoo.evaluation.solvers import Puzzles, Solver
from analogyzoo.recipe.benchmarks import BenchmarkOptions

ANSWER_KEYS = ("answer", "prediction", "choice")


class Given(NamedTuple):
    place: str
    id: str
    answer: Any
    benchmark: str | None


class Answers(Solver):
    """A choice is a letter, or a number counted from 0. Anything else, or no answer at all, counts as wrong."""

    def __init__(self, path: Path) -> None:
        self.path, self.name, self._content = path, path.stem, path.read_bytes()
        self.given = []
        for place, record in read_index(self._content, str(path)).items():
            key = next((key for key in ANSWER_KEYS if key in record), None)
            if "id" not in record or key is None:
                raise ZooError(f"{path}, {place}: needs an `id` and an `answer`, and has: {', '.join(record)}.")
            self.given.append(Given(place, str(record["id"]), record[key], record.get("benchmark") or None))

    @property
    def names_benchmarks(self) -> bool:
        return all(given.benchmark for given in self.given)

    def misfit(self, benchmark: BenchmarkOptions) -> str | None:
        return None if self._about(benchmark) else f"{self.path.name} has no answers for '{benchmark.title}'"

    def subject(self, benchmark: BenchmarkOptions) -> Subject:
        return Subject(name=self.name, supervision="unknown", training_data="outside answers")

    def stamp(self) -> str:
        return digest(self.name, self._content)

    def pick(self, puzzles: Puzzles) -> Iterator[Array]:
        choices = self._choices(puzzles.benchmark)
        known = {_plain(record.id) for record in puzzles.split.records()}
        if not known & choices.keys():
            raise ZooError(
                f"no id in {self.path} is one of '{puzzles.benchmark.title}', which has ids such as "
                f"'{puzzles.records[0].id}'."
            )
        if strangers := choices.keys() - known:
            console.print(
                f"{len(strangers):,} ids in {self.path.name}, such as '{min(strangers)}', are not in this split."
            )
        taken = np.array([choices.get(_plain(record.id), -1) for record in puzzles.records])
        yield taken[:, None] == np.arange(puzzles.benchmark.task.choices)

    def _about(self, benchmark: BenchmarkOptions) -> list[Given]:
        return [given for given in self.given if given.benchmark in (None, benchmark.name, benchmark.title)]

    def _choices(self, benchmark: BenchmarkOptions) -> dict[str, int]:
        choices: dict[str, int] = {}
        count, numbers = benchmark.task.choices, set()
        for place, id, answer, _ in self._about(benchmark):
            numbers.add(number := whole_number(answer))
            choice = lettered(answer) if number is None else number
            choice = -1 if choice is None else choice
            if choices.setdefault(_plain(benchmark.own_id(id)), choice) != choice:
                raise ZooError(f"{self.path}, {place}: '{id}' was already given another answer.")
        if count in numbers and 0 not in numbers:
            raise ZooError(f"{self.path} seems to count choices from 1 to {count}. Count from 0, or use letters.")
        return choices


def _plain(id: str) -> str:
    """A spreadsheet turns the id 0001 into 1."""
    number = whole_number(id)
    return id.strip() if number is None else str(number)
