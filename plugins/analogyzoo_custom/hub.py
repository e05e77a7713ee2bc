"""`huggingface`: a data set whose rows hold the pictures."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import datasets
import pyarrow as pa
import pyarrow.compute as pc
from datasets.utils.file_utils import xopen

from analogyzoo.data import Entry, FileBenchmark, PictureReader, Puzzle, Source, digest, read_choice, split_named
from analogyzoo.plugin import NoData, ZooError
from analogyzoo_custom import HuggingFace
from analogyzoo_custom.mapping import Cells, Mapper


class DatasetReader(FileBenchmark):
    expected = "a split called train, validation or test"

    options: HuggingFace

    def __init__(self, options: HuggingFace) -> None:
        super().__init__(options)
        if not options.is_settled:
            self.options = options.with_shape(*self._count_panels())

    @cached_property
    def tables(self) -> dict[str, datasets.Dataset]:
        """By split, with their pictures left undecoded."""
        path = self.options.path
        name = self.options.dataset
        if bool(path) == bool(name) or (path and not path.exists()):
            raise NoData("'huggingface' needs either a Hub id as dataset=OWNER/NAME, or a path that exists.")
        try:
            loaded = _load(path, self.options.config) if path else datasets.load_dataset(name, self.options.config)
        except Exception as error:  # `datasets` has no one class for what a user can mend
            raise ZooError(f"{name or path} did not load: {error.__cause__ or error}") from None
        tables = {"test": loaded} if isinstance(loaded, datasets.Dataset) else loaded
        return {split: table.with_format("arrow") for key, table in tables.items() if (split := split_named(key))}

    @cached_property
    def source(self) -> Source:
        return LoadedSplits(Path(self.options.dataset or self.options.path or ""), self.tables)

    def find(self) -> Iterator[Entry]:
        by_split = {split: self._plain_records(split) for split in self.tables}
        for split, records in by_split.items():
            mapper = self._mappers[split]
            self._settle_numbering(split, [each.get(mapper.answer) for own in by_split.values() for each in own])
            slices = [column for column in mapper.slice_columns(records) if records and column in records[0]]
            for row, record in enumerate(records):
                facts = row, mapper.slices(record, slices), record[mapper.answer]
                yield Entry(str(record.get(mapper.id or "", row)), split, (split,), facts)

    def load(self, entries: Sequence[Entry], faults: list[str]) -> Iterator[tuple[Entry, list[Any]]]:
        for entry in entries:
            mapper = self._mappers[entry.split]
            row, _, answer = entry.facts
            [record] = self.tables[entry.split][row : row + 1].to_pylist()
            try:
                pictures = [_content(cell) for cells in mapper.pictures(record) for cell in cells]
                yield entry, [mapper.right_choice(record | {mapper.answer: answer}), *pictures]
            except (ZooError, OSError) as error:
                faults.append(f"{self.where(entry)}: {error}")

    def parse(self, entry: Entry, contents: list[Any]) -> Puzzle:
        answer, *pictures = contents
        _, slices, _ = entry.facts
        files = {f"picture {place}": picture for place, picture in enumerate(pictures)}
        grid = self.options.task.grid
        question = PictureReader(files, grid=grid).read(list(files)[: grid.context], list(files)[grid.context :])
        return Puzzle(question.panels, answer, slices, {})

    def where(self, entry: Entry) -> str:
        return f"{self.source.path}, {entry.split} row {entry.facts[0]}"

    @cached_property
    def _mappers(self) -> dict[str, Mapper]:
        where = str(self.source.path)
        return {split: Mapper(self.options, table.column_names, where) for split, table in self.tables.items()}

    def _count_panels(self) -> tuple[int, int]:
        """The number in the first puzzle's context, and the most choices."""
        if not self.tables:
            raise ZooError(f"no puzzles in {self.source.path}. Expected {self.expected}.")
        split, table = next(iter(self.tables.items()))
        context, _ = self._mappers[split].pictures(table[:1].to_pylist()[0])
        choices = [
            sum(_most_in(table.data.column(column)) for column in self._mappers[split].choices)
            for split, table in self.tables.items()
        ]
        return len(context), max(choices)

    def _plain_records(self, split: str) -> list[Cells]:
        """The columns that hold no pictures. A class is given by its name, and -1 as None."""
        table = self.tables[split]
        mapper = self._mappers[split]
        plain = [column for column in mapper.left_over if _is_plain(table.features[column])]
        columns = [mapper.answer, *plain, *filter(None, [mapper.id])]
        records = table.select_columns(columns)[:].to_pylist()
        for column in columns:
            if isinstance(classes := table.features[column], datasets.ClassLabel):
                for record in records:
                    code = record[column]
                    record[column] = None if code is None or code < 0 else classes.names[code]
        return records

    def _settle_numbering(self, split: str, answers: list[Any]) -> None:
        """The names of classes show where their numbers start, whether or not each occurs."""
        mapper = self._mappers[split]
        classes = self.tables[split].features[mapper.answer]
        if isinstance(classes, datasets.ClassLabel) and self.options.first_choice is None:
            numbers = {read_choice(name) for name in classes.names if name.isdecimal()}
            if 0 in numbers or self.options.task.choices in numbers:
                mapper.first = int(0 not in numbers)
        mapper.infer_first(answers)


class LoadedSplits(Source):
    """Stands for the files of a data set, so that the cache follows its content."""

    def __init__(self, path: Path, tables: dict[str, datasets.Dataset]) -> None:
        super().__init__(path)
        self.splits = tables

    def stamp(self, names: Any) -> str:
        """The fingerprint that `datasets` keeps misses a picture that was edited in a local folder."""
        local = Source.at(self.path) if self.path.exists() else None
        return digest([self.splits[split]._fingerprint for split in names], local and local.stamp(local.names))

    def read(self, names: Any) -> Iterator[tuple[str, bytes]]:
        return iter(())

    def _list(self) -> Iterator[str]:
        return iter(self.splits)


def _load(path: Path, config: str | None) -> Any:
    if (path / "dataset_dict.json").exists() or (path / "state.json").exists():
        return datasets.load_from_disk(str(path))
    if path.is_dir():
        return datasets.load_dataset(str(path), config)
    if not zipfile.is_zipfile(path):
        return datasets.load_dataset("parquet", data_files={"test": str(path)})
    loaded = _load(Path(datasets.DownloadManager().extract(str(path))), config)
    names_splits = any(split_named(word) for name in Source.at(path).names for word in re.split(r"[\W_]+", name))
    return loaded if names_splits or isinstance(loaded, datasets.Dataset) else loaded["train"]  # its default name


def _is_plain(feature: Any) -> bool:
    return isinstance(feature, datasets.Value | datasets.ClassLabel)


def _most_in(column: pa.ChunkedArray) -> int:
    """The most pictures that one of its cells holds."""
    holds_lists = isinstance(column.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
    return pc.max(pc.list_value_length(column)).as_py() or 0 if holds_lists else 1


def _content(cell: Any) -> bytes:
    if isinstance(cell, bytes):
        return cell
    if isinstance(cell, dict) and cell.get("bytes"):
        return cell["bytes"]
    if isinstance(cell, dict) and cell.get("path"):
        with xopen(cell["path"], "rb") as file:  # it may lie inside an archive
            return file.read()
    raise ZooError(f"expected a picture, got {cell!r:.60}. Cast its column to `datasets.Image`")
