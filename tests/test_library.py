"""The package as a researcher uses it from Python."""

import ast
import inspect
import json
import re
from itertools import islice

import datasets
import numpy as np
import pytest
import torch
from PIL import Image, ImageOps

import analogyzoo as zoo
from analogyzoo import ZooError
from analogyzoo.base.task import PanelFormat
from support import ROOT, TINY_VIT, generator, tiny_recipe, write_custom

RAVEN = zoo.load_benchmark("raven-synth", {"test_size": 14})
KIVA = zoo.load_benchmark("kiva-synth", {"test_size": 12})


def test_dir_shows_the_public_names_and_the_manual_has_each():
    imports = [node for node in ast.parse(inspect.getsource(zoo)).body if isinstance(node, ast.ImportFrom)]
    imported = {alias.name for node in imports for alias in node.names}
    assert set(dir(zoo)) == {*imported, "__version__"} and all(getattr(zoo, name) for name in zoo.__all__)
    page = (ROOT / "docs/api.md").read_text()
    assert [name for name in zoo.__all__ if not re.search(rf"`{name}\b", page)] == []


def test_a_split_is_a_dataset_of_pictures():
    dataset = zoo.load_dataset(RAVEN, split="test")
    assert isinstance(dataset, datasets.Dataset) and len(dataset) == 14
    assert dataset.column_names[:5] == ["id", "context", "choices", "answer", "layout"]
    batch = RAVEN.build().split("test", RAVEN.format).batch([5])
    row = dataset[5]
    assert np.array_equal([*row["context"], *row["choices"]], batch.panels[0, :, 0])
    assert (row["id"], row["answer"], len(row["context"])) == ("00000005", batch.answers[0], 8)
    assert dataset["choices"][5] == row["choices"] == dataset[4:6]["choices"][1]
    assert len(dataset.filter(lambda row: row["layout"] == "Center")) == 2
    assert zoo.load_dataset(RAVEN, "test", size=33)[0]["context"][0].size == (33, 33)


def test_an_endless_split_is_iterable_and_is_the_default():
    dataset = zoo.load_dataset("kiva-synth", size=32)
    rows = list(dataset.take(40))
    assert isinstance(dataset, datasets.IterableDataset) and len({row["id"] for row in rows}) == 40
    assert rows[0]["id"].startswith("train") and isinstance(rows[0]["choices"][0], Image.Image)


@pytest.mark.parametrize("size", [None, 32])
def test_a_loader_gives_the_pixels_that_evaluate_gives(size):
    dataset = zoo.load_dataset(RAVEN, "test", size=size).select([9, 2, 4])
    (batch,) = zoo.create_loader(dataset, zoo.create_model(tiny_recipe()))
    expected = RAVEN.build().split("test", PanelFormat(32, 1)).batch([9, 2, 4], ["type"])
    assert np.array_equal(batch.panels, expected.panels) and np.array_equal(batch.answers, expected.answers)
    (labelled,) = zoo.create_loader(dataset, (32, 1), labels=["type"])
    assert np.array_equal(labelled.labels["type"], expected.labels["type"], equal_nan=True)


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_loader_follows_what_map_did_to_the_pictures(split):
    def inverted(row):
        return {"choices": list(map(ImageOps.invert, row["choices"]))}

    def in_place(row):
        row["choices"][:] = inverted(row)["choices"]
        return row

    dataset = zoo.load_dataset(RAVEN, split).take(3)
    (plain,) = zoo.create_loader(dataset, RAVEN.format)
    for change in (inverted, in_place):
        (changed,) = zoo.create_loader(dataset.map(change), RAVEN.format)
        assert changed.panels[:, :8].equal(plain.panels[:, :8]) and changed.panels[:, 8:].equal(
            255 - plain.panels[:, 8:]
        )


def test_workers_share_an_endless_split_without_repeats():
    loader = zoo.create_loader(zoo.load_dataset("raven-synth", "train"), (32, 1), 4, num_workers=2, shuffle=True)
    assert len({puzzle.numpy().tobytes() for batch in islice(loader, 4) for puzzle in batch.panels}) == 16


def test_a_benchmark_from_files_with_uneven_choices(tmp_path):
    dataset = zoo.load_dataset(write_custom(tmp_path, choices=[3, 2, 3, 2]))
    assert [len(row["choices"]) for row in dataset] == [3, 2, 3, 2] and list(dataset["answer"]) == [2, 0, 1, 0]
    with pytest.raises(ZooError, match="differ in their number of panels"):
        next(iter(zoo.create_loader(dataset, (8, 1))))


def test_an_own_loop_learns_and_is_scored_afresh_each_time(tmp_path):
    torch.manual_seed(0)
    model = zoo.create_model(tiny_recipe())
    (batch,) = zoo.create_loader(zoo.load_dataset(RAVEN, "test"), model)

    def row():
        return zoo.build_leaderboard({"mine": model}, benchmarks=[RAVEN], out=tmp_path).to_pandas().set_index("model")

    before = row().accuracy["mine"]
    optimizer = torch.optim.Adam(model.parameters(), 1e-2)
    for _ in range(120):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(batch.panels), batch.answers).backward()
        optimizer.step()
    model.network.encoder.eval()
    after = row()
    assert before < 0.5 < after.accuracy["mine"] and after.training_data["mine"] == "unverified"
    assert model.training and not model.network.encoder.training


def test_a_loaded_model_exposes_a_module_that_scores_as_it_does():
    loaded = zoo.load_model("generalist")
    assert zoo.evaluate(loaded.module, KIVA).predictions == zoo.evaluate(loaded, KIVA).predictions
    with pytest.raises(ZooError, match=r"batch\.task\.grid"):
        loaded.module(torch.zeros(1, 6, 3, 128, 128, dtype=torch.uint8))


def test_any_module_is_scored_in_its_own_format():
    class Darkest(torch.nn.Module):
        format = (16, 1)

        def forward(self, panels):
            return -panels[:, 3:].float().mean(dim=(2, 3, 4))

    panels = KIVA.build().split("test", PanelFormat(16, 1)).batch(range(12)).panels
    taken = [taken for _, taken in zoo.evaluate(Darkest(), KIVA).predictions.values()]
    assert all(darkest in own for darkest, own in zip(panels[:, 3:].mean((2, 3, 4)).argmin(1), taken, strict=True))


def test_a_function_answers_by_a_choice_by_scores_or_not_at_all():
    answers = {row["id"]: row["answer"] for row in zoo.load_dataset(KIVA, "test")}
    assert zoo.evaluate(lambda puzzle: np.int64(answers[puzzle["id"]]), KIVA).accuracy == 1
    assert zoo.evaluate(lambda puzzle: torch.eye(3)[answers[puzzle["id"]]], KIVA).accuracy == 1
    assert zoo.evaluate(lambda puzzle: puzzle.get("answer"), KIVA).unanswered == 12
    for wrong in (3, -1, True, "B", [1, 2]):
        with pytest.raises(ZooError, match="should return a choice from 0 to 2"):
            zoo.evaluate(lambda puzzle, wrong=wrong: wrong, KIVA)


def test_solve_takes_pictures_in_any_form(tmp_path):
    model = zoo.load_model("compact-raven")
    row = zoo.load_dataset(RAVEN, "test", size=160)[1]
    context, choices = (np.array(row[key]) for key in ("context", "choices"))
    paths = [tmp_path / f"{15 - place}.png" for place in range(16)]
    for picture, path in zip(row["context"] + row["choices"], paths, strict=True):
        picture.save(path)
    forms = [
        (row["context"], row["choices"]),
        (context, choices),
        (context / 255, torch.from_numpy(choices)[:, None]),
        (list(context[..., None].repeat(3, axis=3)), choices.astype(float)),
        (paths[:8], map(str, paths[8:])),
    ]
    solutions = [model.solve(context=context, choices=choices) for context, choices in forms]
    assert all(each.answer == row["answer"] and each.scores == pytest.approx(solutions[0].scores) for each in solutions)
    assert (solutions[0].name, solutions[-1].name) == (None, paths[8 + row["answer"]].name)
    page = ROOT / "docs/images/puzzle.png"
    assert model.solve(Image.open(page)).scores == model.solve(page).scores
    for bad, message in [
        (context[:4], "has 4 context"),
        (context / 100 - 1, "whole numbers"),
        (["no.png"] * 8, "no file"),
    ]:
        with pytest.raises(ZooError, match=message):
            model.solve(context=bad, choices=choices)


def test_results_tables_and_solutions_show_themselves():
    result = zoo.evaluate(lambda puzzle: 0, KIVA, name="<mine>")
    board = zoo.build_leaderboard({"<mine>": lambda puzzle: 0}, benchmarks=[KIVA])
    solution = zoo.load_model().solve(ROOT / "docs/images/puzzle.png")
    table = result.to_pandas()
    assert table.credit.mean() == pytest.approx(result.accuracy) == (table.answer == table.prediction).mean()
    assert solution.to_pandas().probability.idxmax() == solution.answer and "<img" in solution._repr_html_()
    assert all(len(repr(each)) < 110 for each in (result, board, solution))
    assert all("&lt;mine&gt;" in each._repr_html_() and "<mine>" not in each._repr_html_() for each in (result, board))


def test_zero_shot_takes_the_choice_that_changes_as_the_example_does():
    from analogyzoo.data import Batch
    from analogyzoo.evaluation import Puzzles

    solver = zoo.create_solver("zero-shot", **TINY_VIT)
    a, b, *others = generator("kiva-synth").split("test", PanelFormat(32, 3)).batch(range(4)).panels[:, 0]
    batch = Batch(np.stack([a, b, a, others[0], b, a])[None], np.array([1]), {}, KIVA.task)
    scores = solver.answer(Puzzles(KIVA.task, [], batch))[0]
    assert scores[0] < 0.99 and scores[1:].tolist() == pytest.approx([1, 0], abs=1e-5)
    model = zoo.evaluate(solver, RAVEN).model
    assert (model.supervision, model.training_data) == ("none", "untrained") and model.gflops > 0


@pytest.mark.parametrize("panels", [[], ["--panels"]])
def test_an_export_goes_through_another_harness_and_back(panels, cli, tmp_path):
    assert cli("data", "export", "kiva-synth", "test_size=12", "--out", tmp_path / "out", *panels)[0] == 0
    rows = datasets.load_dataset("imagefolder", data_dir=tmp_path / "out", split="train", cache_dir=tmp_path / "hub")
    assert (
        len(rows) == 12
        and "A, B, C" in rows[0]["prompt"]
        and (len(rows[0]["images"]) == 6 if panels else rows[0]["image"])
    )
    lines = map(json.loads, (tmp_path / "out/metadata.jsonl").read_text().splitlines())
    replies = (json.dumps(line | {"reply": f"Answer: {line['truth']}"}) for line in lines)
    (tmp_path / "replies.jsonl").write_text("\n".join(replies))
    assert zoo.evaluate(tmp_path / "replies.jsonl", KIVA).accuracy == 1


def test_a_result_is_written_and_read_under_a_plain_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = zoo.evaluate("chance", "raven-synth", limit=7)
    result.write("result.json")
    assert zoo.Result.read("result.json") == result
