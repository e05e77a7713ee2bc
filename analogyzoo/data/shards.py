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

from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import meter
from analogyzoo.base.storage import check_room, replacing
from analogyzoo.data.split import Array, Record, in_batches
from analogyzoo.recipe.benchmarks import BenchmarkOptions

ROWS_PER_BATCH, BATCHES_PER_SHARD = 128, 64
RECORD_COLUMNS = {"id": pa.string(), "answer": pa.int64(), "slices": pa.string(), "digest": pa.string()}


class Row(NamedTuple):
    record: Record
    panels: Array
    """uint8 `[P, channels, H, W]`."""
    labels: dict[str, Array]


Rows = Callable[[Container[str]], Iterable[Row]]
"""Gives every row but those whose ids are already written."""


def write_shards(folder: Path, options: BenchmarkOptions, rows: Rows, count: int, title: str) -> None:
    """Takes up an interrupted conversion at its last whole shard. One that met bad data leaves nothing."""
    partial = folder.with_name(f".{folder.name}.partial")
    folder.parent.mkdir(parents=True, exist_ok=True)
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
    rows: Iterable[Row], options: BenchmarkOptions, count: int, done: int, title: str
) -> Iterator[pa.RecordBatch]:
    unknown = {name: np.full(label.shape(options.task), np.nan) for name, label in options.labels.items()}
    binary = ["panels", *(f"label:{name}" for name in unknown)]
    schema = pa.schema(RECORD_COLUMNS | dict.fromkeys(binary, pa.binary()))

    def encode(row: Row) -> dict[str, object]:
        arrays = [row.panels, *(row.labels.get(name, unknown[name]).astype(np.float32) for name in unknown)]
        packed = [pa.compress(array.tobytes(), "zstd", asbytes=True) for array in arrays]
        cells = row.record._asdict() | {"slices": json.dumps(row.record.slices)}
        return cells | dict(zip(binary, packed, strict=True))

    with meter(title, count, done) as progress:
        for chunk in in_batches(map(encode, rows), ROWS_PER_BATCH):
            yield pa.RecordBatch.from_pylist(chunk, schema)
            progress.advance(len(chunk))
