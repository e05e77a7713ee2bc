import json

import pytest

from analogyzoo import ZooError, build_leaderboard, evaluate, predict
from analogyzoo.recipe import load_benchmark
from support import write_raven

KIVA = load_benchmark("kiva-synth", {"test_size": 6})


@pytest.fixture(scope="module")
def truth():
    return {id: answer for id, (answer, _) in evaluate("chance", KIVA).predictions.items()}


def test_letters_and_numbers_count_and_all_else_is_wrong(truth, tmp_path):
    right = list(truth.values())
    answers = [right[0], f"({'ABC'[right[1]]})", "abc"[right[2]], (right[3] + 1) % 3, "I cannot tell"]
    (tmp_path / "llm.csv").write_text("id,answer\n" + "".join(f"{id},{each}\n" for id, each in enumerate(answers)))
    result = evaluate(tmp_path / "llm.csv", KIVA)
    assert (result.accuracy, result.count, result.unanswered) == (0.5, 6, 2)


@pytest.mark.parametrize(
    ("rows", "message"),
    [("0,1\n1,3", "from 1 to 3"), ("0,1\n00,2", "already given another"), ("x,1", "ids such as '00000000'")],
)
def test_answers_that_would_be_misread_are_refused(rows, message, tmp_path):
    (tmp_path / "a.csv").write_text(f"id,answer\n{rows}")
    with pytest.raises(ZooError, match=message):
        evaluate(tmp_path / "a.csv", KIVA)


def test_other_code_may_name_puzzles_by_their_files(tmp_path):
    written = write_raven(tmp_path, ids=[8, 9])
    answers = {f"RAVEN/center_single/RAVEN_{id}_test.npz": int(answer) for id, (_, answer) in written.items()}
    (tmp_path / "a.json").write_text(json.dumps(answers))
    assert evaluate(tmp_path / "a.json", f"raven={tmp_path}").accuracy == 1


def test_a_models_own_answers_are_a_row_with_its_score(kiva_model, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(predict(kiva_model, KIVA)))
    benchmarks = [KIVA, load_benchmark("raven-synth", {"test_size": 7})]
    rows = {
        row.name: row.cells
        for row in build_leaderboard([tmp_path / "mine.json", kiva_model], benchmarks=benchmarks).rows
    }
    assert rows["mine"][0].result.accuracy == rows["tiny-kiva"][0].result.accuracy
    assert rows["mine"][1].status == "n/a"
    (tmp_path / "bare.json").write_text('{"0": 1}')
    with pytest.raises(ZooError, match="which benchmark"):
        build_leaderboard([tmp_path / "bare.json"], benchmarks=benchmarks)
