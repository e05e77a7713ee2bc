"""Training batches. Each depends only on the seed and its number, which is what makes resuming exact."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import digest
from analogyzoo.base.task import Grid, Label
from analogyzoo.data.split import Batch, Split, sample_across_slices
from analogyzoo.recipe import Recipe, Train
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.training.augment import augment, draws_needed


def with_all_labels(batch: Batch[Array], labels: dict[str, Label]) -> Batch[Array]:
    """Those that its benchmark lacks are NaN, which losses skip."""
    count = len(batch.answers)
    unknown = {
        name: np.full((count, *label.shape(batch.task)), np.nan, np.float32)
        for name, label in labels.items()
        if name not in batch.labels
    }
    return batch._replace(labels=batch.labels | unknown)


class Feed:
    """One benchmark's training puzzles in the order in which they are met."""

    def __init__(self, split: Split, options: BenchmarkOptions, train: Train, place: int) -> None:
        self.split = split
        self.options = options
        self._seed = train.seed
        self._place = place
        self._pool: Array | None = None
        if split.length is None:
            if train.fraction < 1:
                raise ZooError(f"train.fraction: '{options.name}' is endless. Fix its size with `train_size`.")
            samples = (split.batch(indices).panels.tobytes() for indices in split.by_task(range(8)).values())
            self.fingerprint = digest(*samples)
            return
        records = split.records()
        if unanswered := [record.id for record in records if record.answer < 0]:
            raise ZooError(f"'{options.name}' has training puzzles with no answer, such as {unanswered[0]}.")
        self._pool = np.array(sample_across_slices(records, max(1, round(train.fraction * len(records)))))
        self.fingerprint = digest([record.digest for record in records])

    @property
    def size(self) -> int | None:
        """None if endless."""
        return None if self._pool is None else len(self._pool)

    def index(self, turn: int) -> int:
        """The puzzle that is met after `turn` others: from a fixed set reshuffled each epoch, or an ever new one."""
        if self._pool is None:
            return (self._seed << 48) + (self._place << 40) + turn
        epoch, position = divmod(turn, len(self._pool))
        return int(self._pool[_shuffle(len(self._pool), self._seed, self._place, epoch)[position]])


@lru_cache(maxsize=16)
def _shuffle(size: int, *seed: int) -> Array:
    return np.random.default_rng([0, *seed]).permutation(size)


class Stream:
    """Item `n` is this process's share of the `n`th pass: one batch for each task among its puzzles."""

    def __init__(self, splits: Sequence[Split], recipe: Recipe, rank: int = 0, processes: int = 1) -> None:
        self.options = recipe.train
        self.labels = recipe.labels
        self.feeds = [
            Feed(split, source, recipe.train, place)
            for place, (split, source) in enumerate(zip(splits, recipe.sources, strict=True))
        ]
        self._share = slice(rank, None, processes)

    @property
    def fingerprint(self) -> str:
        return digest([feed.fingerprint for feed in self.feeds])

    @property
    def epoch(self) -> int:
        """The steps in one pass over the first benchmark."""
        first = self.feeds[0]
        share = first.options.weight / sum(feed.options.weight for feed in self.feeds)
        per_step = share * self.options.batch_size * self.options.accumulation
        return max(1, int((first.size or self.options.epoch_size) / per_step))

    def __getitem__(self, number: int) -> list[Batch[Array]]:
        most_choices = max(feed.split.task.choices for feed in self.feeds)
        random = np.random.default_rng([1, self.options.seed, number])
        draws = random.random((self.options.batch_size, draws_needed(most_choices)))

        # By grid and number of choices, and then by feed: each puzzle's index, and its place in the pass.
        groups: dict[tuple[Grid, int], dict[Feed, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
        for feed, index, place in self._deal(number)[self._share]:
            task = feed.split.task_of(index)
            groups[task.grid, task.choices][feed].append((index, place))

        batches = []
        for by_feed in groups.values():
            parts = [self._read(feed, [index for index, _ in puzzles]) for feed, puzzles in by_feed.items()]
            places = [place for puzzles in by_feed.values() for _, place in puzzles]
            batches.append(augment(_joined(parts), draws[places], self.options.augment, self.labels))
        return batches

    def _deal(self, number: int) -> list[tuple[Feed, int, int]]:
        """The feed, the index and the place of each puzzle, feed by feed, so that every process gets some of each."""
        places = np.arange(self.options.batch_size)
        turns = number * self.options.batch_size + places
        dealt = []
        for position, feed in enumerate(self.feeds):
            # Each feed takes its share of what the earlier ones left, evenly spaced, and counts from 0.
            share = feed.options.weight / sum(later.options.weight for later in self.feeds[position:])
            own_turns = np.floor(turns * share).astype(int)
            taken = np.floor((turns + 1) * share) > own_turns
            for turn, place in zip(own_turns[taken].tolist(), places[taken].tolist(), strict=True):
                dealt.append((feed, feed.index(turn), place))
            turns = (turns - own_turns)[~taken]
            places = places[~taken]
        return dealt

    def _read(self, feed: Feed, indices: list[int]) -> Batch[Array]:
        batch = feed.split.batch(indices, [name for name in self.labels if name in feed.options.labels])
        return with_all_labels(batch, self.labels)


def _joined(parts: list[Batch[Array]]) -> Batch[Array]:
    if len(parts) == 1:
        return parts[0]
    return Batch(
        np.concatenate([part.panels for part in parts]),
        np.concatenate([part.answers for part in parts]),
        {name: np.concatenate([part.labels[name] for part in parts]) for name in parts[0].labels},
        parts[0].task,
    )
