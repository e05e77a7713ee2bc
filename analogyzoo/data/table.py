"""Puzzles converted once into a cached Hugging Face `datasets` table."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from filelock import FileLock

from analogyzoo.data.split import Array, Batch, Record, Split
from analogyzoo.options import BenchmarkOptions
from analogyzoo.progress import meter
from analogyzoo.storage import cache_folder, digest, replacing
from analogyzoo.task import Label, PanelFormat, Task

VERSION = 1
ROWS_PER_WRITE = 256
RECORD_COLUMNS = {"id": pa.string(), "answer": pa.int64(), "slices": pa.string(), "digest": pa.string()}


class Row(NamedTuple):
    record: Record
    panels: Array
    """uint8 `[P, channels, H, W]`."""
    labels: dict[str, Array]


def label_shape(label: Label, task: Task) -> tuple[int, int]:
    """`(positions, numbers at each)` for one puzzle."""
    positions = {"puzzle": 1, "row": task.rows - 1 + task.choices, "panel": task.panels}[label.axis]
    return positions, label.fields * (1 if label.kind == "class" else label.size)


class Table(Split):
    """Panels and labels are zstd-compressed bytes. Indices follow the ids, whatever order the source had."""

    def __init__(self, path: Path, options: BenchmarkOptions, format: PanelFormat) -> None:
        from datasets import Dataset

        self.dataset = Dataset.from_file(str(path))
        self.length = len(self.dataset)
        self._order = np.argsort(self.dataset.data.column("id").to_pylist(), kind="stable")
        self._panel_shape = (options.task.panels, format.channels, format.size, format.size)
        self._label_shapes = {name: label_shape(label, options.task) for name, label in options.labels.items()}

    @classmethod
    def cached(
        cls, options: BenchmarkOptions, split: str, format: PanelFormat, stamp: str, count: int,
        rows: Callable[[], Iterable[Row]],
    ) -> "Table":  # fmt: skip
        """Open the table for this `stamp`, first writing `rows()` into it if there is none."""
        key = digest(VERSION, options.name, options.labels, split, format, stamp)
        path = cache_folder() / "tables" / f"{options.name.replace('/', '-')}-{split}-{key}.arrow"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    _write(path, options, _metered(rows(), f"Converting {options.name} {split}", count))
        return cls(path, options, format)

    def records(self) -> list[Record]:
        columns = self.dataset.data.table.select(list(RECORD_COLUMNS)).take(self._order).to_pydict()
        columns["slices"] = map(json.loads, columns["slices"])
        return [Record(*fields) for fields in zip(*columns.values(), strict=True)]

    def batch(self, indices: Sequence[int], labels: Sequence[str] = ()) -> Batch[Array]:
        rows = self.dataset.data.fast_gather(self._order[list(indices)])

        def unpack(column: str, shape: tuple[int, ...], dtype: type) -> Array:
            values: Array = np.empty((len(indices), *shape), dtype)
            for value, cell in zip(values, rows[column], strict=True):
                value[:] = np.frombuffer(pa.decompress(cell.as_buffer(), value.nbytes, "zstd"), dtype).reshape(shape)
            return values

        return Batch(
            unpack("panels", self._panel_shape, np.uint8),
            np.array(rows["answer"].to_pylist()),
            {name: unpack(f"label:{name}", self._label_shapes[name], np.float32) for name in labels},
        )


def _metered(rows: Iterable[Row], title: str, count: int) -> Iterator[Row]:
    with meter(title, count) as progress:
        for row in rows:
            yield row
            progress.advance()


def _write(path: Path, options: BenchmarkOptions, rows: Iterator[Row]) -> None:
    unknown = {name: np.full(label_shape(label, options.task), np.nan) for name, label in options.labels.items()}
    binary = ["panels", *(f"label:{name}" for name in unknown)]
    schema = pa.schema(RECORD_COLUMNS | dict.fromkeys(binary, pa.binary()))

    def encode(row: Row) -> dict[str, object]:
        arrays = [row.panels, *(row.labels.get(name, unknown[name]).astype(np.float32) for name in unknown)]
        packed = [pa.compress(array.tobytes(), "zstd", asbytes=True) for array in arrays]
        return {
            **row.record._asdict(),
            "slices": json.dumps(row.record.slices),
            **dict(zip(binary, packed, strict=True)),
        }

    with replacing(path) as scratch, pa.ipc.new_stream(str(scratch), schema) as writer:
        while chunk := [encode(row) for row in islice(rows, ROWS_PER_WRITE)]:
            writer.write_batch(pa.RecordBatch.from_pylist(chunk, schema))
