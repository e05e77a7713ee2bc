"""Benchmarks that are read from files. A reader names each puzzle's files and parses them; this does the rest."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from analogyzoo.data.images import to_panel
from analogyzoo.data.sources import Source
from analogyzoo.data.split import Benchmark, Puzzle, Record, Split
from analogyzoo.data.table import Row, Table
from analogyzoo.errors import ZooError
from analogyzoo.options import FileOptions
from analogyzoo.storage import digest
from analogyzoo.task import PanelFormat


class Entry(NamedTuple):
    """Where one puzzle is."""

    id: str
    split: str
    files: tuple[str, ...]
    """Names in the source. No two puzzles share a file."""
    facts: Any = None
    """JSON-like facts from names or an index, such as the answer."""


class FileBenchmark(Benchmark):
    version: ClassVar[int] = 1
    """Raise it when `parse` changes, so that cached tables are converted again."""
    expected: ClassVar[str]
    """What its files look like, for when none are found."""

    options: FileOptions

    @abstractmethod
    def find(self) -> Iterator[Entry]:
        """Every puzzle among `self.source.names`, including those with files missing."""

    @abstractmethod
    def parse(self, entry: Entry, contents: list[bytes]) -> Puzzle:
        """Read the contents of `entry.files`, or raise `ZooError` with what is wrong."""

    @cached_property
    def source(self) -> Source:
        name, path = self.options.name, self.options.path
        if path is None or not path.exists():
            problem = f"{path} does not exist" if path else f"'{name}' needs its files"
            raise ZooError(
                f"{problem}. Give their folder or archive as {name}=PATH, or as benchmark.path=PATH to a "
                f"recipe. {self.options.download}"
            )
        return Source.at(path)

    @cached_property
    def entries(self) -> list[Entry]:
        entries = list(self.find())
        if not entries:
            raise ZooError(f"no '{self.options.name}' puzzles in {self.source.path}. Expected {self.expected}.")
        counts = Counter((entry.split, entry.id) for entry in entries)
        if twins := [entry.files[0] for entry in entries if counts[entry.split, entry.id] > 1]:
            raise ZooError(
                f"{self.source.path} holds some puzzles more than once, such as {', '.join(twins[:4])}. "
                "Give the folder of one data set."
            )
        return entries

    def splits(self) -> list[str]:
        return sorted({entry.split for entry in self.entries})

    def official_size(self, split: str) -> int | None:
        return self.options.official_sizes.get(split)

    def stamp(self) -> str:
        present = set(self.source.names).intersection(name for entry in self.entries for name in entry.files)
        return digest(self.version, self.source.stamp(present), self.entries)

    def open(self, split: str, format: PanelFormat) -> Split:
        entries = [entry for entry in self.entries if entry.split == split]
        return Table.cached(
            self.options, split, format, self.stamp(), len(entries), lambda: self._convert(entries, format)
        )

    def _convert(self, entries: list[Entry], format: PanelFormat) -> Iterator[Row]:
        """Reads to the end after a fault, so that one error can name every bad file."""
        present = set(self.source.names)
        owners = {name: entry for entry in entries for name in entry.files}
        faults = [f"{self.source.show(name)}: missing" for name in owners if name not in present]
        waiting: dict[str, bytes] = {}
        for name, content in self.source.read([name for name in owners if name in present]):
            waiting[name] = content
            entry = owners[name]
            if all(file in waiting for file in entry.files):
                try:
                    yield self._row(entry, [waiting.pop(file) for file in entry.files], format)
                except ZooError as error:
                    faults.append(f"{self.source.show(entry.files[0])}: {error}")
        if faults:
            raise ZooError("\n  ".join([f"{len(faults)} of the files cannot be used. Mend or replace:", *faults]))

    def _row(self, entry: Entry, contents: list[bytes], format: PanelFormat) -> Row:
        puzzle, task = self.parse(entry, contents), self.options.task
        if len(puzzle.panels) != task.panels:
            raise ZooError(f"has {len(puzzle.panels)} panels, not {task.panels}")
        if not -1 <= puzzle.answer < task.choices:
            raise ZooError(f"the answer {puzzle.answer} is not one of the {task.choices} choices")
        record = Record(entry.id, puzzle.answer, puzzle.slices, digest(*contents, puzzle.answer))
        return Row(record, np.stack([to_panel(panel, format) for panel in puzzle.panels]), puzzle.labels)
