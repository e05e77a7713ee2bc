"""Benchmarks that keep one `.npz` for each puzzle, and their Parquet mirrors, which keep one row."""

import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from analogyzoo.base.errors import ZooError
from analogyzoo.data.images import open_images
from analogyzoo.data.readers.arrays import Arrays, grey_panels, read_arrays
from analogyzoo.data.readers.files import GENERATED, Entry, FileBenchmark
from analogyzoo.data.readers.sources import Folder
from analogyzoo.data.split import Array, Puzzle, split_named

PICTURES = ("panels", "choices")


class ArrayBenchmark(FileBenchmark):
    keys: ClassVar[tuple[str, ...]] = ()
    """The arrays or columns that `describe` may look at."""

    @property
    def mirrored(self) -> bool:
        """Whether to read Parquet files where there is no `.npz`."""
        return True

    @abstractmethod
    def identify(self, folder: str, file: str) -> tuple[str, str] | None:
        """The id and the split of an `.npz`, if it is one of this benchmark's."""

    @abstractmethod
    def describe(self, id: str, arrays: Arrays) -> tuple[dict[str, str], dict[str, Array]]:
        """A puzzle's slices and labels."""

    def row_id(self, folder: str, number: int) -> str:
        """The id of a Parquet row, which is the same as that of its `.npz`."""
        return str(number)

    def find(self) -> Iterator[Entry]:
        found = False
        for name in self.source.names:
            if identity := self.identify(*self._place(name)):
                found = True
                yield Entry(*identity, (name,))
        if self.mirrored and not found and isinstance(self.source, Folder):
            yield from self._find_rows()

    def parse(self, entry: Entry, contents: list[Any]) -> Puzzle:
        if entry.facts is None:
            arrays = read_arrays(contents[0], ("image", "target", GENERATED, *self.keys))
            panels: Any = grey_panels(arrays["image"])
        else:
            arrays, *pictures = contents
            panels = open_images([f"picture {place}" for place in range(len(pictures))], pictures)
        if GENERATED in arrays:
            raise self.refuse_generated()
        target = arrays["target"]
        if target.size != 1 or target.item() not in range(self.options.task.choices):
            raise ZooError(f"`target` should be a choice from 0 to {self.options.task.choices - 1}, not {target}")
        return Puzzle(panels, int(target.item()), *self.describe(entry.id, arrays))

    def load(self, entries: Sequence[Entry], faults: list[str]) -> Iterator[tuple[Entry, list[Any]]]:
        if not entries or entries[0].facts is None:
            yield from super().load(entries, faults)
            return
        by_file: dict[str, dict[int, Entry]] = defaultdict(dict)
        for entry in entries:
            by_file[entry.files[0]][entry.facts] = entry
        for name, wanted in by_file.items():
            try:
                for place, row in enumerate(self._rows(name, (*PICTURES, "target", *self.keys))):
                    if place in wanted:
                        pictures = [picture["bytes"] or b"" for key in PICTURES for picture in row.pop(key) or ()]
                        yield wanted[place], [Arrays((key, np.array(row[key])) for key in row), *pictures]
            except (pa.ArrowException, OSError) as error:
                faults.append(f"{self.source.show(name)}: not an intact Parquet file ({error})")

    def where(self, entry: Entry) -> str:
        return super().where(entry) + ("" if entry.facts is None else f", row {entry.facts}")

    def _place(self, name: str) -> tuple[str, str]:
        """A file's own folder, and its name."""
        folders, _, file = name.rpartition("/")
        return folders.rpartition("/")[2] or self.source.path.name.partition(".")[0], file

    def _find_rows(self) -> Iterator[Entry]:
        faults = []
        for name in self.source.names:
            path = PurePosixPath(name)
            words = re.split(r"[\W_]+", path.stem)
            if path.suffix.lower() == ".parquet" and (split := next(filter(None, map(split_named, words)), None)):
                try:
                    columns = pq.read_schema(self.source.path / name).names
                    if missing := [key for key in ("id", "target", *PICTURES) if key not in columns]:
                        faults.append(f"{self.source.show(name)}: has no column {', '.join(missing)}")
                        continue
                    if GENERATED in columns:
                        raise ZooError(f"{self.source.show(name)}: {self.refuse_generated()}")
                    for place, row in enumerate(self._rows(name, ["id"])):
                        yield Entry(self.row_id(self._place(name)[0], row["id"]), split, (name,), place)
                except (pa.ArrowException, OSError) as error:
                    faults.append(f"{self.source.show(name)}: not an intact Parquet file ({error})")
        if faults:
            raise ZooError("\n".join(faults))

    def _rows(self, name: str, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        with pq.ParquetFile(self.source.path / name) as file:
            for batch in file.iter_batches(256, columns=[key for key in columns if key in file.schema_arrow.names]):
                yield from batch.to_pylist()
