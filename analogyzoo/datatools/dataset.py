"""A split as a Hugging Face data set, whose pictures are drawn as its rows are read."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

import pyarrow as pa
from datasets import Dataset, Features, IterableDataset, List, Value
from datasets import Image as ImageFeature
from PIL.Image import Image

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import digest
from analogyzoo.base.task import LARGEST_PANEL, PanelFormat
from analogyzoo.data import Benchmark, GeneratedBenchmark, Record, Split, to_images
from analogyzoo.recipe import load_benchmark
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.registry import Registry

PICTURES = ("context", "choices")
SHARDS = 64
"""An endless split is cut into so many, for the workers of a loader to share."""
SHARD_LENGTH = 2**32
DRAWN_AT_ONCE = 64
ENDLESS: WeakKeyDictionary[IterableDataset, Source] = WeakKeyDictionary()
"""The endless data sets as `load_dataset` gave them. One that is derived from them is another object."""


def load_dataset(
    benchmark: str | BenchmarkOptions,
    split: str | None = None,
    *,
    size: int | None = None,
    registry: Registry | None = None,
    **options: Any,
) -> Dataset | IterableDataset:
    """Rows of `id`, `context` and `choices` as PIL images, `answer` counted from 0, and the slices.

    `split` is by default `train` where there is one. An endless split gives an `IterableDataset`. `size` is the side
    of a panel, and `options` are the benchmark's own, as in `load_dataset("raven-synth", "train", train_size=1000)`.
    """
    resolved = load_benchmark(benchmark, options, registry)
    if size is not None and not 0 < size <= LARGEST_PANEL:
        raise ZooError(f"size: a panel's side goes from 1 to the limit of {LARGEST_PANEL:,} pixels, not {size}.")
    source = Source(resolved, split, resolved.format._replace(size=size or resolved.format.size))
    if source.open().length is None:
        endless = source.endless()
        ENDLESS[endless] = source
        return endless
    return _listed(source.open().records()).with_transform(source)


def undrawn(dataset: Dataset | IterableDataset) -> Dataset | IterableDataset:
    """The same rows, but where nothing else needs a puzzle's pictures, they are left for a loader to draw."""
    if dataset in ENDLESS:
        return Undrawn.like(ENDLESS[dataset]).endless()
    source = dataset.format["format_kwargs"].get("transform") if isinstance(dataset, Dataset) else None
    return dataset.with_transform(Undrawn.like(source)) if isinstance(source, Source) else dataset


def _listed(records: list[Record]) -> Dataset:
    """In place of its pictures, a row holds one with no bytes, whose path is the puzzle's index."""
    stand_ins = ([{"bytes": None, "path": str(index)}] for index in range(len(records)))
    rows = [_row(each.id, each.answer, each.slices, at, at) for each, at in zip(records, stand_ins, strict=True)]
    features = {name: Value("string") for row in rows for name in row}
    features |= {"answer": Value("int64"), **dict.fromkeys(PICTURES, List(ImageFeature(decode=False)))}
    table = pa.Table.from_pylist(rows, Features(features).arrow_schema)
    return Dataset(table, fingerprint=digest([record.digest for record in records]))


class Source:
    """One split, in each format that is asked of it."""

    def __init__(self, options: BenchmarkOptions, name: str | None, format: PanelFormat) -> None:
        self.options = options
        self.format = format
        self._opened: dict[PanelFormat, Split] = {}
        self.name = self.benchmark.find_split(name or self.benchmark.splits()[0])

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers and fingerprints need none of what it has opened."""
        return type(self), (self.options, self.name, self.format)

    @cached_property
    def benchmark(self) -> Benchmark:
        return self.options.build()

    def open(self, format: PanelFormat | None = None) -> Split:
        format = format or self.format
        if format not in self._opened:
            self._opened[format] = self.benchmark.split(self.name, format)
        return self._opened[format]

    def __call__(self, columns: dict[str, list[Any]]) -> dict[str, list[Any]]:
        """Draws the puzzles of these rows, or decodes the pictures that `map` has stored."""
        cells = {name: columns[name] for name in PICTURES if name in columns}
        indices = [int(cell[0]["path"]) for own in cells.values() for cell in own if _stands_in(cell)]
        is_intact = len(indices) == sum(map(len, cells.values()))
        drawn = (self.pictures if is_intact else self.draw)(list(dict.fromkeys(indices)))

        def pictures(name: str, cell: Any) -> Any:
            if _stands_in(cell):
                return drawn[int(cell[0]["path"])][PICTURES.index(name)]
            return [ImageFeature().decode_example(each) if isinstance(each, dict) else each for each in cell]

        return columns | {name: [pictures(name, cell) for cell in own] for name, own in cells.items()}

    def pictures(self, indices: Sequence[int]) -> dict[int, tuple[Pictures, Pictures]]:
        """For rows that the user has not changed."""
        return self.draw(indices)

    def draw(self, indices: Sequence[int]) -> dict[int, tuple[Pictures, Pictures]]:
        """The context and the choices of each puzzle."""
        split = self.open()
        drawn = {}
        for task, alike in split.by_task(indices).items():
            for index, panels in zip(alike, split.batch(alike).panels, strict=True):
                origin = Origin(self, index)
                images = to_images(panels)
                context = task.grid.context
                drawn[index] = Pictures(images[:context], origin), Pictures(images[context:], origin)
        return drawn

    def endless(self) -> IterableDataset:
        return IterableDataset.from_generator(self._rows, gen_kwargs={"shards": list(range(SHARDS))})

    def _rows(self, shards: list[int]) -> Iterator[dict[str, Any]]:
        generator = self.benchmark
        assert isinstance(generator, GeneratedBenchmark)
        for shard in shards:
            for start in range(shard * SHARD_LENGTH, (shard + 1) * SHARD_LENGTH, DRAWN_AT_ONCE):
                indices = range(start, start + DRAWN_AT_ONCE)
                puzzles = generator.puzzles(self.name, indices)
                pictures = self.pictures(indices)
                for index, puzzle in zip(indices, puzzles, strict=True):
                    yield _row(generator.id_of(self.name, index), puzzle.answer, puzzle.slices, *pictures[index])


class Undrawn(Source):
    @classmethod
    def like(cls, source: Source) -> Self:
        return cls(source.options, source.name, source.format)

    def pictures(self, indices: Sequence[int]) -> dict[int, tuple[Pictures, Pictures]]:
        return {index: (blank := Pictures([], Origin(self, index)), blank) for index in indices}


class Origin(NamedTuple):
    source: Source
    number: int
    """The puzzle's index in its split."""


class Pictures(list[Image]):
    """They remember their puzzle, so that a loader can draw it afresh in a model's format."""

    def __init__(self, images: Sequence[Image] = (), origin: Origin | None = None) -> None:
        super().__init__(images)
        self._origin = origin
        self._as_drawn = tuple(images)

    @property
    def origin(self) -> Origin | None:
        """None once a picture has been replaced or moved."""
        return self._origin if list(map(id, self)) == list(map(id, self._as_drawn)) else None


def _stands_in(cell: list[Any]) -> bool:
    first = cell[0] if len(cell) == 1 else None
    return isinstance(first, dict) and not first["bytes"] and str(first["path"]).isdecimal()


def _row(id: str, answer: int, slices: dict[str, str], context: object, choices: object) -> dict[str, Any]:
    own = {"id": id, "context": context, "choices": choices, "answer": answer}
    return own | {name: value for name, value in slices.items() if name not in own}
