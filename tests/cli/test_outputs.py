"""A command replaces only what it wrote itself, unless it is told to."""

import shutil
import signal

import pytest

from analogyzoo import ZooError, train
from analogyzoo.training.trainer import Trainer
from support import tiny_recipe, to_file

COMMANDS = {
    "out.csv": ["predict", "chance", "kiva-synth", "test_size=2"],
    "out.json": ["eval", "chance", "kiva-synth", "test_size=2"],
    "out.png": ["data", "show", "raven-synth", "--count", "1"],
}


@pytest.mark.parametrize("name", COMMANDS)
def test_out_replaces_its_own_file_and_no_other(name, tmp_path, cli):
    out = tmp_path / name
    command = [*COMMANDS[name], "--out", out]
    assert [cli(*command)[0], cli(*command)[0]] == [0, 0]
    out.write_text("precious")
    status, _, errors = cli(*command)
    assert (status, out.read_text()) == (1, "precious") and "--overwrite" in errors
    assert cli(*command, "--overwrite")[0] == 0 and out.read_bytes() != b"precious"


@pytest.mark.parametrize("others", [[], ["README.md"], ["metrics.jsonl"]])
def test_a_users_own_recipe_is_no_run_to_resume(others, tmp_path):
    recipe = to_file(tiny_recipe(), tmp_path / "recipe.yaml")
    recipe.write_text(text := f"# my notes\n{recipe.read_text()}")
    for name in others:
        (tmp_path / name).touch()
    with pytest.raises(ZooError, match="holds other files"):
        train(recipe, tmp_path, resume=True)
    assert recipe.read_text() == text


def test_resuming_keeps_notes_in_a_run_folder(tmp_path):
    run = train(tiny_recipe(), tmp_path / "run")
    train(tiny_recipe({"train.steps": 5}), run, resume=True)
    assert "5 steps" in (run / "README.md").read_text()
    for name in ("README.md", "recipe.yaml"):
        (run / name).write_text("# my notes\n" + (run / name).read_text())
    train(tiny_recipe({"train.steps": 6}), run, resume=True)
    assert all((run / name).read_text().startswith("# my notes") for name in ("README.md", "recipe.yaml"))
    assert "steps: 6" in (run / "recipe.yaml").read_text()


@pytest.mark.parametrize(("command", "advice"), [("train", "--resume"), ("sweep", "same command again")])
def test_an_interrupted_command_says_how_it_goes_on(command, advice, tmp_path, cli, monkeypatch):
    update = Trainer.update
    monkeypatch.setattr(Trainer, "update", lambda *all: (signal.raise_signal(signal.SIGTERM), update(*all))[1])
    status, _, errors = cli(command, to_file(tiny_recipe(), tmp_path / "mine.yaml"), "--out", tmp_path / "out")
    assert status != 0 and "in float32 on" in errors and "CPU, threads" in errors
    assert advice in errors and ("--resume" in errors) == (command == "train")


def test_a_failed_cell_shows_its_traceback(raven_model, tmp_path, cli, monkeypatch):
    monkeypatch.setattr("analogyzoo_drnet.model.CnnStream.forward", lambda *_: 1 / 0)
    model = shutil.copytree(raven_model, tmp_path / "model")
    status, _, errors = cli("leaderboard", model, "--benchmark", "raven-synth", "--limit", 2, "--out", tmp_path)
    assert status == 1 and "Traceback" in errors and "test_outputs.py" in errors
