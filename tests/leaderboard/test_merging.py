import csv
import io

import pytest

from analogyzoo import build_leaderboard, evaluate, export, train
from analogyzoo.leaderboard import formats
from analogyzoo.recipe import load_benchmark
from support import tiny_recipe, to_file, write_custom, write_raven

RAVEN = load_benchmark("raven-synth", {"test_size": 14})


def seeds_by_row(folder):
    return {row.name: len(row.cells[0].results) for row in build_leaderboard(results=[folder]).rows}


def test_two_files_of_one_name_are_two_rows(tmp_path):
    benchmark = write_custom(tmp_path / "data")
    for who, letter in {"gpt": "C", "claude": "A"}.items():
        (tmp_path / who).mkdir()
        (tmp_path / who / "answers.csv").write_text(f"id,answer\nq0,{letter}")
        evaluate(tmp_path / who / "answers.csv", benchmark).write(tmp_path / f"results/{who}.json")
    assert seeds_by_row(tmp_path / "results") == {"answers (gpt)": 1, "answers (claude)": 1}


def test_only_other_seeds_of_the_same_code_are_seeds(raven_model, tmp_path, monkeypatch):
    models = [raven_model, export(raven_model, tmp_path / "copy"), export(raven_model, tmp_path / "half", half=True)]
    models.append(train(tiny_recipe({"train.seed": 1, "train.checkpoint_every": 1}), tmp_path / "second seed"))
    monkeypatch.setattr("analogyzoo.training.trainer.training_code", lambda recipe: "edited")
    models.append(train(tiny_recipe({"train.seed": 2}), tmp_path / "edited"))
    for number, model in enumerate(models):
        evaluate(model, RAVEN).write(tmp_path / f"results/{number}.json")
    assert seeds_by_row(tmp_path / "results") == {"tiny-raven": 2, "half": 1, "edited": 1}


@pytest.mark.parametrize(
    ("names", "expected"), [(["mine", "mine"], {"mine": 2}), (["center", "grid"], {"center": 1, "grid": 1})]
)
def test_runs_on_different_benchmarks_share_a_row_only_under_one_name(names, expected, tmp_path):
    for name, layout in zip(names, ["Center", "2x2Grid"], strict=True):
        run = train(tiny_recipe({"benchmark.layouts": [layout]}), tmp_path / layout / name)
        benchmark = load_benchmark("raven-synth", {"layouts": [layout], "test_size": 2})
        evaluate(run, benchmark).write(tmp_path / f"results/{layout}.json")
    board = build_leaderboard(results=[tmp_path / "results"])
    assert {row.name: len(row.results) for row in board.rows} == expected


def test_columns_name_what_differs(tmp_path):
    for folder in ("a/set", "b/set"):
        write_raven(tmp_path / folder)
    benchmarks = [RAVEN, load_benchmark(RAVEN, {"held_out": ["size"]}), *(f"raven={tmp_path / x}/set" for x in "ab")]
    assert [column.title for column in build_leaderboard(["chance"], benchmarks=benchmarks).columns] == [
        "raven-synth held_out=[]",
        "raven-synth held_out=[size] (validation)",
        "raven-synth held_out=[size]",
        "raven (a/set)",
        "raven (b/set)",
    ]


def test_every_format_has_the_same_figures(raven_model, tmp_path):
    benchmarks = [RAVEN, load_benchmark(RAVEN, {"seed": 1})]
    for place, benchmark in enumerate(benchmarks):
        result = evaluate(raven_model, benchmark)
        for seed, accuracy in enumerate([0.0, 0.1, 0.95]):
            model = result.model.model_copy(update={"seed": seed, "weights": str(seed)})
            result.model_copy(update={"accuracy": accuracy, "model": model}).write(tmp_path / f"{place}-{seed}.json")
    for centre, expected in {"median": "10.0", "mean": "35.0"}.items():
        board = build_leaderboard(results=[tmp_path]).centred_on(centre)
        record = next(csv.DictReader(io.StringIO(formats.to_csv(board))))
        assert f"{100 * float(record['accuracy']):.1f}" == f"{100 * float(record['row_mean']):.1f}" == expected
        assert float(record["low"]) < float(record["accuracy"]) < float(record["high"])
        assert formats.to_markdown(board).count(expected) == 3 and f">{expected} tiny" in board.to_html()


def test_a_blank_slice_has_its_own_score(tmp_path):
    (tmp_path / "given.csv").write_text("id,answer\nq0,A\nq1,A\nq2,A\nq3,A")
    board = build_leaderboard([tmp_path / "given.csv"], benchmarks=[write_custom(tmp_path / "k")]).by_slice("kind")
    assert [column.title for column in board.columns] == ["custom:k (blank)", "custom:k easy"]
    assert [cell.accuracy for cell in board.rows[0].cells] == [0, 1]


def test_a_run_on_one_column_is_scored_on_another_of_its_grid(tmp_path):
    benchmarks = [load_benchmark("kiva-synth", {"test_size": 4, "validation_size": 4}), write_custom(tmp_path / "k")]
    board = build_leaderboard(
        recipes=[to_file(tiny_recipe(), tmp_path / "mine.yaml")], benchmarks=benchmarks, out=tmp_path
    )
    [row] = [row for row in board.rows if row.name == "mine"]
    assert len({result.model.weights for result in row.results}) == 1 and row.mean is not None
