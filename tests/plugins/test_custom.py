import json
import shutil
import unicodedata
from pathlib import Path

import datasets
import numpy as np
import pytest
from PIL import Image

from analogyzoo import ZooError, evaluate, load_model, train
from analogyzoo.base.task import PanelFormat
from analogyzoo.datatools import audit, contact_sheet
from support import generator, tiny_recipe, write_custom

HEADING = "id,context_1,context_2,context_3,choice_1,choice_2,answer,kind\n"
ROWS = "p,0.png,1.png,2.png,3.png,4.png,{},easy\nq,4.png,3.png,2.png,1.png,0.png,{},hard\n"
GREYS = [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0]]


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "train" / "mes données"
    (root / "puzzles").mkdir(parents=True)
    for grey in range(10):
        Image.new("L", (8, 8), grey).save(root / "puzzles" / f"{grey}.png")
    (root / "puzzles/index.csv").write_text(HEADING + ROWS.format(2, 1))
    return root / "puzzles"


def read(path, name="custom", **options):
    split = generator(name, path=str(path), **options).split("test", PanelFormat(8, 1))
    panels, answers, _, _ = split.batch(range(split.length))
    return panels[..., 0, 0, 0].tolist(), answers.tolist(), [record.slices for record in split.records()]


EXPECTED = GREYS, [1, 0], [{"kind": "easy"}, {"kind": "hard"}]


@pytest.mark.parametrize(
    "answers", [(2, 1), ("2.0", "1.0"), ("B", "(a)"), ("4.png", "1.png"), ("Choice 2", "choice_1")]
)
def test_every_way_to_name_the_answer(folder, answers):
    (folder / "index.csv").write_text(HEADING + ROWS.format(*answers))
    assert read(folder) == EXPECTED


def test_the_folder_its_parent_its_index_or_its_archive(folder, tmp_path):
    archive = shutil.make_archive(tmp_path / "puzzles", "gztar", folder.parent)
    assert [read(path) for path in (folder, folder.parent, folder / "index.csv", archive)] == [EXPECTED] * 4


def test_paths_as_other_systems_type_them(folder):
    (folder / "0.png").rename(folder / unicodedata.normalize("NFD", "été.PNG"))
    index = HEADING + ROWS.format(2, 1).replace("0.png", ".\\été.png").replace("1.png", str(folder / "1.png"))
    (folder / "index.csv").write_text(index, encoding="utf-8-sig")
    assert read(folder) == EXPECTED


def test_every_fault_is_named(folder):
    (folder / "index.csv").write_text(HEADING + ROWS.format(0, 3))
    with pytest.raises(ZooError, match=r"(?s)line 2: the answer '0'.*line 3: the answer '3'"):
        read(folder)
    (folder / "index.csv").write_text(HEADING + ROWS.format(1, 1).replace("0.png", "../0.png"))
    with pytest.raises(ZooError, match="lies outside"):
        read(folder)
    (folder / "index.csv").write_text(HEADING + ROWS.format(1, 1).replace("p,0.png", "p,lost.png"))
    (folder / "3.png").write_text("text")
    with pytest.raises(ZooError, match=r"(?s)lost\.png: missing.*3\.png: not a picture"):
        read(folder)


def test_an_unusual_grid_trains_and_its_model_outlives_the_data(folder, tmp_path):
    names = [f"{grey}.png" for grey in range(10)]
    splits = ["train", "train", "val", "test"]
    records = [{"context": names[:7], "choices": names[7:], "answer": 2, "split": split} for split in splits]
    (folder / "index.csv").unlink()
    (folder / "mine.jsonl").write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(ZooError, match=r"grid=\[ROWS,COLUMNS\]"):
        read(folder)
    model = train(tiny_recipe({"benchmark": {"name": "custom", "path": str(folder), "grid": [2, 4]}}), tmp_path / "run")
    result = evaluate(model, load_model(model).folder.recipe.benchmark)
    assert (result.count, result.chance, result.model.training_data) == (1, 1 / 3, "own split")
    assert str(tmp_path) not in result.model_dump_json()
    shutil.rmtree(folder)
    assert load_model(model).scores(np.zeros((1, 10, 3, 32, 32), np.uint8)).shape == (1, 3)


def test_a_hugging_face_data_set_with_its_columns_mapped(tmp_path):
    images = [[Image.new("L", (8, 8), grey) for grey in row] for row in GREYS]
    columns = {name: [row[place] for row in images] for place, name in enumerate("ABC")}
    columns |= {"candidates": [row[3:] for row in images], "gold": [2, 1], "kind": ["easy", "hard"]}
    datasets.DatasetDict(test=datasets.Dataset.from_dict(columns)).save_to_disk(tmp_path / "set")
    mapping = {"context": list("ABC"), "choices": "candidates", "answer": "gold"}
    assert read(tmp_path / "set", "huggingface", **mapping, first_choice=1) == EXPECTED
    with pytest.raises(ZooError, match="row 0: the answer 2"):
        read(tmp_path / "set", "huggingface", **mapping)
    with pytest.raises(ZooError, match="no column 'context', only: A, B, C"):
        read(tmp_path / "set", "huggingface")


def test_lettered_columns_do_not_say_where_numbers_start(folder):
    heading = HEADING.replace("choice_1,choice_2", "option_a,option_b")
    (folder / "index.csv").write_text(heading + ROWS.format(1, 1))
    with pytest.raises(ZooError, match="from 0 or from 1"):
        read(folder)
    for answers in ((2, 1), (1, 0)):
        (folder / "index.csv").write_text("Puzzles of March,,\n\n" + heading + ROWS.format(*answers))
        assert read(folder) == EXPECTED


@pytest.mark.parametrize(("names", "codes"), [(["B", "A"], [0, 1]), (["1", "2"], [1, 0]), (["0", "1"], [1, 0])])
def test_classes_are_read_by_name(names, codes, tmp_path):
    images = [[Image.new("L", (8, 8), grey) for grey in row] for row in [*GREYS, GREYS[0]]]
    columns = {"context": [row[:3] for row in images], "choices": [row[3:] for row in images]}
    table = datasets.Dataset.from_dict(columns | {"answer": [*codes, -1], "kind": [1, 0, -1]})
    table = table.cast_column("answer", datasets.ClassLabel(names=names))
    table.cast_column("kind", datasets.ClassLabel(names=["hard", "easy"])).save_to_disk(tmp_path / "set")
    assert read(tmp_path / "set", "huggingface")[1:] == ([1, 0, -1], [*EXPECTED[2], {"kind": ""}])


@pytest.mark.parametrize("form", ["zip", "zip of splits", "folder with a zip"])
def test_a_zipped_image_folder(form, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "datasets")
    (folder / "index.csv").unlink()
    names = [f"{name}_file_name" for name in HEADING.split(",")[1:6]]
    (folder / "metadata.csv").write_text(f"id,{','.join(names)},answer,kind\n" + ROWS.format(2, 1))
    folder = folder.rename(folder.with_name("test"))
    root = folder.parent if form == "zip of splits" else folder
    archive = Path(shutil.make_archive(tmp_path / "set/test", "zip", root))
    assert read(archive.parent if form == "folder with a zip" else archive, "huggingface") == EXPECTED


def test_validating_a_recipe_opens_no_data(tmp_path):
    recipe = tiny_recipe({"benchmark": {"name": "custom", "path": str(tmp_path / "nowhere")}})
    assert recipe.benchmark.grid is None
    with pytest.raises(ZooError, match="does not exist"):
        train(recipe, tmp_path / "run")


def test_puzzles_may_differ_in_their_number_of_choices(tmp_path):
    for seed, split in enumerate(["train", "validation", "test"]):
        benchmark = write_custom(tmp_path / "data", split, answers=(3, 1, 2, 1), seed=seed, choices=(3, 2, 2, 3))
    model = train(tiny_recipe({"benchmark": {"name": "custom", "path": str(tmp_path / "data")}}), tmp_path / "run")
    assert evaluate("chance", benchmark).accuracy == pytest.approx(5 / 12) == evaluate(model, benchmark).chance
    assert audit(benchmark).splits["test"].answers == [2, 1, 1] and contact_sheet(benchmark).width > 0
    index = tmp_path / "data/test.csv"
    index.write_text(index.read_text().replace("test-0-4.png", ""))
    with pytest.raises(ZooError, match="line 2: has an empty cell"):
        evaluate("chance", benchmark)
