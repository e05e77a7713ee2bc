import json

import pytest
from PIL import Image

from analogyzoo import train
from support import tiny, tiny_recipe, to_file

ALWAYS = {"rule-tsne", "rule-cosines", "accuracy-by-slice", "training-curves", "mistakes"}


@pytest.mark.parametrize(
    ("encoder", "benchmark", "own"),
    [
        ("dual-stream", "raven-synth", {"attention", "feature-maps", "stream-similarity"}),
        ("paired-vit", "kiva-synth", {"attention"}),
    ],
)
def test_explain_draws_the_figures_that_a_model_has_the_parts_for(encoder, benchmark, own, tmp_path, cli):
    model = train(tiny_recipe({"encoder": tiny(encoder)}, benchmark), tmp_path / "run")
    assert cli("explain", model, benchmark, "--limit", 14, "--out", tmp_path / "figures")[0] == 0
    assert {file.stem for file in (tmp_path / "figures").iterdir()} == ALWAYS | own
    assert all(Image.open(file).convert("L").getextrema()[0] < 99 for file in (tmp_path / "figures").iterdir())


def test_speed_times_a_recipe_whose_files_are_not_here(tmp_path, cli):
    recipe = to_file(tiny_recipe(benchmark="i-raven"), tmp_path / "mine.yaml")
    speed = json.loads(cli("speed", recipe, "--seconds", 0, "--json")[1])
    assert speed["benchmark"] == "raven-synth" and 0 < speed["data_wait"] < 1
    assert speed["train_puzzles_per_second"] > 0 and speed["eval_puzzles_per_second"] > 0
