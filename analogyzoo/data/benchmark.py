"""The benchmark interface."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path

from analogyzoo.base.code import code_digest
from analogyzoo.base.errors import NoData
from analogyzoo.base.storage import digest, file_digest
from analogyzoo.base.task import PanelFormat
from analogyzoo.data.disturbances import DisturbedSplit
from analogyzoo.data.split import Split, split_named
from analogyzoo.recipe.benchmarks import BenchmarkOptions


class Benchmark(ABC):
    def __init__(self, options: BenchmarkOptions) -> None:
        self.options = options

    @abstractmethod
    def splits(self) -> list[str]:
        """Those of `train`, `validation` and `test` that it has."""

    @abstractmethod
    def open(self, split: str, format: PanelFormat) -> Split:
        """The puzzles of one of `splits()`."""

    @abstractmethod
    def stamp(self) -> str:
        """A hash that is quick to get, and changes whenever the puzzles may have."""

    def split_stamp(self, split: str) -> str:
        """The same, for one split."""
        return self.stamp()

    def ids(self, split: str) -> Collection[str]:
        """Those of a split, if they are known without opening it and another split may have them too."""
        return ()

    def own_id(self, given: str, split: str | None) -> str:
        """A puzzle's id, from what a file of answers calls it and the split that the file states, if any."""
        return given

    def official_size(self, split: str) -> int | None:
        """How many puzzles the complete split has, if the one at hand may be a part."""
        return None

    def peek(self, split: str, format: PanelFormat, count: int) -> Split:
        """At least `count` puzzles of a split, where that is quicker than opening all of it."""
        return self.open(split, format)

    def split(self, name: str, format: PanelFormat, count: int | None = None) -> Split:
        """A split as models meet it, with any disturbances. With `count`, only about so many of its puzzles."""
        name = self.find_split(name)
        disturbances = self.options.disturb
        source_format = DisturbedSplit.source_format(self.options.format) if disturbances else format
        split = self.peek(name, source_format, count) if count else self.open(name, source_format)
        return DisturbedSplit(split, disturbances, format) if disturbances else split

    def find_split(self, name: str) -> str:
        name = split_named(name) or name
        if name not in (found := self.splits()):
            raise NoData(f"'{self.options.name}' has no {name} split here, only: {', '.join(found)}.")
        return name

    def _definition(self, ignored: Collection[str]) -> str:
        """A hash of its code and its options, with the content of any file that an option names."""
        ignored = {"mix", "weight", "disturb", *ignored}
        settings = self.options.model_dump(mode="json", exclude=ignored)
        for key, value in self.options:
            if key not in ignored and isinstance(value, Path) and value.is_file():
                settings[key] = file_digest(value)
        return digest(settings, code_digest(self.options.implementation, type(self.options).__module__))
