import json
import signal
import subprocess
import sys
from contextlib import nullcontext

import pytest
import torch
from safetensors.torch import load_file

from analogyzoo import ZooError, evaluate, train
from analogyzoo.models.folder import ModelFolder
from analogyzoo.recipe import to_yaml
from analogyzoo.training.learner import Learner
from analogyzoo.training.optimizer import build_optimizer
from analogyzoo.training.plan import Plan
from analogyzoo.training.run import Run
from analogyzoo.training.trainer import Trainer
from analogyzoo.training.validation import Validated, Validation
from support import tiny, tiny_recipe, write_raven

NO_NOISE = {"encoder": tiny("vit"), "reasoner": tiny("cosine") | {"dropout": 0}}
"""No batch norm and no dropout, so that how a batch is split makes no difference."""


def weights(folder, name="model.safetensors"):
    return load_file(folder / name)


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


def during_step(monkeypatch, step, action):
    update = Trainer.update

    def interrupted(self, number, batches):
        if number == step:
            monkeypatch.setattr(Trainer, "update", update)
            action(self)
        return update(self, number, batches)

    monkeypatch.setattr(Trainer, "update", interrupted)


def test_a_model_learns(tmp_path):
    changes = {
        "benchmark": {"concepts": ["colour"], "validation_size": 64, "test_size": 64},
        "encoder": tiny("vit") | {"channels": 3},
        "reasoner": tiny("cosine"),
        "loss.temperature": 0.1,
        "train": {"steps": 60, "batch_size": 16, "validate_every": 60, "optimizer": {"lr": 3e-3}},
    }
    recipe = tiny_recipe(changes, "kiva-synth")
    assert evaluate(train(recipe, tmp_path / "run"), recipe.benchmark).accuracy > 0.6


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"train.optimizer.name": "muon", "train.accumulation": 2, "benchmark.train_size": 10},
        {"train.precision": "bf16"},
        {"benchmark.mix": ["kiva-synth"]},
        {"benchmark.train_size": 6, "train.freeze": ["encoder"]},
    ],
)
@pytest.mark.parametrize("stop", ["crash", "signal"])
def test_a_resumed_run_ends_bit_for_bit_like_an_unbroken_one(changes, stop, tmp_path, monkeypatch):
    recipe = tiny_recipe({"train.steps": 6, "train.schedule.decay": "cosine"} | changes)
    whole = train(recipe, tmp_path / "whole")
    during_step(
        monkeypatch,
        *((3, lambda _: 1 / 0) if stop == "crash" else (2, lambda _: signal.raise_signal(signal.SIGTERM))),
    )
    with pytest.raises(ZeroDivisionError if stop == "crash" else KeyboardInterrupt):
        train(recipe, tmp_path / "broken", resume=True)
    assert ModelFolder.find(tmp_path / "broken").card.steps_trained == (2 if stop == "crash" else 3)
    resumed = train(recipe, tmp_path / "broken", resume=True)
    for name in ("model.safetensors", "last.safetensors"):
        torch.testing.assert_close(weights(resumed, name), weights(whole, name), atol=0, rtol=0)
    assert [line["step"] for line in metrics(resumed) if "validation_loss" in line] == [2, 4, 6]


def test_a_run_with_a_cycle_added_ends_like_one_that_had_it_from_the_start(tmp_path):
    first = {"train.steps": 4, "train.schedule": {"decay": "linear", "warmup": 0.5}}
    both = tiny_recipe(first | {"train.steps": 6, "train.schedule.restarts": [4]})
    extended = train(both, train(tiny_recipe(first), tmp_path / "extended"), resume=True)
    whole = train(both, tmp_path / "whole")
    last = "last.safetensors"
    torch.testing.assert_close(weights(extended, last), weights(whole, last), atol=0, rtol=0)


def test_accumulation_equals_a_larger_batch(tmp_path):
    common = NO_NOISE | {"train.augment": {"flip_horizontal": 0, "flip_vertical": 0, "shuffle_choices": False}}
    large = train(tiny_recipe(common | {"train.batch_size": 8}), tmp_path / "large")
    split = train(tiny_recipe(common | {"train.accumulation": 2}), tmp_path / "split")
    assert [line["loss"] for line in metrics(split)] == pytest.approx(
        [line["loss"] for line in metrics(large)], abs=1e-4
    )


def test_two_processes_train_and_validate_like_one(tmp_path):
    recipe = tiny_recipe(NO_NOISE | {"benchmark.validation_size": 11, "train.accumulation": 2})
    (tmp_path / "recipe.yaml").write_text(to_yaml(recipe))
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    local = ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    command = ["-m", "analogyzoo", "train", tmp_path / "recipe.yaml", "--out", tmp_path / "two"]
    subprocess.run([*launch, *local, *command], check=True, timeout=240)
    assert ModelFolder.find(tmp_path / "two").card.hardware.startswith("2 x")
    for one, two in zip(metrics(train(recipe, tmp_path / "one")), metrics(tmp_path / "two"), strict=True):
        assert two | {"seconds": 0} == pytest.approx(one | {"seconds": 0}, abs=1e-4)


def test_the_best_validation_is_kept_and_patience_stops_the_run(tmp_path, monkeypatch):
    outcomes = (Validated(loss, each, each) for loss, each in [(2.0, 0.2), (1.0, 0.5), (1.5, 0.3), (1.2, 0.4)])
    monkeypatch.setattr(Validation, "__call__", lambda *_: next(outcomes))
    folder = train(tiny_recipe({"train.steps": 50, "train.patience": 2}), tmp_path / "run")
    card = ModelFolder.find(folder).card
    assert (card.step, card.validation_accuracy, card.steps_trained, card.finished) == (4, 0.5, 8, True)
    shorter = train(tiny_recipe({"train.validate_every": None, "train.patience": None}), tmp_path / "shorter")
    torch.testing.assert_close(weights(folder), weights(shorter), atol=0, rtol=0)


def test_nothing_is_overwritten_or_resumed_as_something_else(raven_model, tmp_path):
    before = (raven_model / "model.safetensors").read_bytes()
    with pytest.raises(ZooError, match="--resume"):
        train(tiny_recipe(), raven_model)
    with pytest.raises(ZooError, match=r"encoder\.kernel was 3 and is now 5"):
        train(tiny_recipe({"encoder.kernel": 5}), raven_model, resume=True)
    with Run(raven_model).locked(), pytest.raises(ZooError, match="another command"):
        train(tiny_recipe(), raven_model, resume=True)
    train(tiny_recipe(), raven_model, resume=True)
    assert (raven_model / "model.safetensors").read_bytes() == before
    (tmp_path / "thesis.tex").write_text("precious")
    with pytest.raises(ZooError, match="other files"):
        train(tiny_recipe(), tmp_path, resume=True)


def test_a_run_follows_moved_data_but_not_changed_data(tmp_path):
    write_raven(tmp_path / "data")
    train(tiny_recipe({"benchmark.path": str(tmp_path / "data")}, "raven"), tmp_path / "run")
    moved = tiny_recipe({"benchmark.path": str((tmp_path / "data").rename(tmp_path / "moved"))}, "raven")
    assert metrics(train(moved, tmp_path / "run", ["train.steps=6"], resume=True))[-1]["step"] == 6
    write_raven(tmp_path / "moved", ids=[4])
    with pytest.raises(ZooError, match="puzzles have changed"):
        train(moved, tmp_path / "run", ["train.steps=8"], resume=True)


def test_divergence_keeps_the_last_good_checkpoint(tmp_path, monkeypatch):
    during_step(monkeypatch, 2, lambda trainer: next(trainer.learner.parameters()).data.fill_(torch.nan))
    with pytest.raises(ZooError, match="diverged"):
        train(tiny_recipe(), tmp_path / "run")
    assert all(tensor.isfinite().all() for tensor in weights(tmp_path / "run", "last.safetensors").values())


def test_fine_tuning_with_a_frozen_encoder(raven_model, tmp_path):
    write_raven(tmp_path / "data")
    changes = {
        "benchmark.path": str(tmp_path / "data"),
        "train": {"start_from": str(raven_model), "freeze": ["encoder"], "fraction": 0.5},
    }
    tuned = train(tiny_recipe(changes, "raven"), tmp_path / "tuned")
    unchanged = {name for name, tensor in weights(raven_model).items() if torch.equal(tensor, weights(tuned)[name])}
    assert {name for name in weights(tuned) if name.startswith("encoder.")} <= unchanged
    assert "reasoner.classifier.0.weight" not in unchanged
    assert evaluate(tuned, f"raven={tmp_path / 'data'}").model.training_data == "mix"
    with pytest.raises(ZooError, match="another encoder"):
        train(tiny_recipe(changes | {"encoder.kernel": 5}, "raven"), tmp_path / "other")


def test_parameter_groups():
    recipe = tiny_recipe({"train.optimizer.groups": [{"part": "encoder", "lr": 1e-5, "weight_decay": 0}]})
    learner = Learner(recipe)
    rest, encoder = build_optimizer(learner, recipe.train).param_groups
    assert (rest["lr"], rest["weight_decay"], encoder["lr"], encoder["weight_decay"]) == (3e-4, 1e-6, 1e-5, 0)
    assert set(encoder["params"]) == set(learner.model.encoder.parameters())
    with pytest.raises(ZooError, match=r"train\.freeze: .* Did you mean 'encoder'"):
        Learner(tiny_recipe({"train.freeze": ["encodr"]}))


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ({"decay": "linear", "restarts": [2, 9]}, [1, 0.5, 1, 0.75, 0.5, 0.25]),
        ({"decay": "linear", "warmup": 0.34}, [0.5, 1, 1, 0.75, 0.5, 0.25]),
        ({"decay": "cosine", "every": 2}, [1, 1, 0.75, 0.75, 0.25, 0.25]),
    ],
)
def test_schedules(schedule, expected):
    options = tiny_recipe({"train": {"steps": 6, "schedule": schedule}}).train
    assert [Plan.of(options, epoch=1).rate_factor(step) for step in range(6)] == pytest.approx(expected)


def test_changed_validation_puzzles_are_validated_afresh(tmp_path, monkeypatch):
    accuracies = iter([0.9, 0.9, 0.2, 0.5])
    monkeypatch.setattr(Validation, "__call__", lambda _: Validated(1.0, *[next(accuracies)] * 2))
    write_raven(tmp_path / "data")
    recipe = tiny_recipe({"benchmark.path": str(tmp_path / "data")}, "raven")
    train(recipe, tmp_path / "run")
    write_raven(tmp_path / "data", ids=[7])
    card = ModelFolder.find(train(recipe, tmp_path / "run", ["train.steps=6"], resume=True)).card
    assert (card.step, card.validation_accuracy) == (6, 0.5)


@pytest.mark.parametrize(
    ("size", "epoch"), [({"train_size": 13}, 3), ({}, 2), ({"train_size": 8, "mix": ["raven-synth"]}, 4)]
)
def test_durations_count_in_epochs(size, epoch, tmp_path):
    durations = {"steps": "2 epochs", "validate_every": "1 epoch", "epoch_size": 8}
    run = train(tiny_recipe({"benchmark": size, "train": durations}), tmp_path / "run")
    assert [line["step"] for line in metrics(run) if "validation_loss" in line] == [epoch, 2 * epoch]


@pytest.mark.parametrize("precision", ["fp16", "fp32"])
def test_only_float16_survives_one_overflow(precision, tmp_path, monkeypatch):
    def overflow(trainer):
        def once(module, inputs, output):
            hook.remove()
            return output * torch.inf

        hook = trainer.learner.model.encoder.blocks[0].units[0].register_forward_hook(once)

    during_step(monkeypatch, 1, overflow)
    with pytest.raises(ZooError, match="diverged") if precision == "fp32" else nullcontext():
        run = train(tiny_recipe({"train.precision": precision}), tmp_path / "run")
        assert all(tensor.isfinite().all() for tensor in weights(run).values())


def test_a_second_sigterm_does_not_cut_the_save_short(tmp_path, monkeypatch):
    during_step(monkeypatch, 0, lambda _: [signal.raise_signal(signal.SIGTERM) for _ in range(2)])
    with pytest.raises(KeyboardInterrupt, match="saved at step 1"):
        train(tiny_recipe(), tmp_path / "run")
