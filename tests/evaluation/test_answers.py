import csv
import io
import json

import pytest

from analogyzoo import ZooError, build_leaderboard, evaluate, predict
from analogyzoo.leaderboard import formats
from analogyzoo.recipe import load_benchmark
from support import write_custom, write_raven

KIVA = load_benchmark("kiva-synth", {"test_size": 6})


@pytest.fixture(scope="module")
def truth():
    return {id: answer for id, (answer, _) in evaluate("chance", KIVA).predictions.items()}


def scored(text, benchmark, folder, **options):
    (folder / "given.csv").write_text(text)
    return evaluate(folder / "given.csv", benchmark, **options)


def test_unreadable_and_missing_answers_are_counted_apart_in_every_format(truth, tmp_path, cli):
    letters = ["ABC"[answer] for answer in truth.values()]
    replies = [letters[0], f"The answer is {letters[1]}.", f"**{letters[2]}**", "(D)", "I cannot tell"]
    result = scored("id,reply\n" + "\n".join(f"{id},{each}" for id, each in enumerate(replies)), KIVA, tmp_path)
    assert (result.accuracy, result.count, result.unanswered, result.unreadable) == (0.5, 6, 3, 2)
    assert sum(score.unreadable for score in result.slices["level"].values()) == 2
    board = build_leaderboard([tmp_path / "given.csv"], benchmarks=[KIVA])
    for table in (str(board), board.to_markdown(), board.to_latex(), board.to_html()):
        assert "2 unreadable" in table
    [record] = [row for row in csv.DictReader(io.StringIO(formats.to_csv(board))) if row["model"] == "given"]
    assert record["unreadable"] == "2"
    assert "2 unreadable; 1 unanswered" in cli("eval", tmp_path / "given.csv", "kiva-synth", "test_size=6")[1]


@pytest.mark.parametrize(
    "text",
    [
        "id,answer\nq0,2\nq1,0\nq2,1\nq3,0",
        "id,answer\nq0,3\nq1,1\nq2,2\nq3,1",
        "id,prediction,truth\nq0,C,C\nq1,A,A\nq2,B,B\nq3,A,A",
        "Our run\n\nID;Answer;Response\nq0;C;It is (C).\nq1;A;(A)\nq2;B;Option B\nq3;A;A",
    ],
)
def test_a_perfect_file_that_reads_one_way(text, tmp_path):
    assert scored(text, write_custom(tmp_path / "data"), tmp_path).accuracy == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,answer\nq1,1\nq2,2", "neither 0 nor 3.*first_choice"),
        ("id,answer\nq0,3\nq1,0", "both 0 and 3"),
        ("id,answer,prediction\nq0,C,A\nq1,A,B", "`answer` and `prediction`, which differ"),
        ("id,answer,gpt\nq0,C,A\nq1,A,B", "right every time and `gpt`"),
        ("id,answer\nq0,A\nq0,B", "already given another"),
        ("id,answer\nx,A", "ids such as 'q0'"),
    ],
)
def test_a_file_that_reads_two_ways_is_refused(text, message, tmp_path):
    with pytest.raises(ZooError, match=message):
        scored(text, write_custom(tmp_path / "data"), tmp_path)


@pytest.mark.parametrize(("first", "accuracy"), [(1, 0.5), (0, 0)])
def test_a_file_states_where_it_counts_from(first, accuracy, tmp_path):
    text = f"id,answer,first_choice\nq1,1,{first}\nq2,2,{first}"
    assert scored(text, write_custom(tmp_path / "data"), tmp_path).accuracy == accuracy


@pytest.mark.parametrize(("changes", "split"), [({}, "validation"), ({"seed": 1}, "test"), ({"rough": 1.0}, "test")])
def test_answers_to_other_puzzles_are_refused(changes, split, tmp_path):
    other = load_benchmark(KIVA, changes | {"validation_size": 6})
    text = "id,answer\n" + "\n".join(f"{record['id']},A" for record in predict("chance", other, split))
    assert scored(text, other, tmp_path, split=split).unanswered == 0
    with pytest.raises(ZooError, match="answers to other puzzles"):
        scored(text, KIVA, tmp_path)


def test_ids_that_two_splits_share_need_their_split(tmp_path):
    write_custom(tmp_path / "data", "validation", seed=1)
    benchmark = write_custom(tmp_path / "data", "test")
    with pytest.raises(ZooError, match="Add a column `split`"):
        scored("id,answer\nq0,C", benchmark, tmp_path)
    with pytest.raises(ZooError, match="answers the validation split"):
        scored("id,answer,split\nq0,C,val", benchmark, tmp_path)
    assert scored("id,answer,split\nq0,C,test\nq0,A,val", benchmark, tmp_path).accuracy == 0.25


@pytest.mark.parametrize(("suffix", "start"), [("csv", "id,answer"), ("tsv", "id\t"), ("jsonl", "{"), ("json", "[")])
def test_predictions_have_the_format_of_their_name_and_read_back(suffix, start, kiva_model, tmp_path, cli):
    out = tmp_path / f"out.{suffix}"
    cli("predict", kiva_model, "kiva-synth", "test_size=6", "--out", out)
    assert out.read_text().startswith(start)
    assert evaluate(out, KIVA).predictions == evaluate(kiva_model, KIVA).predictions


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
