"""Benchmarks that are read from files. A reader names each puzzle's files and parses them; this does the rest."""

import os
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from analogyzoo.base.errors import NoData, WrongData, ZooError
from analogyzoo.base.storage import cache_folder, digest
from analogyzoo.base.task import PanelFormat
from analogyzoo.data.images import to_panels
from analogyzoo.data.readers.sources import ARCHIVES, Downloads, Folder, Source
from analogyzoo.data.shards import Row
from analogyzoo.data.split import SPLITS, Benchmark, Puzzle, Record, Split, in_batches
from analogyzoo.data.table import Table
from analogyzoo.recipe.benchmarks import FileOptions

THREADS = min(8, os.cpu_count() or 1)
PUZZLES_PER_TASK = 8
GENERATED = "generated_by"
"""The key, column or comment that stamps a file from `data generate`."""


class Entry(NamedTuple):
    """Where one puzzle is."""

    id: str
    split: str
    files: tuple[str, ...]
    """Names in the source."""
    facts: Any = None
    """JSON-like facts from names or an index, such as the answer."""


def downloads_folder(options: FileOptions) -> Path:
    return cache_folder() / "downloads" / options.name.replace("/", "-")


class FileBenchmark(Benchmark):
    version: ClassVar[int] = 1
    """Raise it when `parse` changes, so that cached tables are converted again."""

    options: FileOptions

    @property
    @abstractmethod
    def expected(self) -> str:
        """What its files look like, for when none are found."""

    @abstractmethod
    def find(self) -> Iterator[Entry]:
        """Every puzzle among `self.source.names`, including those with files missing."""

    @abstractmethod
    def parse(self, entry: Entry, contents: list[bytes]) -> Puzzle:
        """Read the contents of `entry.files`, or raise `ZooError` with what is wrong."""

    def vet(self, split: str, puzzles: Iterator[Puzzle]) -> None:
        """Look at some puzzles before a conversion, and raise `WrongData` if they are another benchmark's."""

    def wants_archive(self, name: str) -> bool:
        """Whether to look inside an archive that lies in a folder with no puzzles of its own."""
        return True

    def refuse_generated(self) -> WrongData:
        name = self.options.name
        return WrongData(f"made by `analogyzoo data generate`, so not '{name}'. Score the generator itself instead.")

    @cached_property
    def source(self) -> Source:
        name, path = self.options.name, self.options.path or downloads_folder(self.options)
        if not path.exists():
            problem = f"{path} does not exist" if self.options.path else f"'{name}' needs its files"
            public = f"`analogyzoo data prepare {name}` downloads them. " * bool(self.options.public_files("test"))
            raise NoData(
                f"{problem}. Give their folder or archive as {name}=PATH, or as benchmark.path=PATH to a "
                f"recipe. {public}{self.options.download}".strip()
            )
        return Source.at(path)

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        """By split."""
        entries = list(self.find())
        if not entries and isinstance(self.source, Folder):
            archives = [name for name in self.source.names if name.lower().endswith(ARCHIVES)]
            self.source = Downloads(self.source, list(filter(self.wants_archive, archives)))
            entries = list(self.find())
        if not entries:
            raise NoData(f"no '{self.options.name}' puzzles in {self.source.path}. Expected {self.expected}.")
        by_split = {split: own for split in SPLITS if (own := [entry for entry in entries if entry.split == split])}
        for own in by_split.values():
            (id, count), *_ = Counter(entry.id for entry in own).most_common(1)
            if count > 1:
                twins = " and ".join(entry.files[0] for entry in own if entry.id == id)
                raise ZooError(
                    f"{self.source.path} holds some puzzles more than once, such as {twins}. "
                    "Give the folder or archive of one data set."
                )
        return by_split

    def splits(self) -> list[str]:
        return list(self.entries)

    def official_size(self, split: str) -> int | None:
        return self.options.official_sizes.get(split)

    def stamp(self) -> str:
        return digest(list(self._stamps.values()))

    def open(self, split: str, format: PanelFormat) -> Split:
        return self._table(self.entries[split], format, self._stamps[split])

    def peek(self, split: str, format: PanelFormat, count: int) -> Split:
        entries = self.entries[split]
        spread = [entries[place * len(entries) // count] for place in range(count)] if count < len(entries) else entries
        return self._table(spread, format, digest(self._stamps[split], len(spread)))

    def load(self, entries: Sequence[Entry], faults: list[str]) -> Iterator[tuple[Entry, list[Any]]]:
        """Each puzzle with the contents of its files, in the source's quickest order."""
        readers: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            for name in set(entry.files):
                readers[name].append(entry)
        faults += [f"{self.source.show(name)}: missing" for name in readers if name not in self.source]
        waiting: dict[str, dict[str, bytes]] = defaultdict(dict)
        for name, content in self.source.read(self._present(entries)):
            for entry in readers.pop(name):
                waiting[entry.id][name] = content
                if len(waiting[entry.id]) == len(set(entry.files)):
                    yield entry, list(map(waiting.pop(entry.id).get, entry.files))

    def where(self, entry: Entry) -> str:
        return self.source.show(entry.files[0])

    def _present(self, entries: Sequence[Entry]) -> Collection[str]:
        """Those of their files that exist, in order and once each."""
        return dict.fromkeys(name for entry in entries for name in entry.files if name in self.source)

    @cached_property
    def _stamps(self) -> dict[str, str]:
        return {
            split: digest(self.version, self.source.stamp(self._present(own)), *map(digest, in_batches(own, 10_000)))
            for split, own in self.entries.items()
        }

    def _table(self, entries: list[Entry], format: PanelFormat, stamp: str) -> Table:
        rows = partial(self._convert, entries, format)
        return Table.cached(self.options, entries[0].split, format, stamp, len(entries), rows)

    def _convert(self, entries: list[Entry], format: PanelFormat, done: Container[str]) -> Iterator[Row]:
        """Reads to the end after a fault, so that one error can name every bad file."""
        faults: list[str] = []
        sample = (self._parsed(*loaded, []) for loaded in self.load(entries, []))
        self.vet(entries[0].split, filter(None, sample))

        def convert(task: list[tuple[Entry, list[Any]]]) -> list[Row]:
            puzzles = ((entry, contents, self._parsed(entry, contents, faults)) for entry, contents in task)
            return [_row(entry, contents, puzzle, format) for entry, contents, puzzle in puzzles if puzzle]

        tasks = in_batches(self.load([entry for entry in entries if entry.id not in done], faults), PUZZLES_PER_TASK)
        with ThreadPoolExecutor(THREADS) as pool:  # decoding and resizing release the interpreter's lock
            while wave := list(islice(tasks, THREADS)):
                yield from (row for rows in pool.map(convert, wave) for row in rows)
        if faults:
            raise ZooError("\n  ".join([f"{len(faults)} of the files cannot be used. Mend or replace:", *faults]))

    def _parsed(self, entry: Entry, contents: list[Any], faults: list[str]) -> Puzzle | None:
        try:
            return self.parse(entry, contents).checked(self.options.task)
        except WrongData as error:
            raise WrongData(f"{self.where(entry)}: {error}") from None
        except ZooError as error:
            faults.append(f"{self.where(entry)}: {error}")
            return None


def _row(entry: Entry, contents: list[Any], puzzle: Puzzle, format: PanelFormat) -> Row:
    content = digest(*(part for part in contents if isinstance(part, bytes)), puzzle.answer)
    return Row(Record(entry.id, puzzle.answer, puzzle.slices, content), to_panels(puzzle.panels, format), puzzle.labels)
