import json
import subprocess
import sys

import pytest

from analogyzoo.recipe import to_yaml
from support import tiny_recipe


@pytest.mark.parametrize(
    ("what", "name"),
    [
        ("encoders", "cnn"),
        ("reasoners", "cosine"),
        ("losses", "triplet"),
        ("benchmarks", "kiva"),
        ("recipes", "drnet"),
        ("plugins", "raven"),
    ],
)
def test_list(cli, what, name):
    status, out, _ = cli("list", what, "--json")
    assert status == 0 and name in [item["name"] for item in json.loads(out)]
    assert name in cli("list")[1]


@pytest.mark.parametrize(("recipe", "parameters"), [("drnet", 24_629_060), ("paired-vit", 22_202_880)])
def test_show_counts_the_published_parameters(cli, recipe, parameters):
    shown = json.loads(cli("show", recipe, "train.seed=3", "--json")[1])
    assert (shown["parameters"], shown["recipe"]["train"]["seed"]) == (parameters, 3)


def test_train_then_eval(cli, tmp_path):
    (tmp_path / "mine.yaml").write_text(to_yaml(tiny_recipe()))
    status, out, err = cli("train", tmp_path / "mine.yaml", "train.steps=2", "--out", tmp_path / "run", "--resume")
    assert (status, out) == (0, "") and "step 2 of 2" in err
    result = json.loads(cli("eval", tmp_path / "run", "raven-synth", "layouts=[Center]", "--limit", 5, "--json")[1])
    assert 0 <= result["accuracy"] <= 1 and result["count"] == 5 and list(result["slices"]["layout"]) == ["Center"]
    assert "5 of 1,400 generated test puzzles" in cli("eval", tmp_path / "run", "raven-synth", "--limit", 5)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "drnet", "encoder.fuzion=sum"], "Did you mean 'fusion'"),
        (
            ["show", "paired-vit", "encoder.backbone=vit_smal_patch16_224"],
            "Did you mean 'vit_small_patch16_224'",
        ),
        (["train", "drnet-small", "benchmark=i-raven", "--out", "run"], "benchmark.path=PATH"),
        (["train", "drnet", "benchmark=kiva", "--out", "run"], "for testing only"),
        (["eval", "nowhere", "raven-synth"], "unknown model 'nowhere'"),
        (["leaderboard", "chance", "--benchmark", "raven=nowhere"], "does not exist"),
    ],
)
def test_a_mistake_exits_with_its_cause(cli, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, err = cli(*arguments)
    assert status == 1 and message in err


def test_a_command_that_loads_timm_ends_quietly():
    done = subprocess.run([sys.executable, "-m", "analogyzoo", "show", "paired-vit-small"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
