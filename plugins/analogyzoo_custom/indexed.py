"""`custom`: pictures in a folder or an archive, and an index that names those of each puzzle."""

import posixpath
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from statistics import mode

from analogyzoo.data import Entry, FileBenchmark, Puzzle, Source, open_images, read_index, split_named
from analogyzoo.plugin import NoData, ZooError
from analogyzoo_custom import Custom
from analogyzoo_custom.mapping import Cells, Mapper

INDEX_STEMS = ("index", "puzzles", "metadata")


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
        answer, slices = entry.facts
        return Puzzle(open_images(entry.files, contents), answer, slices, {})

    def _count_panels(self) -> tuple[int, int]:
        """The usual number in the context, and the most choices."""
        counts = []
        for mapper, records in self._indexes.values():
            for record in records.values():
                with suppress(ZooError):  # `find` names the line
                    counts.append(tuple(map(len, mapper.pictures(record))))
        if not counts:
            raise NoData(f"no puzzles in {self.source.path}. Expected {self.expected}.")
        return mode(context for context, _ in counts), max(choices for _, choices in counts)

    def _entry(self, index: PurePosixPath, mapper: Mapper, record: Cells, number: int, slices: list[str]) -> Entry:
        task = self.options.task
        context, choices = mapper.pictures(record)
        if len(context) != task.grid.context or not 2 <= len(choices) <= task.choices:
            raise ZooError(
                f"has {len(context)} context pictures and {len(choices)} choices, "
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
        files = tuple(self._locate(index.parent, str(picture)) for picture in (*context, *choices))
        return Entry(str(id), split, files, (mapper.right_choice(record), mapper.slices(record, slices)))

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
                indexes[name] = Mapper(self.options, columns, where), dict[str, Cells](records)
        return indexes


def _loose(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
