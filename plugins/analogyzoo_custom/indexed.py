"""`custom`: pictures in a folder or an archive, and an index that names those of each puzzle."""

import posixpath
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path, PurePosixPath
from statistics import mode
from typing import Any, NamedTuple

from analogyzoo.data import Entry, FileBenchmark, PictureReader, Puzzle, Question, Source, read_index, split_named
from analogyzoo.plugin import Grid, NoData, ZooError
from analogyzoo_custom import Custom
from analogyzoo_custom.mapping import Cells, Mapper, named_choice, whole_column

INDEX_STEMS = ("index", "puzzles", "metadata")
SAMPLE = 50
"""So many puzzles are cut to learn their grid and their number of choices."""


class Facts(NamedTuple):
    context: int | None
    """How many of a puzzle's files are the context's. None for a folder."""
    answer: Any
    is_named: bool
    """Whether the answer is still as it was typed, since only the pictures show what it names."""
    slices: dict[str, str]


class IndexReader(FileBenchmark):
    expected = "an index.csv with the columns context_1, context_2, ..., choice_1, choice_2, ... and answer"

    options: Custom

    def __init__(self, options: Custom) -> None:
        super().__init__(options)
        if not options.is_settled:
            self.options = options.with_shape(*self._count_panels())

    @cached_property
    def source(self) -> Source:
        return Source.at(self._named_index.parent) if self._named_index else super().source

    def find(self) -> Iterator[Entry]:
        faults = []
        answers = [each.get(mapper.answer) for mapper, records in self._indexes.values() for each in records.values()]
        for name, (mapper, records) in self._indexes.items():
            mapper.infer_first(answers)
            slices = mapper.slice_columns(records.values())
            for number, (place, record) in enumerate(records.items()):
                try:
                    yield self._entry(PurePosixPath(name), mapper, record, number, slices)
                except ZooError as error:
                    faults.append(f"{self.source.show(name)}, {place}: {error}.")
        if faults:
            raise ZooError("\n".join(faults))

    def parse(self, entry: Entry, contents: list[bytes]) -> Puzzle:
        facts = Facts(*entry.facts)
        question = _read(entry.files, contents, facts.context, self.options.task.grid)
        answer = named_choice(facts.answer, question, self.options.first_choice) if facts.is_named else facts.answer
        return Puzzle(question.panels, answer, facts.slices, {})

    def _count_panels(self) -> tuple[int, int]:
        """The usual number in the context, and the most choices. Pictures that need cutting are only sampled."""
        counts = []
        uncut = []
        faults = []
        for name, (mapper, records) in self._indexes.items():
            for place, record in records.items():
                try:
                    files, context = self._files(PurePosixPath(name), mapper, record)
                except ZooError as error:
                    faults.append(f"{self.source.show(name)}, {place}: {error}.")
                    continue
                if context and 1 < context < len(files) - 1:
                    counts.append((context, len(files) - context))
                else:
                    uncut.append((files, context))
        for files, context in uncut[:: 1 + len(uncut) // SAMPLE]:
            try:
                counts.append(self._count_by_cutting(files, context))
            except ZooError as error:
                faults.append(f"{self.source.show(files[0])}: {error}.")
        if not counts:
            raise NoData("\n".join(faults) or f"no puzzles in {self.source.path}. Expected {self.expected}.")
        return mode(context for context, _ in counts), max(choices for _, choices in counts)

    def _count_by_cutting(self, files: Sequence[str], context: int | None) -> tuple[int, int]:
        if not all(file in self.source for file in files):
            raise ZooError("its puzzle has a picture missing")
        contents = dict(self.source.read(files))
        stated = Grid(*self.options.grid) if self.options.grid else None
        grid, panels, _ = _read(files, [contents[file] for file in files], context, stated)
        return grid.context, len(panels) - grid.context

    def _files(self, index: PurePosixPath, mapper: Mapper, record: Cells) -> tuple[tuple[str, ...], int | None]:
        """A puzzle's pictures, and how many are the context's. In a folder, their names tell that."""
        context, choices = mapper.pictures(record)
        files = tuple(self._locate(index.parent, str(picture)) for picture in (*context, *choices))
        if len(files) == 1 and files[0] in self._folders:
            return self._folders[files[0]], None
        if not context:
            raise ZooError("has no context pictures")
        return files, len(context)

    def _entry(self, index: PurePosixPath, mapper: Mapper, record: Cells, number: int, slices: list[str]) -> Entry:
        task = self.options.task
        files, context = self._files(index, mapper, record)
        choices = len(files) - context if context else 0
        if context not in (None, 1, task.grid.context) or choices > task.choices:
            raise ZooError(
                f"has {context} context pictures and {choices} choices, "
                f"not {task.grid.context} and from 2 to {task.choices}"
            )
        named = split_named(index.stem) or split_named(index.parent.name) or "test"
        split = split_named(str(record.get("split", named)))
        if split is None:
            raise ZooError(f"the split '{record['split']}' is not train, validation or test")
        id = record.get(mapper.id or "")
        if id in (None, ""):
            id = number
        elif isinstance(id, float) and id.is_integer():
            id = int(id)
        answer = mapper.right_choice(record) if choices > 1 else record.get(mapper.answer)
        return Entry(str(id), split, files, Facts(context, answer, choices < 2, mapper.slices(record, slices)))

    def _locate(self, folder: PurePosixPath, typed: str) -> str:
        """Windows and macOS take a name in any case and any encoding of its accents, and so does this."""
        name = posixpath.normpath(folder / typed.strip().replace("\\", "/"))
        name = name.removeprefix(f"{self.source.path.as_posix()}/")
        if name.startswith(("../", "/")):
            raise ZooError(f"{typed} lies outside {self.source.path}. Give a folder that holds index and pictures")
        return name if name in self.source else self._loose_names.get(_loose(name), name)

    @cached_property
    def _loose_names(self) -> dict[str, str]:
        return {_loose(name): name for name in self.source.names}

    @cached_property
    def _folders(self) -> dict[str, tuple[str, ...]]:
        """The pictures in each."""
        by_folder = groupby(sorted(self.source.pictures(), key=posixpath.dirname), posixpath.dirname)
        return {folder: tuple(pictures) for folder, pictures in by_folder}

    @property
    def _named_index(self) -> Path | None:
        path = self.options.path
        return path if path and Source.is_table(path.name) and path.is_file() else None

    @cached_property
    def _indexes(self) -> dict[str, tuple[Mapper, dict[str, Cells]]]:
        """The one that was given, or those named as an index or a split, or else the only table there is."""
        tables = list(map(PurePosixPath, self.source.tables()))
        named = [path for path in tables if path.stem.lower() in INDEX_STEMS or split_named(path.stem)]
        names = [self._named_index.name] if self._named_index else list(map(str, named or tables))
        if len(names) > 1 and not named:
            raise ZooError(
                f"{self.source.path} has several tables: {', '.join(names[:5])}. Give the index as the path."
            )
        indexes = {}
        for name in names:
            where = self.source.show(name)
            if records := read_index(self.source.read_one(name), where):
                columns = dict.fromkeys(column for record in records.values() for column in record)
                whole = whole_column(columns, self.options)
                indexes[name] = Mapper(self.options, columns, where, whole), dict[str, Cells](records)
        return indexes


def _read(files: Sequence[str], contents: list[bytes], context: int | None, grid: Grid | None) -> Question:
    reader = PictureReader(dict(zip(files, contents, strict=True)), grid=grid)
    return reader.read_folder() if context is None else reader.read(files[:context], files[context:])


def _loose(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
