"""Puzzles a second, on one thread, from the generators and from a cached table."""

import time
from collections.abc import Callable, Iterable
from itertools import chain, count, islice, repeat
from typing import Any

from analogyzoo import create_loader, load_dataset, load_recipe
from analogyzoo.base.hardware import tune_for_training
from analogyzoo.base.task import PanelFormat
from analogyzoo.recipe import load_benchmark
from analogyzoo.training.stream import Stream

BATCH = 64
WARM_UP = 15
SECONDS = 3


def rate(batch: Callable[[int], object]) -> float:
    """After a warm-up, in which the generators draw their sprites."""
    numbers = count()
    for seconds in (WARM_UP, SECONDS):
        began = time.perf_counter()
        puzzles = 0
        while time.perf_counter() - began < seconds:
            batch(next(numbers))
            puzzles += BATCH
    return puzzles / (time.perf_counter() - began)


def generating(name: str, format: PanelFormat) -> float:
    split = load_benchmark(name).build().split("train", format)
    return rate(lambda number: split.batch(range(number * BATCH, (number + 1) * BATCH)))


def feeding(rows: Iterable[Any], puzzles_in_each: int) -> float:
    endless = chain.from_iterable(repeat(rows))
    return rate(lambda _: list(islice(endless, BATCH // puzzles_in_each)))


if __name__ == "__main__":
    fixed = load_dataset("raven-synth", "train", train_size=4160)
    for name, dataset in {"a fixed split": fixed, "an endless split": load_dataset("raven-synth", "train")}.items():
        print(f"load_dataset, {name}, as rows of pictures: {feeding(dataset, 1):,.0f}")
        loader = create_loader(dataset, (80, 1), BATCH, shuffle=True)
        print(f"load_dataset, {name}, through create_loader: {feeding(loader, BATCH):,.0f}")
    tune_for_training()
    recipe = load_recipe("drnet", {"benchmark": {"name": "raven-synth", "train_size": 4200}, "train.batch_size": BATCH})
    stream = Stream([recipe.benchmark.build().split("train", PanelFormat(80, 1))], recipe)
    print(f"RAVEN batches at 80 px, augmented: {rate(stream.__getitem__):,.0f}")
    print(f"Generating RAVEN puzzles at 160 px: {generating('raven-synth', PanelFormat(160, 1)):,.0f}")
    print(f"Generating KiVA trials at 224 px: {generating('kiva-synth', PanelFormat(224, 3)):,.0f}")
    print(f"Generating PGM-style puzzles at 80 px: {generating('pgm-synth', PanelFormat(80, 1)):,.0f}")
    print(f"Generating figures at 80 px, in colour: {generating('figures-synth', PanelFormat(80, 3)):,.0f}")
