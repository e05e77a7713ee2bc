import json
import os
import subprocess
import sys

import pytest

from analogyzoo import ZooError, load_model
from analogyzoo.recipe.registry import installed
from analogyzoo.scaffold import new_plugin
from support import tiny_recipe, to_file

QUICK = ["train.steps=2", "train.batch_size=4", "benchmark.validation_size=4", "--limit", "7"]


def test_a_new_plugin_goes_from_pip_to_the_leaderboard(tmp_path, cli):
    assert cli("plugin", "new", "my-net", "--out", tmp_path / "source")[0] == 0

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, "-m", *arguments], cwd=tmp_path, env=environment, text=True)

    python("pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target", "site", "./source")
    assert "1 passed" in python("pytest", "source")
    cells = json.loads(
        python("analogyzoo", "leaderboard", "--recipe", "my-net", "--benchmark", "raven-synth", *QUICK, "--json")
    )
    assert [(cell["status"], cell["count"]) for cell in cells if cell["model"] == "my-net"] == [("scored", 7)]


@pytest.mark.parametrize("name", ["My Net", "../up", "drnet"])
def test_names_that_would_not_work_are_refused(name, tmp_path):
    with pytest.raises(ZooError, match=name.replace(".", r"\.")):
        new_plugin(name, tmp_path / "out")


def test_one_file_is_a_plugin_only_when_the_command_line_names_it(tmp_path, cli, request):
    request.addfinalizer(installed.cache_clear)
    source = new_plugin("lone", tmp_path / "source") / "analogyzoo_lone"
    entry = (source / "__init__.py").read_text().replace("analogyzoo_lone.encoder", "lone_file")
    encoder = (source / "encoder.py").read_text().replace("from analogyzoo_lone import LoneOptions", "")
    (tmp_path / "lone_file.py").write_text(entry + encoder)
    recipe = to_file(tiny_recipe(), tmp_path / "mine.yaml")
    assert "ok     encoder lone" in cli("plugin", "check", tmp_path / "lone_file.py")[1]
    installed.cache_clear()
    assert (
        cli("train", recipe, "encoder=lone", "--plugin", tmp_path / "lone_file.py", "--out", tmp_path / "run")[0] == 0
    )
    installed.cache_clear()
    with pytest.raises(ZooError, match="unknown encoder 'lone'"):
        load_model(tmp_path / "run")
