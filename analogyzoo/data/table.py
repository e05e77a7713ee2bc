"""Puzzles converted once into a cached Hugging Face `datasets` table."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from datasets import Dataset
lazy from datasets.table import MemoryMappedTable, concat_tables

from analogyzoo.base.arrays import Array
from analogyzoo.base.cache import cache_folder
from analogyzoo.base.storage import digest
from analogyzoo.base.task import PanelFormat, Task
from analogyzoo.data.shards import RECORD_COLUMNS, RowSource, write_shards
from analogyzoo.data.split import Batch, Record, Split
from analogyzoo.recipe.benchmarks import BenchmarkOptions


class Table(Split):
    """Panels and labels are zstd-compressed bytes. Indices follow the ids, whatever order the source had."""

    def __init__(self, folder: Path, options: BenchmarkOptions, format: PanelFormat) -> None:
        shards = [MemoryMappedTable.from_file(str(shard)) for shard in sorted(folder.glob("*.arrow"))]
        self.dataset = Dataset(concat_tables(shards), fingerprint=digest(folder.name))
        self.length = len(self.dataset)
        self._order = pc.sort_indices(self.dataset.data.column("id")).to_numpy().astype(np.int64)
        self._choices = self.dataset.data.column("choices").to_numpy()[self._order]
        self.task = options.task
        self._format = format
        self._labels = options.labels

    @classmethod
    def cached(
        cls, options: BenchmarkOptions, split: str, format: PanelFormat, stamp: str, count: int, rows: RowSource
    ) -> Table:
        """Open the table for this `stamp`, first writing `count` rows into it if there is none."""
        key = digest(options.name, options.labels, split, format, stamp)
        folder = cache_folder() / "tables" / f"{options.name.replace('/', '-')}-{split}-{key}"
        if not folder.exists():
            write_shards(folder, options, rows, count, f"Converting {options.title} {split}")
        return cls(folder, options, format)

    def task_of(self, index: int) -> Task:
        return self.task._replace(choices=int(self._choices[index]))

    def records(self) -> list[Record]:
        columns = self.dataset.data.table.select(list(RECORD_COLUMNS)).take(self._order).to_pydict()
        for name in ("slices", "rules"):
            columns[name] = map(cache(json.loads), columns[name])  # a million puzzles share a few
        return [Record(*fields) for fields in zip(*columns.values(), strict=True)]

    def batch(self, indices: Sequence[int], labels: Sequence[str] = ()) -> Batch[Array]:
        task = self._common_task(indices)
        size, channels, _ = self._format
        rows = self.dataset.data.fast_gather(self._order[list(indices)])

        def unpack(column: str, shape: tuple[int, ...], dtype: type) -> Array:
            values: Array = np.empty((len(indices), *shape), dtype)
            for value, cell in zip(values, rows[column], strict=True):
                value[:] = np.frombuffer(pa.decompress(cell.as_buffer(), value.nbytes, "zstd"), dtype).reshape(shape)
            return values

        return Batch(
            unpack("panels", (task.panels, channels, size, size), np.uint8),
            np.array(rows["answer"].to_pylist()),
            {name: unpack(f"label:{name}", self._labels[name].shape(task), np.float32) for name in labels},
            task,
        )
