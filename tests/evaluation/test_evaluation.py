import json
import shutil

import numpy as np
import pytest

from analogyzoo import ZooError, evaluate, load_model
from analogyzoo.base.statistics import best_choices, credit, wilson_interval
from analogyzoo.evaluation.results import Result
from analogyzoo.recipe import load_benchmark
from support import write_raven


def test_wilson_interval_matches_textbook_values():
    assert wilson_interval(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(1, 10) == pytest.approx((0.7225, 1), abs=1e-4)


def test_ties_share_the_credit_and_non_finite_scores_are_errors():
    scores = np.array([[3.0, 1, 0], [2, 2, 0], [0, 0, 0], [0, 1, 2]])
    assert credit(best_choices(scores), np.zeros(4, int)) == pytest.approx([1, 1 / 2, 1 / 3, 0])
    with pytest.raises(ZooError, match="finite"):
        best_choices(np.array([[0, np.nan]]))


def test_a_result_explains_itself(raven_model, tmp_path):
    result = evaluate(raven_model, "raven-synth", limit=14)
    assert {score.count for score in result.slices["layout"].values()} == {2}
    assert (result.coverage, result.chance, result.generated) == ("14 of 1,400", 0.125, True)
    assert (result.model.training_data, result.model.supervision) == ("generated", "answers only")
    credits = [(answer in top) / len(top) for answer, top in result.predictions.values()]
    assert result.accuracy == pytest.approx(np.mean(credits))
    result.write(tmp_path / "result.json")
    assert Result.read(tmp_path / "result.json") == result


def test_the_fingerprint_follows_the_puzzles_and_not_the_model(raven_model, tmp_path):
    write_raven(tmp_path / "one")
    archive = shutil.make_archive(tmp_path / "copy", "zip", tmp_path / "one")
    result = evaluate(raven_model, f"raven={tmp_path / 'one'}")
    assert result.coverage == "2 of 14,000"
    assert result.fingerprint == evaluate("chance", f"raven={archive}").fingerprint
    assert result.fingerprint != evaluate("chance", f"raven={archive}", "train").fingerprint


def test_baselines():
    assert evaluate("chance", "kiva-synth", limit=9).accuracy == pytest.approx(1 / 3)
    leaky = load_benchmark("raven-synth", {"wrong_choices": "raven", "test_size": 140})
    assert evaluate("context-blind", leaky).accuracy > 0.5
    assert evaluate("context-blind", load_benchmark("raven-synth", {"test_size": 140})).accuracy < 0.25


def test_what_cannot_be_scored(raven_model):
    with pytest.raises(ZooError, match="reads 3x3 puzzles"):
        evaluate(raven_model, "kiva-synth")
    with pytest.raises(ZooError, match="endless"):
        evaluate(raven_model, "raven-synth", "train")
    with pytest.raises(ZooError, match="is a recipe"):
        evaluate("drnet", "raven-synth")
    with pytest.raises(ZooError, match=r"i-raven=PATH.*github"):
        evaluate(raven_model, "i-raven")


def test_damaged_model_folders(raven_model, tmp_path):
    folder = shutil.copytree(raven_model, tmp_path / "model")
    (folder / "model.safetensors").write_bytes((raven_model / "model.safetensors").read_bytes()[:500])
    with pytest.raises(ZooError, match=r"model\.safetensors is damaged"):
        load_model(folder)
    (folder / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ZooError, match="format 99"):
        load_model(folder)
