"""Writes a table as Arrow files in a hidden folder, which takes its real name only once it is complete."""

import json
import shutil
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from filelock import FileLock

from analogyzoo.base.arrays import Array
from analogyzoo.base.cache import check_room, make_writable
from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import meter
from analogyzoo.base.storage import replacing
from analogyzoo.data.split import Record, in_batches
from analogyzoo.recipe.benchmarks import BenchmarkOptions

ROWS_PER_BATCH = 128
BATCHES_PER_SHARD = 64
RECORD_COLUMNS = {
    "id": pa.string(),
    "answer": pa.int64(),
    "slices": pa.string(),
    "digest": pa.string(),
    "content": pa.string(),
    "choices": pa.int64(),
    "rules": pa.string(),
}


class TableRow(NamedTuple):
    record: Record
    panels: Array
    """uint8 `[P, channels, H, W]`."""
    labels: dict[str, Array]


RowSource = Callable[[Container[str]], Iterable[TableRow]]
"""Gives every row but those whose ids are already written."""


def write_shards(folder: Path, options: BenchmarkOptions, rows: RowSource, count: int, title: str) -> None:
    """Takes up an interrupted conversion at its last whole shard. One that met bad data leaves nothing."""
    partial = folder.with_name(f".{folder.name}.partial")
    make_writable(folder.parent)
    with FileLock(folder.with_name(f".{folder.name}.lock")):
        if folder.exists():  # another command was quicker
            return
        partial.mkdir(exist_ok=True)
        for scratch in partial.glob(".*"):
            scratch.unlink()
        shards = sorted(partial.glob("*.arrow"))
        done = {id for shard in shards for id in pa.ipc.open_stream(str(shard)).read_all()["id"].to_pylist()}
        batches = _batches(rows(done), options, count, len(done), title)
        try:
            for number, first in enumerate(batches, len(shards)):
                check_room(partial, first.nbytes * (count - _written(number)) // len(first))
                with replacing(partial / f"{number:05}.arrow") as scratch:
                    _write(scratch, first.schema, chain([first], islice(batches, BATCHES_PER_SHARD - 1)))
        except ZooError:
            shutil.rmtree(partial)
            raise
        partial.rename(folder)


def _written(shards: int) -> int:
    return shards * BATCHES_PER_SHARD * ROWS_PER_BATCH


def _write(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with pa.ipc.new_stream(str(path), schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _batches(
    rows: Iterable[TableRow], options: BenchmarkOptions, count: int, done: int, title: str
) -> Iterator[pa.RecordBatch]:
    binary = ["panels", *(f"label:{name}" for name in options.labels)]
    schema = pa.schema(RECORD_COLUMNS | dict.fromkeys(binary, pa.binary()))

    def encode(row: TableRow) -> dict[str, object]:
        task = options.task._replace(choices=row.record.choices)
        arrays = [row.panels]
        for name, label in options.labels.items():
            values = row.labels[name] if name in row.labels else np.full(label.shape(task), np.nan)
            arrays.append(values.astype(np.float32))
        packed = [pa.compress(array.tobytes(), "zstd", asbytes=True) for array in arrays]
        cells = row.record._asdict() | {"slices": json.dumps(row.record.slices), "rules": json.dumps(row.record.rules)}
        return cells | dict(zip(binary, packed, strict=True))

    with meter(title, count, done) as progress:
        for chunk in in_batches(map(encode, rows), ROWS_PER_BATCH):
            yield pa.RecordBatch.from_pylist(chunk, schema)
            progress.advance(len(chunk))
