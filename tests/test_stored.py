"""What a release wrote opens in every later one. The files in `stored/` are never written again."""

import json
import shutil

import numpy as np
import pytest

from analogyzoo import load_model, train
from analogyzoo.base.storage import digest
from analogyzoo.evaluation.results import Result
from analogyzoo.training.learner import Learner
from support import ROOT, generator, tiny, tiny_recipe

STORED = ROOT / "tests/stored/format-1"
SCORES = json.loads((STORED / "scores.json").read_bytes())
WEIGHT_NAMES = json.loads((STORED / "weight-names.json").read_bytes())


@pytest.mark.parametrize("name", SCORES)
def test_a_stored_model_gives_its_scores(name):
    model = load_model(STORED / "models" / name)
    panels = generator(model.folder.recipe.benchmark.name).split("test", model.format).batch(range(3)).panels
    np.testing.assert_allclose(model.scores(panels), SCORES[name], rtol=2e-3, atol=2e-3)


@pytest.mark.parametrize("part", WEIGHT_NAMES)
def test_weights_keep_their_names_and_their_order(part):
    """A checkpoint finds the optimiser's moments by the order of the parameters."""
    kind, name = part.split()
    module = getattr(Learner(tiny_recipe({kind: tiny(name, kind)})).model, kind)
    parameters = dict(module.named_parameters())
    assert (
        digest(" ".join([*parameters, *sorted(module.state_dict().keys() - parameters.keys())])) == WEIGHT_NAMES[part]
    )


def test_a_stored_result_opens_whole():
    result = Result.read(STORED / "result.json")
    assert result.count == len(result.predictions) == 7 and result.model.recipe["encoder"]["name"] == "cnn"
    assert load_model(STORED / "model").folder.weights_digest() == result.model.weights


@pytest.mark.parametrize("name", ["run", "mixed-run"])
def test_a_stored_run_resumes(name, tmp_path):
    run = shutil.copytree(STORED / name, tmp_path / "run")
    train(run / "recipe.yaml", run, ["train.steps=6", "train.validation_limit=8"], resume=True)
    last = json.loads((run / "metrics.jsonl").read_text().splitlines()[-1])
    assert load_model(run).folder.card.steps_trained == last["step"] == 6
    if name == "mixed-run":  # as the release itself went on
        assert last["loss"] == pytest.approx(4.6738, abs=0.02)
