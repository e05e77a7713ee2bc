import json
import shutil

import numpy as np
import pytest
from PIL import Image

from analogyzoo import ZooError, evaluate, predict, train
from analogyzoo.base.task import PanelFormat
from analogyzoo.data import open_image, to_images
from analogyzoo.data.images import to_panel
from analogyzoo_kiva.stitched import stitch, unstitch
from analogyzoo_kiva.trial_names import ROLES
from support import generator, tiny_recipe

SMALL = PanelFormat(64, 3)


def small(panels):
    return np.stack([to_panel(panel, SMALL) for panel in panels]).astype(int)


@pytest.fixture(scope="module")
def trial():
    return to_images(generator("kiva-synth").split("test", PanelFormat(600, 3)).batch([0]).panels[0])


@pytest.fixture
def challenge(tmp_path, trial):
    picture = stitch(trial).reduce(3)
    for split, ids in {"train": range(2), "validation": range(2, 5), "test": range(5, 6)}.items():
        (tmp_path / split).mkdir()
        for id in ids:
            picture.save(tmp_path / split / f"{id:04}.jpg", quality=90 + id)
        if split != "test":
            records = {f"{id:04}": {"level": "kiva", "correct": f"({'ABC'[id % 3]})"} for id in ids}
            (tmp_path / f"{split}.json").write_text(json.dumps(records), encoding="utf-8-sig")
    return tmp_path


@pytest.mark.parametrize("scale", [1, 0.37])
def test_unstitching_gives_back_the_panels(trial, scale):
    picture = stitch(trial).resize((round(3795 * scale), round(1600 * scale)))
    assert np.abs(small(unstitch(picture)) - small(trial)).mean() < 0.3


@pytest.mark.parametrize("colour", ["white", "black"])
def test_other_pictures_are_not_taken_for_trials(colour):
    with pytest.raises(ZooError, match="not a stitched KiVA trial"):
        unstitch(Image.new("RGB", (3795, 1600), colour))


@pytest.mark.parametrize("form", ["root", "split", "zip"])
def test_the_challenge_as_it_is_downloaded(challenge, form):
    path = {"root": challenge, "split": challenge / "validation"}.get(form)
    path = path or shutil.make_archive(challenge / "validation", "zip", challenge, "validation")
    result = evaluate("chance", f"kiva-challenge={path}")
    assert {id: answer for id, (answer, _) in result.predictions.items()} == {"0002": 2, "0003": 0, "0004": 1}
    assert (result.split, result.coverage) == ("validation", "3 of 5,332")


def test_challenge_pictures_and_records_must_match(challenge):
    (challenge / "validation/0002.jpg").rename(challenge / "validation/0009.jpg")
    with pytest.raises(ZooError, match=r"(?s)0002\.jpg: missing.*0009\.jpg: validation\.json should give"):
        evaluate("chance", f"kiva-challenge={challenge}")
    with pytest.raises(ZooError, match="no puzzle with an answer"):
        evaluate("chance", f"kiva-challenge={challenge}", "test")


def test_trials_that_chose_the_weights_are_not_scored(challenge):
    model = train(tiny_recipe({"benchmark.path": str(challenge)}, "kiva-challenge"), challenge / "run")
    assert evaluate(model, f"kiva-challenge={challenge}").count == 2


def test_a_missing_panel_is_named(tmp_path, trial):
    for role, panel in zip(ROLES["kiva"][1:], trial, strict=False):
        panel.save(tmp_path / f"ReflectX_0_{role}.png")
    with pytest.raises(ZooError, match=r"ReflectX_0_train_0_input\.png: missing"):
        evaluate("chance", f"kiva={tmp_path}")


@pytest.mark.parametrize(("name", "folder", "count"), [("kiva", "KiVA", 42), ("kiva-adults", "KiVA-adults", 58)])
def test_real_separate_panels(real_data, name, folder, count):
    root = real_data / "kiva/repository"
    split = generator(name, path=str(root)).split("test", SMALL)
    records = split.records()
    assert len(records) == count and {record.answer for record in records} == {0, 1, 2}
    for record, panels in zip(records, split.batch(range(count)).panels, strict=True):
        files = [
            root / "transformed objects" / folder / record.slices["domain"] / f"{record.id}_{role}.png"
            for role in ROLES[name][:4]
        ]
        assert np.array_equal(
            panels[[0, 1, 2, 3 + record.answer]], small(open_image(file.read_bytes()) for file in files)
        )


def test_real_stitched_trials_show_their_separate_panels(real_data):
    root = real_data / "kiva/repository/transformed objects"
    files = sorted(root.glob("stitched_KiVA/single_image/gpt4_extrapolation/*/*.jpg"))
    assert len(files) == 42
    for file in files:
        concept, index, _, letter = file.stem.split("_")
        folder = root / "KiVA" / file.parent.name.removesuffix("_stitch")
        separate = small(
            open_image((folder / f"{concept}_{index}_{role}.png").read_bytes()) for role in ROLES["kiva"][:4]
        )
        cut = small(unstitch(open_image(file.read_bytes())))
        assert np.abs(cut[[0, 1, 2, 3 + "ABC".index(letter[1])]] - separate).mean() < 1.5


@pytest.mark.parametrize(
    ("name", "folder", "form", "answers", "count"),
    [
        ("kiva", "repository", "multi-image", "answers-multi-image.json", 28),
        ("kiva-adults", "repository", "single-image", "answers-adults-single-image.json", 29),
    ],
)
def test_stitched_answers_are_recovered_from_the_separate_panels(real_data, name, folder, form, answers, count):
    records = generator(name, path=str(real_data / "kiva" / folder), form=form).split("test", SMALL).records()
    known = json.loads((real_data / "kiva" / answers).read_bytes())
    assert len(records) == count
    assert {record.id.rpartition("/")[2]: f"({'ABC'[record.answer]})" for record in records} == {
        id.removesuffix(".jpg"): letter for id, letter in known.items()
    }


def test_the_release_with_its_answers_beside_it(real_data, tmp_path):
    release = shutil.copytree(real_data / "kiva/release", tmp_path / "single_image")
    with pytest.raises(ZooError, match="no puzzle with an answer"):
        evaluate("compact-kiva", f"kiva={release}")
    (release / "test").mkdir()
    shutil.copy(real_data / "kiva/answers-release.json", release / "test/Colour.json")
    result = evaluate("chance", f"kiva={release}")
    known = json.loads((real_data / "kiva/answers-release.json").read_bytes())
    assert result.coverage == "14 of 2,100"
    assert sorted(f"({'ABC'[answer]})" for answer, _ in result.predictions.values()) == sorted(
        each["correct"] for each in known.values()
    )


def test_a_submission_scores_as_its_model_does(real_data, tmp_path, cli):
    challenge = f"kiva-challenge={real_data / 'kiva/challenge'}"
    cli("predict", "compact-kiva", challenge, "--split", "val", "--out", tmp_path / "submission.json")
    submission = json.loads((tmp_path / "submission.json").read_text())
    assert [list(record) for record in submission] == [["id", "answer"]] * 3
    assert evaluate(tmp_path / "submission.json", challenge).accuracy == evaluate("compact-kiva", challenge).accuracy
    (tmp_path / "submission.json").write_text(json.dumps({"0002": "(C)", "0003": "(A)"}))
    official = evaluate(tmp_path / "submission.json", challenge).official
    assert official["kiva-overall"] == pytest.approx(2 / 3) and official["kiva_overall"] == 0
    assert len(official) == 1 + 3 + 3 and official["kiva-functions_overall"] == 1


def test_the_unlabelled_test_split_is_answered(challenge, kiva_model):
    (record,) = predict(kiva_model, f"kiva-challenge={challenge}")
    assert record["id"] == "0005" and record["answer"] in ("(A)", "(B)", "(C)")


def test_a_folder_of_the_challenges_downloads(challenge):
    for split in ("train", "validation", "test"):
        shutil.make_archive(challenge / split, "zip", challenge, split)
        shutil.rmtree(challenge / split)
    assert [evaluate("chance", f"kiva-challenge={challenge}", split).count for split in ("train", "val")] == [2, 3]


def test_shrunken_real_trials_in_a_folder_with_their_annotations(real_data):
    result = evaluate("chance", f"kiva-challenge={real_data / 'kiva/challenge/thumbnails'}")
    assert {id: answer for id, (answer, _) in result.predictions.items()} == {"4933": 0, "7194": 1}


def test_an_id_names_the_stitching_that_was_shown(tmp_path, trial):
    for run, letter, order in (("gpt4", "A", [3, 4, 5]), ("llava", "B", [4, 3, 5])):
        folder = tmp_path / "single_image" / run / "Reflect_stitch"
        folder.mkdir(parents=True)
        stitch([*trial[:3], *(trial[place] for place in order)]).reduce(4).save(folder / f"ReflectX_0_0_({letter}).jpg")
    (tmp_path / "given.csv").write_text("id,answer\nReflectX_0_0,B")
    with pytest.raises(ZooError, match="any of the stitchings"):
        evaluate(tmp_path / "given.csv", f"kiva={tmp_path}")
    gpt4, llava = (generator("kiva", path=str(tmp_path), run=run).options for run in ("gpt4", "llava"))
    assert [evaluate(tmp_path / "given.csv", each).accuracy for each in (gpt4, llava)] == [0, 1]
    (tmp_path / "given.json").write_text(json.dumps(predict(tmp_path / "given.csv", llava)))
    with pytest.raises(ZooError, match="answers to other puzzles"):
        evaluate(tmp_path / "given.json", gpt4)
