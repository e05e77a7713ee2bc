import numpy as np
import pytest

from analogyzoo import ZooError
from analogyzoo.base.task import PanelFormat
from analogyzoo.training.stream import Stream
from support import tiny_recipe, write_raven

PLAIN = {"train.augment": {"flip_horizontal": 0, "flip_vertical": 0, "shuffle_choices": False}}
LABELLED = PLAIN | {"loss": ["cross-entropy", "auxiliary"]}


def stream(changes, **place):
    recipe = tiny_recipe(changes)
    return Stream([source.build().split("train", PanelFormat(24, 1)) for source in recipe.sources], recipe, **place)


def puzzles(passes):
    return [panels.tobytes() for batches in passes for batch in batches for panels in batch.panels]


def test_an_epoch_meets_each_puzzle_once_and_in_a_new_order():
    fixed = stream(PLAIN | {"benchmark.train_size": 12})
    first, second = puzzles(fixed[n] for n in range(3)), puzzles(fixed[n] for n in range(3, 6))
    assert len(set(first)) == 12 and set(first) == set(second) and first != second


def test_a_fraction_of_a_fixed_set():
    part = stream(PLAIN | {"benchmark.train_size": 12, "train.fraction": 0.25})
    assert len(set(puzzles(part[n] for n in range(6)))) == 3
    with pytest.raises(ZooError, match="endless"):
        stream({"train.fraction": 0.25})


def test_endless_puzzles_never_repeat_within_or_across_seeds():
    seen = puzzles(stream(PLAIN | {"train.seed": seed})[n] for seed in (0, 1) for n in range(4))
    assert len(set(seen)) == 32


def test_processes_share_out_the_same_augmented_batch():
    shares = puzzles(stream({}, rank=rank, processes=2)[5] for rank in range(2))
    assert sorted(shares) == sorted(puzzles([stream({})[5]]))


def test_a_mix_keeps_its_weights_and_marks_missing_labels(tmp_path):
    write_raven(tmp_path)
    mixed = stream(LABELLED | {"benchmark": {"weight": 3, "mix": [{"name": "raven", "path": str(tmp_path)}]}})
    from_files = np.concatenate([np.isnan(mixed[n][0].labels["count"][:, 0, 0]) for n in range(10)])
    assert from_files.sum() == 10 and len(from_files) == 40


def test_shuffling_moves_answers_and_labels_with_the_choices():
    plain, shuffled = stream(LABELLED)[0][0], stream(LABELLED | {"train.augment.shuffle_choices": True})[0][0]
    rows = np.arange(4)
    assert not np.array_equal(plain.panels, shuffled.panels)
    assert np.array_equal(plain.panels[:, :8], shuffled.panels[:, :8])
    assert np.array_equal(plain.panels[rows, 8 + plain.answers], shuffled.panels[rows, 8 + shuffled.answers])
    np.testing.assert_array_equal(
        plain.labels["size"][rows, 8 + plain.answers], shuffled.labels["size"][rows, 8 + shuffled.answers]
    )
    assert np.nanmin(shuffled.labels["fits"][rows, 2 + shuffled.answers]) == 1


def test_flips_mirror_every_panel():
    flipped = stream(PLAIN | {"train.augment.flip_horizontal": 1.0})[0][0]
    assert np.array_equal(flipped.panels, stream(PLAIN)[0][0].panels[..., ::-1])
