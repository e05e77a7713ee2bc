"""Somebody else's answers, scored like a model's: a language model's, a person's or another code base's.

A file that could be read in two ways is refused, with the column that would settle it.
"""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import console
from analogyzoo.base.storage import digest
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.readers.choices import read_choice, read_number
from analogyzoo.data.readers.index import read_index
from analogyzoo.data.split import Record, split_named
from analogyzoo.evaluation.replies import label_in
from analogyzoo.evaluation.results import Subject
from analogyzoo.evaluation.solver import Puzzles, Solver
from analogyzoo.recipe.benchmarks import BenchmarkOptions

ANSWER_COLUMN = re.compile(
    r"((model|predicted)_)?(answer|choice|label|output)|pred|predicted|prediction|reply|response"
)
TRUTH_COLUMN = re.compile(r"(.*_)?(label|truth|gold|correct|target|expected)(_.*)?")
STATING_COLUMNS = ("id", "benchmark", "split", "first_choice")
NO_CHOICE = -1


class Line(NamedTuple):
    place: str
    cells: dict[str, Any]

    def text(self, column: str) -> str:
        value = self.cells.get(column)
        return "" if value is None else str(value).strip()

    @property
    def split(self) -> str | None:
        """From its column, or from a file's name that serves as the id."""
        if stated := self.text("split"):
            return split_named(stated) or stated
        in_name = re.search(r"_(train|val|validation|test)(_\w+)?(\.npz)?$", self.text("id"))
        return split_named(in_name[1]) if in_name and "." in self.text("id") else None


class Answers(Solver):
    """A puzzle with no answer, or with one that names no choice, counts as wrong."""

    needs_pixels = False
    batch_size = 4096

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.stem
        self._content = path.read_bytes()
        self._lines = [Line(*item) for item in read_index(self._content, str(path)).items()]
        self._columns = list(dict.fromkeys(column for line in self._lines for column in line.cells))
        self._candidates = [each for each in self._columns if ANSWER_COLUMN.fullmatch(each) and each != "label"]
        for line in self._lines:
            if "id" not in line.cells or not self._candidates:
                found = ", ".join(line.cells)
                raise ZooError(f"{path}, {line.place}: needs an `id` and a `prediction` or `answer`, and has: {found}.")

    @property
    def names_benchmarks(self) -> bool:
        return all(line.text("benchmark") for line in self._lines)

    def objection(self, benchmark: BenchmarkOptions) -> str | None:
        return None if self._about(benchmark) else f"{self.path.name} has no answers for '{benchmark.title}'"

    def describe(self, benchmark: Benchmark, split: str) -> Subject:
        return Subject(name=self.name, supervision="unknown", training_data="outside answers", code=self.stamp())

    def stamp(self) -> str:
        return digest(self.name, self._content)

    def begin(self, benchmark: Benchmark, split: str, records: list[Record]) -> None:
        lines = self._lines_for(benchmark, split, records)
        count = max(record.choices for record in records)
        column, *rivals = self._candidates
        for rival in rivals:
            if any(_label(line, column) != _label(line, rival) for _, line in lines):
                raise ZooError(
                    f"{self.path} has the columns `{column}` and `{rival}`, which differ. Keep only the one to be "
                    "scored, or give the other a name such as `truth` or `notes`."
                )
        self._taken = self._read(lines, column, count)
        replied = [record.id for record, line in lines if line.text(column)]
        self.lapses = {id: "unreadable" for id in replied if self._taken[id] == NO_CHOICE}
        if self._candidates == ["answer"]:
            self._refuse_the_truth(lines)

    def answer(self, puzzles: Puzzles) -> Array:
        taken = np.array([self._taken.get(record.id, NO_CHOICE) for record in puzzles.records])
        return taken[:, None] == np.arange(puzzles.task.choices)

    def _about(self, benchmark: BenchmarkOptions) -> list[Line]:
        return [line for line in self._lines if line.text("benchmark") in ("", benchmark.name, benchmark.title)]

    def _lines_for(self, benchmark: Benchmark, split: str, records: list[Record]) -> list[tuple[Record, Line]]:
        """Each line that answers a puzzle of this split, with that puzzle."""
        about = self._about(benchmark.options)
        lines = [line for line in about if line.split in (None, split)]
        if not lines:
            other = about[0].split
            raise ZooError(f"{self.path} answers the {other} split, and not the {split} split. Add --split {other}.")
        known = {record.id: record for record in records}
        respelt = {_as_spreadsheets_write(record.id): record for record in records}
        found = []
        strangers = []
        for line in lines:
            id = line.text("id").removeprefix("'")  # `predict` guards an id such as `=1` so
            id = benchmark.own_id(_as_spreadsheets_write(id) if id not in known else id, line.split)
            if record := known.get(id) or respelt.get(_as_spreadsheets_write(id)):
                found.append((record, line))
            else:
                strangers.append(id)
        if not found:
            raise ZooError(
                f"no id in {self.path} is one of the {split} split of '{benchmark.options.title}', which has ids such "
                f"as '{records[0].id}'. These are answers to other puzzles: give their split and their options."
            )
        if not all(line.split for line in lines):
            self._refuse_other_splits(benchmark, split, {*strangers, *(record.id for record, _ in found)})
        if strangers:
            console.print(
                f"{len(strangers):,} ids in {self.path.name}, such as '{strangers[0]}', are not in this split."
            )
        return found

    def _refuse_other_splits(self, benchmark: Benchmark, split: str, ids: set[str]) -> None:
        given = set(map(_as_spreadsheets_write, ids))

        def overlap(name: str) -> float:
            own = set(map(_as_spreadsheets_write, benchmark.ids(name)))
            return len(own & given) / len(own | given)

        scored = set(benchmark.ids(split))
        for other in benchmark.splits():
            if other != split and scored.intersection(benchmark.ids(other)) and overlap(other) >= overlap(split):
                raise ZooError(
                    f"the ids in {self.path} fit the {other} split as well as the {split} split. "
                    "Add a column `split` that says which one it answers."
                )

    def _read(self, lines: list[tuple[Record, Line]], column: str, count: int) -> dict[str, int]:
        labels = [_label(line, column) for _, line in lines]
        unstated = [label for label, (_, line) in zip(labels, lines, strict=True) if not line.text("first_choice")]
        usual_first = self._first_choice(unstated, count)
        taken: dict[str, int] = {}
        for label, (record, line) in zip(labels, lines, strict=True):
            first = read_number(line.text("first_choice") or usual_first)
            if first not in (0, 1):
                raise ZooError(f"{self.path}, {line.place}: `first_choice` should be 0 or 1.")
            choice = read_choice(label, first)
            choice = choice if choice is not None and 0 <= choice < record.choices else NO_CHOICE
            if taken.setdefault(record.id, choice) != choice:
                raise ZooError(f"{self.path}, {line.place}: '{line.text('id')}' was already given another answer.")
        return taken

    def _first_choice(self, labels: list[str], count: int) -> int:
        """Only numbers from 0 hold a 0, and only those from 1 reach the number of choices."""
        numbers = {read_number(label) for label in labels} & set(range(count + 1))
        if not numbers or (0 in numbers) != (count in numbers):
            return int(count in numbers)
        evidence = f"both 0 and {count}" if 0 in numbers else f"neither 0 nor {count}"
        raise ZooError(
            f"{self.path} may count choices from 0 or from 1, for it has {evidence}. "
            "Add a column `first_choice` that holds 0 or 1, or use letters."
        )

    def _refuse_the_truth(self, lines: list[tuple[Record, Line]]) -> None:
        """A faultless `answer` beside another column of choices is likely the answer key."""
        if any(self._taken[record.id] != record.answer for record, _ in lines):
            return
        for column in self._columns:
            if column in ("answer", *STATING_COLUMNS) or TRUTH_COLUMN.fullmatch(column):
                continue
            labels = [_label(line, column) for _, line in lines]
            choices = [read_choice(label) for label in labels]
            mostly_choices = 2 * sum(choice in range(lines[0][0].choices + 1) for choice in choices) > len(lines)
            if mostly_choices and labels != [_label(line, "answer") for _, line in lines]:
                raise ZooError(
                    f"in {self.path}, `answer` is right every time and `{column}` holds choices too. Name the column "
                    "to be scored `prediction`, and if `answer` is the key, name it `truth`."
                )


def _label(line: Line, column: str) -> str:
    """A plain letter or number, or empty if the cell names no choice."""
    label = label_in(line.text(column)) or ""
    number = read_number(label)
    return label.strip(" ().").upper() if number is None else str(number)


def _as_spreadsheets_write(id: str) -> str:
    """They turn the id 0001 into 1."""
    number = read_number(id)
    return id if number is None else str(number)
