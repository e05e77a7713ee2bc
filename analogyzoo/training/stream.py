"""Training batches. Each depends only on the seed and its number, which is what makes resuming exact."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from torch.utils.data import Dataset

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import digest
from analogyzoo.data import Array, Batch, Split
from analogyzoo.data.split import sample_across_slices
from analogyzoo.recipe import Recipe
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.training.augment import augment, draws_needed


def labelled_batch(split: Split, source: BenchmarkOptions, indices: Sequence[int], recipe: Recipe) -> Batch[Array]:
    """A batch with all the labels that the recipe learns from, NaN where this source has none."""
    labels = recipe.labels
    batch = split.batch(indices, [name for name in labels if name in source.labels])
    for name in labels.keys() - batch.labels.keys():
        batch.labels[name] = np.full((len(indices), *labels[name].shape(source.task)), np.nan, np.float32)
    return batch


class Feed:
    """One benchmark's training puzzles in the order in which they are met."""

    def __init__(self, split: Split, options: BenchmarkOptions, recipe: Recipe, place: int) -> None:
        self.split, self.options, self._seed = split, options, (recipe.train.seed, place)
        self._pool: Array | None = None
        if split.length is None:
            if recipe.train.fraction < 1:
                raise ZooError(f"train.fraction: '{options.name}' is endless. Fix its size with `train_size`.")
            self.fingerprint = digest(split.batch(range(8)).panels.tobytes())
            return
        records = split.records()
        if unanswered := [record.id for record in records if record.answer < 0]:
            raise ZooError(f"'{options.name}' has training puzzles with no answer, such as {unanswered[0]}.")
        self._pool = np.array(sample_across_slices(records, max(1, round(recipe.train.fraction * len(records)))))
        self.fingerprint = digest([record.digest for record in records])

    def indices(self, counts: Array) -> list[int]:
        """The puzzles that are met as numbers `counts`: a fixed set reshuffled each epoch, or ever new ones."""
        if self._pool is None:
            seed, place = self._seed
            return [(seed << 48) + (place << 40) + count for count in counts.tolist()]
        size = len(self._pool)
        return [int(self._pool[_shuffle(size, *self._seed, count // size)[count % size]]) for count in counts.tolist()]


@lru_cache(maxsize=16)
def _shuffle(size: int, *seed: int) -> Array:
    return np.random.default_rng([0, *seed]).permutation(size)


class Stream(Dataset[Batch[Array]]):
    """Item `n` is this process's share of the `n`th batch."""

    def __init__(self, splits: list[Split], recipe: Recipe, rank: int = 0, processes: int = 1) -> None:
        self.recipe = recipe
        self.feeds = [
            Feed(split, options, recipe, place)
            for place, (split, options) in enumerate(zip(splits, recipe.sources, strict=True))
        ]
        self._share = slice(rank, None, processes)

    @property
    def fingerprint(self) -> str:
        return digest([feed.fingerprint for feed in self.feeds])

    def __getitem__(self, number: int) -> Batch[Array]:
        train, task = self.recipe.train, self.recipe.benchmark.task
        draws = np.random.default_rng([1, train.seed, number]).random((train.batch_size, draws_needed(task)))
        draws = draws[self._share]
        counts = (number * train.batch_size + np.arange(train.batch_size))[self._share]
        parts, part_draws = [], []
        for place, feed in enumerate(self.feeds):
            # Each feed takes its share of what the earlier ones left, evenly spaced, and counts from 0.
            share = feed.options.weight / sum(later.options.weight for later in self.feeds[place:])
            taken = np.floor(counts * share).astype(int)
            mine = np.floor((counts + 1) * share) > taken
            if mine.any():
                parts.append(labelled_batch(feed.split, feed.options, feed.indices(taken[mine]), self.recipe))
                part_draws.append(draws[mine])
            counts, draws = (counts - taken)[~mine], draws[~mine]
        return augment(_joined(parts), np.concatenate(part_draws), train.augment, task, self.recipe.labels)


def _joined(parts: list[Batch[Array]]) -> Batch[Array]:
    if len(parts) == 1:
        return parts[0]
    return Batch(
        np.concatenate([part.panels for part in parts]),
        np.concatenate([part.answers for part in parts]),
        {name: np.concatenate([part.labels[name] for part in parts]) for name in parts[0].labels},
    )
