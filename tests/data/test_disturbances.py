from typing import get_args

import numpy as np
import pytest

from analogyzoo import build_leaderboard
from analogyzoo.base.task import Disturbance, PanelFormat
from analogyzoo.data.disturbances import disturb
from analogyzoo.recipe import load_benchmark
from analogyzoo.training.stream import Stream
from support import tiny_recipe

NAMES = get_args(Disturbance)


def disturbed(name, seed=0):
    """Eight white panels, each with a black square in the middle."""
    panels = np.full((8, 3, 160, 160), 255, np.uint8)
    panels[..., 61:99, 61:99] = 0
    return disturb(panels, {name: 1.0}, np.random.default_rng(seed))


def corners(panels):
    return {tuple(np.argwhere(panel[0] < 128).min(axis=0) - 61) for panel in panels}


def test_each_does_what_it_says():
    [shift] = corners(disturbed("shift"))
    jitters = corners(disturbed("jitter"))
    assert np.abs(shift).max() == 4 and len(jitters) > 4 and np.abs(list(jitters)).max() <= 4
    assert corners(disturbed("margin")) == {(5, 5)}
    assert disturbed("frame")[..., :2, :].max() < 128 and disturbed("frame")[..., 2, 2].min() == 255
    assert 200 < disturbed("paper").max() < 250 and disturbed("paper").min() == 0
    for name in ("low-resolution", "jpeg"):
        assert len(np.unique(disturbed(name))) > 2 and corners(disturbed(name)) == {(0, 0)}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("benchmark", ["raven-synth", "kiva-synth"])
def test_a_disturbed_puzzle_is_the_same_in_any_batch(benchmark, name):
    format = PanelFormat(80, 3)
    clean = load_benchmark(benchmark).build().split("test", format)
    split = load_benchmark(benchmark, {"disturb": [name]}).build().split("test", format)
    batch = split.batch([0, 1])
    assert np.array_equal(batch.panels[1], split.batch([1]).panels[0])
    assert not np.array_equal(batch.panels, clean.batch([0, 1]).panels)


def test_training_is_augmented_as_often_as_asked():
    def framed(probability):
        changes = {"train.augment": {"disturb": {"frame": probability}}, "train.batch_size": 64}
        recipe = tiny_recipe(changes)
        stream = Stream([recipe.benchmark.build().split("train", PanelFormat(80, 1))], recipe)
        [batch] = stream[0] if isinstance(stream[0], list) else [stream[0]]
        return (np.asarray(batch.panels)[:, 0, 0, 0, 0] < 128).mean()

    assert framed(0) == 0 and 0.3 < framed(0.5) < 0.7 and framed(1) == 1


def test_each_is_a_column(raven_model, tmp_path):
    benchmarks = [load_benchmark("raven-synth", {"test_size": 7})]
    board = build_leaderboard([raven_model], benchmarks=benchmarks, disturbances=["shift", "jpeg"], out=tmp_path)
    clean, shifted, compressed = (column.title for column in board.columns)
    assert "shift" in shifted and "jpeg" in compressed and "shift" not in clean
