import csv
import io
import json
import os
import re
import shutil
import subprocess

import pytest
from rich.console import Console

from analogyzoo import ZooError, build_leaderboard, evaluate, sweep, train
from analogyzoo.leaderboard import formats
from analogyzoo.recipe import load_benchmark, to_yaml
from support import tiny_recipe, to_file, write_raven

RAVEN, KIVA = (load_benchmark(name, {"test_size": 14}) for name in ("raven-synth", "kiva-synth"))


def statuses(board):
    return {row.name: [cell.status for cell in row.cells] for row in board.rows}


def cells(board, name):
    return next(row.cells for row in board.rows if row.name == name)


def test_cells_are_scored_inapplicable_or_without_data(raven_model, kiva_model, tmp_path):
    board = build_leaderboard([raven_model, kiva_model], benchmarks=[RAVEN, KIVA, f"raven={tmp_path}"], out=tmp_path)
    assert statuses(board) == {
        "tiny-raven": ["scored", "n/a", "no data"],
        "tiny-kiva": ["n/a", "scored", "n/a"],
        "context-blind": ["scored", "scored", "no data"],
        "chance": ["scored", "scored", "no data"],
    }
    assert "no 'raven' puzzles" in board.failures()[0]


def test_two_rows_are_compared_where_both_answered(raven_model, kiva_model, tmp_path):
    board = build_leaderboard(["compact-raven", raven_model, kiva_model], benchmarks=[RAVEN, KIVA], out=tmp_path)
    (gap,) = board.compare("compact-raven", "tiny-raven").itertuples()
    lead = cells(board, "compact-raven")[0].accuracy - cells(board, "tiny-raven")[0].accuracy
    assert (gap.benchmark, gap.difference) == (board.columns[0].title, pytest.approx(lead))
    assert 0 < gap.low < lead < gap.high <= 1 and gap.p < 0.05
    with pytest.raises(ZooError, match="no column holds"):
        board.compare("tiny-raven", "tiny-kiva")
    with pytest.raises(ZooError, match="tiny-raven"):
        board.compare("tiny-ravn", "chance")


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
    assert build_leaderboard(**arguments).rows == board.rows


def test_names_stay_text(raven_model, tmp_path, cli):
    name = "=a|[red]<b>"
    board = build_leaderboard([shutil.copytree(raven_model, tmp_path / name)], benchmarks=[RAVEN], out=tmp_path)
    assert f"'{name}" in [row["model"] for row in csv.DictReader(io.StringIO(formats.to_csv(board)))]
    assert r"=a\|\[red\]\<b\>" in formats.to_markdown(board)
    assert r"=a\textbar{}{[}red{]}\textless{}b\textgreater{}" in formats.to_latex(board)
    assert "[red]&lt;b&gt;" in (page := board.to_html()) and name not in page and "http" not in page[:3000]
    status, table, _ = cli("leaderboard", tmp_path / name, "--benchmark", "raven-synth", "--limit", 7)
    assert status == 0 and name in table and "7/1,400" in table and "12.5" in table


def test_one_failure_loses_no_other_cell(raven_model, tmp_path):
    broken = shutil.copytree(raven_model, tmp_path / "broken")
    (broken / "model.safetensors").write_bytes(b"rubbish")
    board = build_leaderboard([broken, raven_model], benchmarks=[RAVEN], out=tmp_path)
    assert (statuses(board)["broken"], statuses(board)["tiny-raven"]) == (["failed"], ["scored"])


def test_a_cell_is_not_reused_once_a_components_code_changes(raven_model, tmp_path, monkeypatch):
    build_leaderboard([raven_model], benchmarks=[RAVEN], out=tmp_path)
    monkeypatch.setattr("analogyzoo.evaluation.saved.code_digest", lambda *modules: "edited")
    assert statuses(build_leaderboard([raven_model], benchmarks=[RAVEN], out=tmp_path, dry_run=True))["tiny-raven"] == [
        "to score"
    ]


def test_leaders_means_slices_and_published_figures(raven_model, tmp_path):
    write_raven(tmp_path / "data")
    board = build_leaderboard(
        ["compact-raven", "compact-kiva", raven_model], benchmarks=[RAVEN, f"raven={tmp_path / 'data'}"], published=True
    )
    assert board.rows[0].name == "compact-raven" and board.rows[0].mean == 1 and board.rows[-1].mean is None
    assert board.p_values(0)["chance"] < 0.05 < board.p_values(1)["chance"]  # two puzzles tell nothing apart
    assert [column.title for column in board.by_slice("layout").columns][-2:] == ["raven-synth U-D", "raven Center"]
    drnet = [record for record in formats.records(board) if record["model"] == "DRNet"]
    assert [(each["accuracy"], each["origin"]) for each in drnet] == [(pytest.approx(0.9689), "published")]
    console = Console(width=80, file=io.StringIO())
    console.print(formats.to_terminal(board.by_slice("layout")))
    assert "…" not in console.file.getvalue() and console.file.getvalue().count("compact-raven") > 1


def test_result_files_merge_in_by_their_puzzles(raven_model, tmp_path):
    other = train(tiny_recipe({"train.seed": 1}), tmp_path / "elsewhere")
    evaluate(other, RAVEN).write(tmp_path / "results/same.json")
    evaluate(other, RAVEN, limit=7).write(tmp_path / "results/fewer.json")
    board = build_leaderboard([raven_model], benchmarks=[RAVEN], results=[tmp_path / "results"] * 2)
    assert [column.title for column in board.columns] == ["raven-synth count=14", "raven-synth count=7"]
    assert [[result.model.seed for result in cell.results] for cell in cells(board, "tiny-raven")] == [[0, 1], [1]]


def test_a_sweep_is_ranked_by_validation_and_resumes(tmp_path, cli, monkeypatch):
    recipe = to_file(tiny_recipe({"train.steps": 2}), tmp_path / "mine.yaml")
    arguments = "sweep", recipe, "encoder.blocks=[[4,4]],[[2,2]]", "train.batch_size=2", "--seeds", 2, "--out", tmp_path
    _, out, err = cli(*arguments, "--dry-run")
    assert out.count("to train") == 2 and "Runs to train: 4. Estimated time" in err and not (tmp_path / "runs").exists()
    records = json.loads(cli(*arguments, "--json")[1])
    assert {record["model"]: record["seeds"] for record in records} == {
        f"encoder.blocks=[[{n},{n}]]": 2 for n in (2, 4)
    }
    assert all(record["accuracy"] == pytest.approx((record["min"] + record["max"]) / 2) for record in records)
    monkeypatch.setattr("analogyzoo.training.train", lambda *_, **__: pytest.fail("trained again"))
    board = sweep(
        recipe, {"encoder.blocks": [[[4, 4]], [[2, 2]]], "train.batch_size": [2], "train.seed": [0, 1]}, out=tmp_path
    )
    assert board.rows[0].validation >= board.rows[1].validation and "median and range" in formats.to_markdown(board)
    assert "± " in formats.to_markdown(board.centred_on("mean"))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_sorts_in_a_browser(raven_model, tmp_path):
    page = build_leaderboard(["compact-raven", raven_model], benchmarks=[RAVEN]).to_html()
    clicks = """<script>
        const names = () => [...document.querySelectorAll("#measured td:first-child span")].map(it => it.textContent);
        document.title = [0, 1, 1].map(column => (headings[column].click(), names().join())).join("|");
    </script>"""
    (tmp_path / "page.html").write_text(page + clicks, encoding="utf-8")
    quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = ["chromium", "--headless", *quiet.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}"]
    shown = subprocess.check_output([*command, "--dump-dom", (tmp_path / "page.html").as_uri()], text=True, timeout=120)
    by_name, falling, rising = (order.split(",") for order in re.search("<title>(.*?)<", shown)[1].split("|"))
    assert by_name == ["chance", "compact-raven", "context-blind", "tiny-raven"]
    assert falling[0] == rising[-1] == "compact-raven" and shown.count("<img") >= 2


def test_a_recipe_trains_on_a_benchmark_that_lacks_its_labels(tmp_path):
    quick = {"train.steps": 1, "train.batch_size": 2, "train.validation_limit": 2}
    board = build_leaderboard(recipes=["compact-raven"], benchmarks=[KIVA], overrides=quick, out=tmp_path)
    assert cells(board, "compact-raven")[0].result.model.supervision == "answers only"
