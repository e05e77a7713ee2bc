import csv
import io
import shutil

import pytest

from analogyzoo import build_leaderboard, train
from analogyzoo.leaderboard import formats
from analogyzoo.recipe import load_benchmark, to_yaml
from support import tiny_recipe, write_raven

RAVEN, KIVA = (load_benchmark(name, {"test_size": 14}) for name in ("raven-synth", "kiva-synth"))


def statuses(board):
    return {row.name: [cell.status for cell in row.cells] for row in board.rows}


def cells(board, name):
    return next(row.cells for row in board.rows if row.name == name)


def test_cells_are_scored_inapplicable_or_failed(raven_model, kiva_model, tmp_path):
    board = build_leaderboard([raven_model, kiva_model], benchmarks=[RAVEN, KIVA, f"raven={tmp_path}"], out=tmp_path)
    assert statuses(board) == {
        "tiny-raven": ["scored", "n/a", "failed"],
        "tiny-kiva": ["n/a", "scored", "n/a"],
        "context-blind": ["scored", "scored", "failed"],
        "chance": ["scored", "scored", "failed"],
    }
    assert "no 'raven' puzzles" in board.failures()[0]


def test_a_cell_is_reused_until_its_weights_or_data_change(raven_model, tmp_path):
    model = shutil.copytree(raven_model, tmp_path / "model")
    write_raven(tmp_path / "data")

    def status(dry_run):
        board = build_leaderboard([model], benchmarks=[f"raven={tmp_path / 'data'}"], out=tmp_path, dry_run=dry_run)
        return statuses(board)["model"][0]

    assert [status(True), status(False), status(True)] == ["to score", "scored", "scored"]
    write_raven(tmp_path / "data", ids=[18])
    assert [status(True), status(False)] == ["to score", "scored"]
    shutil.copy(train(tiny_recipe({"train.seed": 1}), tmp_path / "other") / "model.safetensors", model)
    assert status(True) == "to score"


def test_a_recipe_trains_once_on_each_benchmark_that_it_can(tmp_path, monkeypatch):
    (tmp_path / "mine.yaml").write_text(to_yaml(tiny_recipe()))
    write_raven(tmp_path / "whole")
    write_raven(tmp_path / "test-only", ids=[8, 9])
    benchmarks = [RAVEN, f"raven={tmp_path / 'whole'}", f"raven={tmp_path / 'test-only'}"]
    arguments = {"recipes": [tmp_path / "mine.yaml"], "benchmarks": benchmarks, "out": tmp_path / "board"}
    assert statuses(build_leaderboard(**arguments, dry_run=True))["mine"] == ["to train"] * 3
    board = build_leaderboard(**arguments)
    assert [cell.result.model.training_data for cell in cells(board, "mine")] == [
        "generated",
        "own split",
        "generated",
    ]
    monkeypatch.setattr("analogyzoo.training.train", lambda *_, **__: pytest.fail("trained again"))
    assert build_leaderboard(**arguments) == board


def test_names_stay_text(raven_model, tmp_path, cli):
    name = "=a|[red]<b>"
    board = build_leaderboard([shutil.copytree(raven_model, tmp_path / name)], benchmarks=[RAVEN], out=tmp_path)
    assert f"'{name}" in [row["model"] for row in csv.DictReader(io.StringIO(formats.to_csv(board)))]
    assert r"=a\|\[red\]\<b\>" in formats.to_markdown(board)
    status, table, _ = cli("leaderboard", tmp_path / name, "--benchmark", "raven-synth", "--limit", 7)
    assert status == 0 and name in table and "7 of 1,400" in table and "12.5" in table
