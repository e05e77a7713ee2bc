"""Somebody else's run, of which only the grades were kept: right or wrong, and not the choice that was taken."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import digest
from analogyzoo.data.split import Record
from analogyzoo.evaluation.results import Outcome
from analogyzoo.evaluation.solver import Puzzles, Solver
from analogyzoo.recipe.benchmarks import BenchmarkOptions


class Grade(NamedTuple):
    """One attempt at one puzzle."""

    id: str
    slices: dict[str, str]
    is_right: bool | None
    """None if the reply could not be read."""


class Grades(NamedTuple):
    """What a plugin's reader finds in a run's files."""

    benchmarks: Sequence[str]
    """The names of those that the run may be of."""
    grades: Sequence[Grade]


class Gradebook(Solver):
    """It is scored without the puzzles' files. A puzzle earns the share of its attempts that were right."""

    is_reusable = False

    def __init__(self, path: Path, found: Grades) -> None:
        self.name = path.resolve().name.removesuffix(".csv")
        self.found = found

    def objection(self, benchmark: BenchmarkOptions) -> str | None:
        if benchmark.name not in self.found.benchmarks:
            return f"'{self.name}' is a run on {' or '.join(self.found.benchmarks)}, and not on {benchmark.name}"
        return f"'{self.name}' was run on undisturbed puzzles" if benchmark.disturb else None

    def answer(self, puzzles: Puzzles) -> Array:
        raise ZooError(f"'{self.name}' holds grades and no choices, so it can only be scored.")

    def stamp(self) -> str:
        return digest(self.found)

    def graded(self, choices: int) -> list[tuple[Record, Outcome]]:
        attempts = defaultdict(list)
        for grade in self.found.grades:
            attempts[grade.id].append(grade)
        graded = []
        for id, grades in sorted(attempts.items()):
            is_readable = any(grade.is_right is not None for grade in grades)
            credit = fmean(bool(grade.is_right) for grade in grades)
            record = Record(id, -1, grades[0].slices, digest=id, content=id, choices=choices)
            graded.append((record, Outcome(credit, is_readable, None if is_readable else "unreadable")))
        return graded
