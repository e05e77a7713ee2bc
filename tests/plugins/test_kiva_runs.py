"""KiVA's own records of its models' runs."""

import pytest

from analogyzoo import ZooError, build_leaderboard, evaluate
from analogyzoo.evaluation.results import Result

HEADING = "Variation,Regeneration,Full#3,MCResponse#1,MCResponse#3\n"


def write_run(root, files, heading=HEADING):
    for concept, rows in files.items():
        file = root / f"output_{concept[:5]}" / f"{concept}.csv"
        file.parent.mkdir(parents=True, exist_ok=True)
        lines = (f'{trial},{repeat},"(A)\n\n1,2, ""so""",0,{grade}\n' for trial, repeat, grade in rows)
        file.write_text(heading + "".join(lines))
    return root


@pytest.fixture
def run(tmp_path):
    files = {"ReflectX": [(0, 0, 1), (0, 1, 1), (0, 2, 0), (1, 0, "Null")], "Counting+1": [(0, 0, 1)]}
    return write_run(tmp_path / "KiVA/gpt4_single_image", files)


def test_a_trial_earns_the_share_of_its_repeats_with_no_pictures_at_hand(run, tmp_path):
    result = evaluate(run, "kiva")
    assert (result.accuracy, result.coverage, result.unreadable) == (pytest.approx(5 / 9), "3 of 700", 1)
    assert {name: score.count for name, score in result.slices["domain"].items()} == {"Counting": 1, "Reflect": 2}
    result.write(tmp_path / "result.json")
    assert Result.read(tmp_path / "result.json").credits() == pytest.approx([1, 2 / 3, 0])
    assert evaluate(run / "output_Count/Counting+1.csv", "kiva").accuracy == 1


def test_a_run_is_of_one_benchmark(run, tmp_path):
    with pytest.raises(ZooError, match="is a run on kiva, and not on kiva-adults"):
        evaluate(run, "kiva-adults")
    with pytest.raises(ZooError, match="is a run on kiva-adults"):
        evaluate(write_run(tmp_path / "other", {"ReflectXY": [(0, 0, 1)]}), "kiva")


def test_runs_that_are_not_of_the_analogy_are_refused(tmp_path):
    files = {"ReflectX": [(0, 0, 1)]}
    with pytest.raises(ZooError, match="control run"):
        evaluate(write_run(tmp_path / "gpt4_no_change", files), "kiva")
    with pytest.raises(ZooError, match="did not ask for the analogy"):
        evaluate(write_run(tmp_path / "within", files, HEADING.replace("#3", "#2")), "kiva")
    with pytest.raises(ZooError, match=r"ReflectX\.csv, line 4"):
        evaluate(write_run(tmp_path / "damaged", {"ReflectX": [(0, 0, "B")]}), "kiva")


def test_it_stands_beside_the_published_figures(run):
    board = build_leaderboard([run], benchmarks=["kiva"], published=True)
    assert board.to_pandas().set_index("model").accuracy[["gpt4_single_image", "Adults"]].tolist() == pytest.approx(
        [5 / 9, 0.969]
    )
    by_domain = board.by_slice("domain").to_pandas().set_index(["model", "benchmark"]).accuracy
    assert by_domain["GPT-4V, one picture", "kiva Counting"] == pytest.approx(0.335)


def test_a_file_that_a_spreadsheet_saved_again_is_not_left_out(run):
    (run / "output_Count/Counting+1.csv").write_text("variation;Regeneration;MCResponse#3\r\n0;0;1\r\n;;\r\n")
    result = evaluate(run, "kiva")
    assert (result.accuracy, result.count) == (pytest.approx(5 / 9), 3)
