"""What a result says of the model's training is true, whatever the files are called."""

import shutil

import numpy as np
import pytest
from PIL import Image

from analogyzoo import ZooError, build_leaderboard, evaluate, export, load_model, load_recipe, train
from analogyzoo.leaderboard import formats
from analogyzoo.recipe import load_benchmark
from support import ROOT, tiny_recipe, write_custom

REGIME = load_benchmark("raven-synth", {"held_out": ["colour"], "test_size": 14})


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("claims")
    for seed, split in enumerate(["train", "validation", "test"]):
        write_custom(folder / "data", split, seed=seed)
    run = train(tiny_recipe({"benchmark": {"name": "custom", "path": str(folder / "data")}}), folder / "run")
    return export(run, folder / "model"), folder / "data"


def test_puzzles_that_trained_or_chose_the_weights_are_not_held_out(trained):
    model, data = trained
    results = [evaluate(model, f"custom={data}", split) for split in ("train", "validation", "test")]
    assert [(result.seen, result.held_out) for result in results] == [(4, False), (4, False), (0, True)]


def test_a_training_puzzle_is_known_in_another_format_and_order(trained, tmp_path):
    model, data = trained
    for file in data.glob("train-*.png"):
        Image.open(file).convert("RGB").save(tmp_path / f"{file.stem}.bmp")
    index = (data / "train.csv").read_text().replace(".png", ".bmp").replace("choice_1,choice_2", "choice_2,choice_1")
    (tmp_path / "test.csv").write_text(index)
    assert evaluate(model, f"custom={tmp_path}").caveats() == ["4 seen in training", "not held out"]


def test_own_split_goes_by_content_and_not_by_name(trained, tmp_path):
    model, data = trained
    assert evaluate(model, f"custom={shutil.copytree(data, tmp_path / 'renamed')}").model.training_data == "own split"
    for seed, split in enumerate(["train", "test"], 5):
        namesake = write_custom(tmp_path / "data", split, seed=seed)
    assert evaluate(model, namesake).model.training_data == "transfer"


def test_generated_puzzles_that_a_model_has_met(raven_model):
    small = load_benchmark("raven-synth", {"train_size": 4, "validation_size": 10})
    assert [evaluate(raven_model, small, split, limit=10).seen for split in ("train", "validation", "test")] == [
        4,
        8,
        0,
    ]


def test_a_regime_reaches_the_whole_mix():
    for recipe in ("compact-raven", ROOT / "tests/stored/format-1/models/compact-raven/recipe.yaml"):
        sources = load_recipe(recipe, ["benchmark.held_out=[colour]"]).sources
        sources = [each for each in sources if each.name == "raven-synth"]
        rules = {
            rules.looks[2].name
            for each in sources
            for n in range(20)
            for rules in each.build().puzzle("train", n).rules
        }
        assert len(sources) == 3 and rules == {"constant"}
    mixed = load_recipe("drnet", ["benchmark={name: a-i-raven/size, mix: [raven-synth, kiva-synth]}"])
    assert mixed.sources[1].held_out == ["size"]


def test_a_model_that_saw_the_held_out_rules_cannot_lead(raven_model, tmp_path):
    kept = train(tiny_recipe({"benchmark.held_out": ["colour", "size"]}), tmp_path / "kept")
    changes = {"benchmark.held_out": ["colour"], "train.start_from": str(raven_model)}
    tuned = train(tiny_recipe(changes), tmp_path / "tuned")
    board = build_leaderboard(["compact-raven", kept, tuned], benchmarks=[REGIME], out=tmp_path)
    assert set(board.p_values(1)) == {"kept", "chance", "context-blind"}
    assert {row.name for row in board.rows[-2:]} == {"compact-raven", "tuned"}
    assert formats.to_markdown(board, detail=True).count("saw the held-out rules") == 2


def test_colour_is_seen_unless_a_recipe_says_grey(kiva_model, tmp_path):
    assert load_model(kiva_model).format.channels == 3
    assert load_recipe("drnet", ["benchmark.mix=[kiva-synth]"]).encoder.second.channels == 3
    assert (
        load_recipe(load_recipe("drnet", ["benchmark=kiva-synth"]), ["benchmark=pgm/neutral"]).encoder.first.channels
        == 1
    )
    grey = train(tiny_recipe({"encoder.channels": 1}, "kiva-synth"), tmp_path / "grey")
    assert evaluate(grey, "kiva-synth", limit=3).caveats() == ["ignores colour"]
    assert evaluate(grey, write_custom(tmp_path / "grey puzzles")).caveats() == []


@pytest.mark.parametrize("panels", [np.zeros((1, 16, 1, 32, 32), np.float32), np.zeros((1, 16, 1, 40, 40), np.uint8)])
def test_pixels_of_another_kind_are_refused(raven_model, panels):
    with pytest.raises(ZooError, match="takes uint8 pixels"):
        load_model(raven_model).scores(panels)


def test_built_in_knowledge_shows_even_for_older_result_files():
    board = build_leaderboard(results=[ROOT / "results/compact-raven-answers"])
    assert {record["built_in"] for record in formats.records(board)} == {"RAVEN's slots; RAVEN's steps of -2 to 2"}
    assert "built in: RAVEN's slots" in formats.to_markdown(board)
