"""One model for several grids."""

import subprocess
import sys
from itertools import product

import pytest
import torch
from safetensors.torch import load_file

from analogyzoo import ZooError, evaluate, load_model, load_recipe, train
from analogyzoo.nn.model import Model
from analogyzoo.recipe import load_benchmark
from analogyzoo.training.stepper import Stepper, accelerator_for
from analogyzoo.training.validation import Validation
from support import ENCODERS, REASONERS, tiny, tiny_recipe, to_file, write_vap

PLAIN = {"train.augment": {"flip_horizontal": 0, "flip_vertical": 0}}
BOTH = {"benchmark.mix": ["kiva-synth"]}


@pytest.fixture(scope="module")
def three_grids(tmp_path_factory):
    sizes = {"validation_size": 2, "test_size": 2}
    vap = {"name": "vap/interpolation", "path": str(write_vap(tmp_path_factory.mktemp("vap")))}
    return [{"name": "raven-synth", **sizes}, {"name": "kiva-synth", "concepts": ["colour"], **sizes}, vap]


@pytest.mark.parametrize(("encoder", "reasoner"), list(product(ENCODERS, REASONERS)))
def test_every_pair_trains_as_one_model_on_three_grids(encoder, reasoner, three_grids, tmp_path):
    changes = PLAIN | {
        "benchmark": three_grids[0] | {"mix": three_grids[1:]},
        "encoder": tiny(encoder, "encoder"),
        "reasoner": tiny(reasoner),
        "loss": ["cross-entropy", "auxiliary"],
        "train": {"steps": 1, "batch_size": 6},
    }
    if reasoner == "context-blind" and encoder in ("paired-vit", "pair-geometry"):
        with pytest.raises(ZooError, match="would see the context"):
            tiny_recipe(changes)
        return
    model = load_model(train(tiny_recipe(changes), tmp_path / "run"))
    assert list(map(str, model.network.networks)) == ["3x3", "2x2", "2x3"]
    for options in three_grids:
        predictions = evaluate(model, load_benchmark(options["name"], options)).predictions
        assert len(predictions) == 2 and all(taken for _, taken in predictions.values())


def test_parts_are_shared_where_shapes_allow_and_saved_once(tmp_path):
    run = train(tiny_recipe(BOTH), tmp_path / "run")
    model = load_model(run)
    matrices, analogies = (dict(network.named_parameters()) for network in model.network.networks.values())
    apart = {name for name, parameter in analogies.items() if parameter is not matrices[name]}
    first_layers = ("units.0.weight", "units.0.bias", "shortcut.0.weight")  # they take the grid's cells as channels
    assert apart == {f"reasoner.extractor.0.{name}" for name in first_layers}
    saved = {name for name in load_file(run / "model.safetensors") if name.endswith(("weight", "bias"))}
    assert {name.removeprefix("other_grids.2x2.") for name in saved if name.startswith("other")} == apart
    with pytest.raises(ZooError, match="Give one of these as `grid`"):
        model.scores(torch.zeros(1, 6, 3, 32, 32, dtype=torch.uint8).numpy())


def test_validation_is_the_mean_lead_over_each_source():
    recipe = tiny_recipe(BOTH)
    validation = Validation(Stepper(recipe, accelerator_for(recipe)))
    validation.stepper.learner.judge = lambda batch: (torch.zeros(()), _right_on_matrices_only(batch))
    assert validation()[1:] == pytest.approx(((1 + 1 / 3) / 2, (1 + 0) / 2))


def _right_on_matrices_only(batch):
    return torch.nn.functional.one_hot(batch.answers, batch.task.choices) * float(batch.task.rows == 3)


def test_a_loss_is_skipped_where_its_labels_are_missing():
    recipe = tiny_recipe(
        BOTH | PLAIN | {"loss": ["cross-entropy", {"name": "auxiliary", "heads": [{"label": "pose"}]}]}
    )
    learner = Stepper(recipe, accelerator_for(recipe)).learner
    assert [list(learner.losses_for(grid)) for grid in recipe.grids] == [["0"], ["0", "1"]]


def test_two_processes_train_a_mix_like_one(tmp_path):
    changes = {"encoder": tiny("vit"), "reasoner": tiny("cosine") | {"dropout": 0}, "benchmark.weight": 3}
    recipe = to_file(tiny_recipe(BOTH | changes | {"train.steps": 1}), tmp_path / "recipe.yaml")
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    local = ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    subprocess.run([*launch, *local, "-m", "analogyzoo", "train", recipe, "--out", tmp_path / "two"], check=True)
    one, two = (load_file(run / "last.safetensors") for run in (train(recipe, tmp_path / "one"), tmp_path / "two"))
    gradients = [{name: each for name, each in run.items() if name.endswith("exp_avg")} for run in (one, two)]
    assert len(gradients[0]) > 10
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-2)


def test_rules_down_columns_are_scored_by_default():
    def scores_columns(recipe, *overrides):
        with torch.device("meta"):
            return Model(load_recipe(recipe, overrides).settled()).score_columns

    assert scores_columns("drnet", "benchmark=pgm/neutral") and not scores_columns("drnet")
    assert not scores_columns("drnet", "benchmark=pgm/neutral", "score_columns=false")
    assert not scores_columns("mrnet", "benchmark=pgm/neutral")
