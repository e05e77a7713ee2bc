"""Benchmarks that are read from files. A reader names each puzzle's files and parses them; this does the rest."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
lazy from joblib import cpu_count

from analogyzoo.base.cache import cache_folder
from analogyzoo.base.errors import NoData, WrongData, ZooError
from analogyzoo.base.storage import digest
from analogyzoo.base.task import PanelFormat
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.generated import GENERATED
from analogyzoo.data.images import pixel_digest, to_panels
from analogyzoo.data.readers.sources import ARCHIVES, Folder, FolderOfArchives, Source
from analogyzoo.data.shards import TableRow
from analogyzoo.data.split import SPLITS, Puzzle, Record, Split, in_batches
from analogyzoo.data.table import Table
from analogyzoo.recipe.benchmarks import FileOptions

MOST_THREADS = 8
PUZZLES_PER_TASK = 8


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
    options: FileOptions

    def __init__(self, options: FileOptions) -> None:
        super().__init__(options)
        self._split_stamps: dict[str, str] = {}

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

    def refuse_if_generated(self, found: Container[Any]) -> None:
        """Files from `data generate` carry a mark. `found` is a file's bytes, or its keys or columns."""
        if (GENERATED.encode() if isinstance(found, bytes) else GENERATED) in found:
            name = self.options.name
            raise WrongData(f"made by `analogyzoo data generate`, so not '{name}'. Score the generator itself instead.")

    @cached_property
    def source(self) -> Source:
        name = self.options.name
        path = self.options.path or downloads_folder(self.options)
        if path.exists() and (self.options.path or any(path.glob("[!.]*"))):  # an unfinished download is hidden
            return Source.at(path)
        sentences = [
            f"{path} does not exist." if self.options.path else f"'{name}' needs its files.",
            f"Give their folder or archive as {name}=PATH, or as benchmark.path=PATH to a recipe.",
        ]
        if self.options.public_files("test"):
            sentences.append(f"`analogyzoo data prepare {name}` downloads them.")
        raise NoData(" ".join([*sentences, self.options.download]).strip())

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        """By split."""
        entries = list(self.find())
        if not entries and isinstance(self.source, Folder):
            archives = [name for name in self.source.names if name.lower().endswith(ARCHIVES)]
            self.source = FolderOfArchives(self.source, list(filter(self.wants_archive, archives)))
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

    def ids(self, split: str) -> Collection[str]:
        return [entry.id for entry in self.entries[split]]

    def stamp(self) -> str:
        return digest(list(map(self.split_stamp, self.entries)))

    def split_stamp(self, split: str) -> str:
        if split not in self._split_stamps:
            self._split_stamps[split] = self._stamp_of(self.entries[split])
        return self._split_stamps[split]

    def open(self, split: str, format: PanelFormat) -> Split:
        return self._table(self.entries[split], format, self.split_stamp(split))

    def peek(self, split: str, format: PanelFormat, count: int) -> Split:
        entries = self.entries[split]
        spread = [entries[place * len(entries) // count] for place in range(count)] if count < len(entries) else entries
        return self._table(spread, format, self._stamp_of(spread))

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

    def _stamp_of(self, entries: list[Entry]) -> str:
        """A hash of all that a table depends on: the reader's code and options, the files, and the index."""
        files = self.source.stamp(self._present(entries))
        return digest(self._definition(ignored=["path"]), files, *map(digest, in_batches(entries, 10_000)))

    def _table(self, entries: list[Entry], format: PanelFormat, stamp: str) -> Table:
        rows = partial(self._convert, entries, format)
        return Table.cached(self.options, entries[0].split, format, stamp, len(entries), rows)

    def _convert(self, entries: list[Entry], format: PanelFormat, done: Container[str]) -> Iterator[TableRow]:
        """Reads to the end after a fault, so that one error can name every bad file."""
        sample = (self._parsed(entry, contents, []) for entry, contents in self.load(entries, []))
        self.vet(entries[0].split, filter(None, sample))
        faults: list[str] = []

        def convert(loaded: list[tuple[Entry, list[Any]]]) -> list[TableRow]:
            rows = []
            for entry, contents in loaded:
                if puzzle := self._parsed(entry, contents, faults):
                    rows.append(
                        TableRow(self._record(entry, contents, puzzle), to_panels(puzzle.panels, format), puzzle.labels)
                    )
            return rows

        jobs = in_batches(self.load([entry for entry in entries if entry.id not in done], faults), PUZZLES_PER_TASK)
        threads = min(MOST_THREADS, cpu_count())
        with ThreadPoolExecutor(threads) as pool:  # decoding and resizing release the interpreter's lock
            while wave := list(islice(jobs, threads)):
                for rows in pool.map(convert, wave):
                    yield from rows
        if faults:
            raise ZooError("\n  ".join([f"{len(faults)} of the files cannot be used. Mend or replace:", *faults]))

    def _parsed(self, entry: Entry, contents: list[Any], faults: list[str]) -> Puzzle | None:
        try:
            puzzle = self.parse(entry, contents)
            self._check(puzzle)
        except WrongData as error:
            raise WrongData(f"{self.where(entry)}: {error}") from None
        except ZooError as error:
            faults.append(f"{self.where(entry)}: {error}")
            return None
        return puzzle

    def _check(self, puzzle: Puzzle) -> None:
        task = self.options.task
        choices = len(puzzle.panels) - task.grid.context
        fewest = 2 if self.options.choices_vary else task.choices
        if not fewest <= choices <= task.choices:
            advice = ". Set choice_count to the most choices" if self.options.choices_vary and choices > 1 else ""
            raise ZooError(f"has {len(puzzle.panels)} panels, not {task.panels}{advice}")
        if not -1 <= puzzle.answer < choices:
            raise ZooError(f"the answer {puzzle.answer} is not one of the {choices} choices")
        if isinstance(puzzle.panels, np.ndarray) and puzzle.panels.dtype != np.uint8:
            raise ZooError(f"its pixels should be uint8, not {puzzle.panels.dtype}")

    def _record(self, entry: Entry, contents: list[Any], puzzle: Puzzle) -> Record:
        files = digest(*(part for part in contents if isinstance(part, bytes)), puzzle.answer)
        panels = list(map(pixel_digest, puzzle.panels))
        context = self.options.task.grid.context
        content = digest(panels[:context], sorted(panels[context:]))
        return Record(entry.id, puzzle.answer, puzzle.slices, files, content, len(panels) - context, puzzle.rules)
