"""`huggingface`: a data set whose rows hold the pictures."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import datasets

from analogyzoo.data import (
    Entry,
    FileBenchmark,
    Puzzle,
    Source,
    cache_folder,
    digest,
    open_images,
    split_named,
)
from analogyzoo.plugin import NoData, ZooError
from analogyzoo_custom import HuggingFace
from analogyzoo_custom.mapping import Mapper


class DatasetReader(FileBenchmark):
    expected = "a split called train, validation or test"

    options: HuggingFace

    @cached_property
    def tables(self) -> dict[str, datasets.Dataset]:
        """By split, with their pictures left undecoded."""
        path, name = self.options.path, self.options.dataset
        if bool(path) == bool(name) or (path and not path.exists()):
            raise NoData("'huggingface' needs either a Hub id as dataset=OWNER/NAME, or a path that exists.")
        cache = str(cache_folder() / "tables" / "huggingface")
        try:
            if path and ((path / "dataset_dict.json").exists() or (path / "state.json").exists()):
                loaded = datasets.load_from_disk(str(path))
            elif path and path.is_file():
                loaded = datasets.load_dataset("parquet", data_files={"test": str(path)}, cache_dir=cache)
            else:
                loaded = datasets.load_dataset(name or str(path), self.options.config, cache_dir=cache)
        except Exception as error:  # `datasets` has no one class for what a user can mend
            raise ZooError(f"{name or path} did not load: {error.__cause__ or error}") from None
        tables = {"test": loaded} if isinstance(loaded, datasets.Dataset) else loaded
        return {split: table.with_format("arrow") for key, table in tables.items() if (split := split_named(key))}

    @cached_property
    def source(self) -> Source:
        return Rows(Path(self.options.dataset or self.options.path or ""), self.tables)

    def count_panels(self) -> tuple[int, int]:
        for split, table in self.tables.items():
            context, choices = self._mappers[split].pictures(table[:1].to_pylist()[0])
            return len(context), len(choices)
        raise ZooError(f"no puzzles in {self.source.path}. Expected {self.expected}.")

    def find(self) -> Iterator[Entry]:
        for split, table in self.tables.items():
            mapper = self._mappers[split]
            plain = [column for column in mapper.left_over if _is_plain(table.features[column])]
            records = table.select_columns([mapper.answer, *plain, *filter(None, [mapper.id])])[:].to_pylist()
            slices = [column for column in mapper.slice_columns(records) if column in plain]
            for row, record in enumerate(records):
                facts = row, {column: str(record[column]) for column in slices}, mapper.first, mapper.answer
                yield Entry(str(record.get(mapper.id, row)), split, (split,), (*facts, mapper.context, mapper.choices))

    def load(self, entries: Sequence[Entry], faults: list[str]) -> Iterator[tuple[Entry, list[Any]]]:
        for entry in entries:
            mapper, row = self._mappers[entry.split], entry.facts[0]
            record = self.tables[entry.split][row : row + 1].to_pylist()[0]
            try:
                pictures = [_content(cell) for cells in mapper.pictures(record) for cell in cells]
                yield entry, [mapper.right_choice(record), *pictures]
            except (ZooError, OSError) as error:
                faults.append(f"{self.where(entry)}: {error}")

    def parse(self, entry: Entry, contents: list[Any]) -> Puzzle:
        answer, *pictures = contents
        names = [f"picture {place}" for place in range(len(pictures))]
        return Puzzle(open_images(names, pictures), answer, entry.facts[1], {})

    def where(self, entry: Entry) -> str:
        return f"{self.source.path}, {entry.split} row {entry.facts[0]}"

    @cached_property
    def _mappers(self) -> dict[str, Mapper]:
        where = str(self.source.path)
        return {split: Mapper(self.options, table.column_names, where) for split, table in self.tables.items()}


class Rows(Source):
    """Stands for loaded splits, so that the cache follows their content."""

    def __init__(self, path: Path, tables: dict[str, datasets.Dataset]) -> None:
        super().__init__(path)
        self.tables = tables

    def stamp(self, names: Any) -> str:
        return digest([self.tables[split]._fingerprint for split in names])

    def read(self, names: Any) -> Iterator[tuple[str, bytes]]:
        return iter(())

    def _list(self) -> Iterator[str]:
        return iter(self.tables)


def _is_plain(feature: Any) -> bool:
    return isinstance(feature, datasets.Value | datasets.ClassLabel)


def _content(cell: Any) -> bytes:
    if isinstance(cell, dict) and (cell.get("bytes") or cell.get("path")):
        return cell.get("bytes") or Path(cell["path"]).read_bytes()
    if isinstance(cell, bytes):
        return cell
    raise ZooError(f"expected a picture, got {cell!r:.60}. Cast its column to `datasets.Image`")
