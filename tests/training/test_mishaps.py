import errno
import os
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from analogyzoo import ZooError, load_model, train
from analogyzoo.training.muon import orthogonalised
from analogyzoo.training.trainer import Trainer
from support import ROOT, tiny_recipe


def test_runs_that_are_killed_end_like_unbroken_ones():
    """A short version of scripts/kill.py."""
    command = [sys.executable, ROOT / "scripts/kill.py", "train", "--kills", "1", "--workers", "2"]
    assert subprocess.check_output(command, text=True).count("identical") == 3


def test_a_full_disk_leaves_the_last_checkpoint(tmp_path, monkeypatch):
    syncs = iter(range(2))

    def fill_up(_):
        if next(syncs, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ZooError, match="is full"):
        patch.setattr(os, "fsync", fill_up)
        train(tiny_recipe(), tmp_path / "run")
    assert load_model(tmp_path / "run").folder.card.steps_trained == 2 and not list(tmp_path.glob("run/*.partial"))
    resumed, whole = train(tiny_recipe(), tmp_path / "run", resume=True), train(tiny_recipe(), tmp_path / "whole")
    torch.testing.assert_close(*(load_file(run / "last.safetensors") for run in (resumed, whole)), atol=0, rtol=0)


def test_running_out_of_memory_names_the_setting(tmp_path, monkeypatch):
    monkeypatch.setattr(Trainer, "update", lambda *_: torch.empty(2**56))
    with pytest.raises(ZooError, match=r"train\.batch_size=2 train\.accumulation=2"):
        train(tiny_recipe(), tmp_path / "run")
    monkeypatch.undo()
    halved = {"train.batch_size": 2, "train.accumulation": 2}
    train(tiny_recipe(halved), tmp_path / "run")  # nothing was saved, so it needs no --resume
    train(
        tiny_recipe({"train.batch_size": 1, "train.accumulation": 4, "train.steps": 6}), tmp_path / "run", resume=True
    )
    assert load_model(tmp_path / "run").folder.recipe.train.accumulation == 4


def test_tensorboard_gets_the_metrics(tmp_path):
    run = train(tiny_recipe({"train.trackers": ["tensorboard"]}), tmp_path / "run")
    events = EventAccumulator(str(run / "trackers/analogyzoo")).Reload()
    assert [event.step for event in events.Scalars("validation_accuracy")] == [2, 4]


@pytest.mark.parametrize("shape", [(2, 8, 24), (2, 24, 8)])
def test_muon_evens_out_the_singular_values(shape):
    torch.manual_seed(0)
    values = torch.linalg.svdvals(orthogonalised(100 * torch.randn(shape)).float())
    assert values.min() > 0.6 and values.max() < 1.25
