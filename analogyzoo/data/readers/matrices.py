"""Benchmarks that keep one `.npz` for each puzzle, and their Parquet mirrors, which keep one row."""

import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import WrongData, ZooError
from analogyzoo.base.task import Task
from analogyzoo.data.generated import GENERATED
from analogyzoo.data.images import open_images, to_images
from analogyzoo.data.readers.arrays import Arrays, grey_panels, read_arrays
from analogyzoo.data.readers.files import Entry, FileBenchmark
from analogyzoo.data.readers.sources import Folder
from analogyzoo.data.split import Puzzle, Question, split_id, split_named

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
    def describe(self, id: str, arrays: Mapping[str, Array]) -> tuple[dict[str, str], dict[str, Array]]:
        """A puzzle's slices and labels."""

    def rules(self, labels: dict[str, Array]) -> dict[str, str]:
        """The rule on each aspect of a puzzle, in words, from its labels."""
        return {}

    @staticmethod
    def in_order(image: Array) -> Array:
        """`[P, H, W]`, from the array `image` as a file declares it."""
        return image

    def row_id(self, folder: str, number: int, split: str) -> str:
        """The id of a Parquet row, which is the same as that of its `.npz`."""
        return split_id(split, str(number))

    @classmethod
    def read_question(cls, path: Path, task: Task) -> Question | None:
        """The puzzle in one file, for `solve`, if it has as many panels as `task`."""
        image = cls.in_order(read_arrays(path.read_bytes(), ["image"])["image"])
        if image.ndim == 3 and len(image) != task.panels:
            return None
        return Question(task.grid, to_images(grey_panels(image)[:, None]))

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
            panels: Any = grey_panels(self.in_order(arrays["image"]))
        else:
            arrays, *pictures = contents
            panels = open_images([f"picture {place}" for place in range(len(pictures))], pictures)
        self.refuse_if_generated(arrays)
        target = arrays["target"]
        if target.size != 1 or target.item() not in range(self.options.task.choices):
            raise ZooError(f"`target` should be a choice from 0 to {self.options.task.choices - 1}, not {target}")
        slices, labels = self.describe(entry.id, arrays)
        return Puzzle(panels, int(target.item()), slices, labels, self.rules(labels))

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
            splits = [split for word in re.split(r"[\W_]+", path.stem) if (split := split_named(word))]
            if path.suffix.lower() != ".parquet" or not splits:
                continue
            try:
                yield from self._entries_in(name, splits[0])
            except WrongData as error:
                raise WrongData(f"{self.source.show(name)}: {error}") from None
            except ZooError as error:
                faults.append(f"{self.source.show(name)}: {error}")
            except (pa.ArrowException, OSError) as error:
                faults.append(f"{self.source.show(name)}: not an intact Parquet file ({error})")
        if faults:
            raise ZooError("\n".join(faults))

    def _entries_in(self, name: str, split: str) -> Iterator[Entry]:
        columns = pq.read_schema(self.source.path / name).names
        if missing := [key for key in ("id", "target", *PICTURES) if key not in columns]:
            raise ZooError(f"has no column {', '.join(missing)}")
        self.refuse_if_generated(columns)
        folder, _ = self._place(name)
        for place, row in enumerate(self._rows(name, ["id"])):
            yield Entry(self.row_id(folder, row["id"], split), split, (name,), place)

    def _rows(self, name: str, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        with pq.ParquetFile(self.source.path / name) as file:
            for batch in file.iter_batches(256, columns=[key for key in columns if key in file.schema_arrow.names]):
                yield from batch.to_pylist()
