"""Writes an embedded benchmark to files that other tools read. Every file is stamped as generated."""

import json
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

lazy import pyarrow as pa
lazy import pyarrow.parquet as pq
lazy from datasets import Features, Image, List, Value

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.base.progress import meter
from analogyzoo.base.storage import new_folder
from analogyzoo.data import GeneratedBenchmark, to_images, to_png
from analogyzoo.data.generated import GENERATED
from analogyzoo.data.split import in_batches
from analogyzoo.recipe import load_benchmark
from analogyzoo.recipe.benchmarks import BenchmarkOptions, GeneratorOptions
from analogyzoo.recipe.options import SHARED
from analogyzoo.recipe.registry import Registry

PARQUET_SIDE = 160
ROWS_PER_GROUP = 256


def generate(
    benchmark: str | BenchmarkOptions,
    out: str | PathLike[str],
    format: str | None = None,
    splits: Sequence[str] = (),
    count: int | None = None,
    registry: Registry | None = None,
) -> dict[str, int]:
    """Write `count` puzzles of each split, and return the counts.

    By default the splits have their own sizes, and an endless one has three times as many as the test split.
    """
    options = load_benchmark(benchmark, registry=registry)
    if not isinstance(options, GeneratorOptions):
        raise ZooError(f"'{options.name}' is read from files, and only embedded benchmarks can be generated.")
    writers = options.writers | {"parquet": f"{__name__}:write_parquet"}
    if (format := format or next(iter(writers))) not in writers:
        raise ZooError(unknown("format", format, writers))
    generator = options.build()
    mark = {GENERATED: f"analogyzoo {version('analogyzoo')} {options.name}"}
    counts = {
        split: count or getattr(options, f"{split}_size") or 3 * options.test_size
        for split in map(generator.find_split, splits or generator.splits())
    }
    with new_folder(Path(out).expanduser()) as folder, meter("Generating", sum(counts.values())) as progress:
        for split, size in counts.items():
            for _ in resolve_name(writers[format])(generator, split, size, folder, mark):
                progress.advance()
        note = {**mark, "counts": counts, "options": options.model_dump(mode="json", context=SHARED)}
        (folder / "GENERATED.txt").write_text(json.dumps(note, indent=1) + "\n", encoding="utf-8")
    return counts


def write_parquet(
    generator: GeneratedBenchmark[Any], split: str, count: int, folder: Path, mark: dict[str, str]
) -> Iterator[None]:
    """With the columns of the Hub's mirrors. Every writer puts `mark` in its files, and yields after each puzzle."""
    options = generator.options
    format = options.format._replace(size=max(PARQUET_SIDE, options.format.size))
    context = options.task.grid.context
    texts = [*generator.puzzle(split, 0).slices, *mark]
    columns = {"id": Value("int32"), "panels": List(Image()), "choices": List(Image()), "target": Value("uint8")}
    schema = Features(columns | dict.fromkeys(texts, Value("string"))).arrow_schema
    with pq.ParquetWriter(folder / f"{split}-00000-of-00001.parquet", schema) as writer:
        for indices in in_batches(range(count), ROWS_PER_GROUP):
            rows = []
            for index in indices:
                puzzle = generator.puzzle(split, index)
                pictures = [{"bytes": to_png(image)} for image in to_images(generator.draw([puzzle], format)[0])]
                row = {"id": index, "panels": pictures[:context], "choices": pictures[context:]}
                rows.append({**row, "target": puzzle.answer, **puzzle.slices, **mark})
                yield
            writer.write_table(pa.Table.from_pylist(rows, schema))
