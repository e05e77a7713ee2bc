import numpy as np
import pytest

from analogyzoo import ZooError, evaluate
from analogyzoo.base.task import PanelFormat
from analogyzoo.datatools import generate
from analogyzoo.recipe import load_benchmark
from analogyzoo_raven.rules import RULE_NAMES
from support import generator, write_mirror, write_raven

FULL = PanelFormat(160, 1)


def unstamped(folder, count, split="test", rows=8, **options):
    """Generated files that pass for those of an official generator."""
    generate(load_benchmark("raven-synth", options), folder, splits=[split], count=count)
    for file in folder.glob("*/*.npz"):
        arrays = {key: value for key, value in np.load(file).items() if key != "generated_by"}
        arrays["meta_matrix"] = np.pad(arrays["meta_matrix"], [(0, rows - 8), (0, 0)])
        np.savez(file, **arrays | {"image": arrays["image"][:, ::4, ::4]})
    return folder


def test_parquet_and_npz_give_the_same_puzzles(tmp_path):
    path = write_mirror(
        tmp_path / "hub/center_single/test-00000-of-00001.parquet", write_raven(tmp_path / "raw", [8, 9])
    )
    files, *mirrors = (
        generator("raven", path=str(each)).split("test", FULL) for each in (tmp_path / "raw", tmp_path / "hub", path)
    )
    for mirror in mirrors:
        assert [record[:3] for record in mirror.records()] == [record[:3] for record in files.records()]
        np.testing.assert_equal(tuple(mirror.batch([0, 1], ["rule"])), tuple(files.batch([0, 1], ["rule"])))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ZooError, match=r"00001\.parquet: not an intact"):
        evaluate("chance", f"raven={tmp_path / 'hub'}")


@pytest.mark.parametrize(
    ("arrays", "right", "wrong"),
    [
        ({"predict": [1]}, "raven-fair", "raven"),
        ({"predict": 1}, "i-raven", "raven-fair"),
        ({"meta_matrix": np.eye(12, 9)}, "i-raven-mesh", "i-raven"),
        ({"meta_matrix": np.eye(12, 9) * (np.arange(12) < 8)[:, None]}, "a-i-raven/size", "raven"),
        ({}, "i-raven", "a-i-raven/size"),
    ],
)
def test_variants_are_told_apart_by_their_arrays(arrays, right, wrong, tmp_path):
    write_raven(tmp_path, [8], **arrays)
    assert evaluate("chance", f"{right}={tmp_path}").count == 1
    with pytest.raises(ZooError, match=f"not '{wrong}'"):
        evaluate("chance", f"{wrong}={tmp_path}")


@pytest.mark.parametrize(("right", "wrong"), [("raven", "i-raven"), ("i-raven", "raven")])
def test_variants_are_told_apart_by_their_choices(right, wrong, tmp_path):
    unstamped(tmp_path / "data", 100, wrong_choices=right, layouts=["L-R"])
    assert evaluate("chance", f"{right}={tmp_path}").count == 100
    with pytest.raises(ZooError, match="choices alone"):
        evaluate("chance", f"{wrong}={tmp_path}")


def test_regimes_are_told_apart_by_their_rules(tmp_path):
    unstamped(tmp_path / "data", 60, rows=12, held_out=["colour"], layouts=["Center"])
    assert evaluate("chance", f"a-i-raven/color={tmp_path}").count == 60
    for wrong in ("a-i-raven/size", "a-i-raven/color-progression", "i-raven"):
        with pytest.raises(ZooError, match="follows"):
            evaluate("chance", f"{wrong}={tmp_path}")


@pytest.mark.parametrize(("folder", "wrong"), [("I-RAVEN", "raven"), ("RAVEN-10000", "i-raven")])
def test_released_variants_are_told_apart(real_data, folder, wrong):
    with pytest.raises(ZooError, match=f"not '{wrong}'"):
        evaluate("chance", f"{wrong}={real_data}/matrices/released/{folder}", "train")


def test_a_held_out_attribute_has_one_rule_in_training_and_the_others_in_testing():
    source = generator("raven-synth", held_out=["position", "size"], seen_rule="progression", layouts=["3x3Grid"])
    for split, expected in {"train": {"progression"}, "test": set(RULE_NAMES) - {"progression"}}.items():
        rules = [source.puzzle(split, index).rules[0] for index in range(80)]
        assert {each.layout.name for each in rules} == {each.looks[1].name for each in rules} == expected
        assert {each.looks[2].name for each in rules} == set(RULE_NAMES)


def test_the_real_pgm_puzzle(real_data):
    source = generator("pgm/neutral", path=str(real_data / "matrices/released"))
    split = source.split("train", FULL)
    panels, answers, _, _ = split.batch([0])
    assert answers.tolist() == [6] and split.records()[0].id == "train-50679"
    assert np.abs(np.diff(panels.astype(int))).mean() < 5  # read along the wrong axis, it is noise
    stored = np.load(next(real_data.glob("matrices/released/pgm/*.npz")))["relation_structure"].astype(str)
    named = {
        f"{kind} {attribute}".replace("color", "colour"): rule.replace("_", " ") for kind, attribute, rule in stored
    }
    assert split.records()[0].rules == named
    with pytest.raises(ZooError, match=r"PGM_attr\.rels_test_1\.npz"):
        evaluate("chance", f"pgm/held-out-triples={real_data}/matrices/released")


def test_vap_keeps_its_two_kinds_of_choices_apart(tmp_path):
    panels = np.random.default_rng(0).integers(256, size=(9, 160, 160))
    for kind, target in {"lbc": 3, "normal": 1}.items():
        triple = np.isin(range(12), [1, 2, 8])[None]
        name = f"analogy_novel.domain.transfer_test_{kind}_7.npz"
        np.savez(tmp_path / name, image=panels.reshape(160, 160, 9), target=target, relation_structure_encoded=triple)
    for kind, target in {"lbc": 3, "normal": 1}.items():
        split = generator("vap/novel-domain-transfer", path=str(tmp_path), wrong_choices=kind).split("test", FULL)
        assert np.array_equal(split.batch([0]).panels[0, :, 0], panels)
        slices = {"wrong choices": kind, "rules": "1", "object": "line", "attribute": "colour", "relation": "XOR"}
        assert [record[:3] for record in split.records()] == [("7" if kind == "lbc" else "normal-7", target, slices)]


def test_pgms_mirror_holds_the_neutral_regime_only(tmp_path):
    triples = np.isin(range(48), [0, 5, 7]).reshape(4, 12).astype(np.uint8)
    written = write_raven(tmp_path / "raw", [8])
    write_mirror(tmp_path / "hub/data/test-00000-of-00009.parquet", written, relation_structure_encoded=triples)
    (record,) = generator("pgm/neutral", path=str(tmp_path / "hub")).split("test", FULL).records()
    assert (record.id, record.answer, record.slices["relation"]) == ("8", written[8][1], "progression")
    with pytest.raises(ZooError, match="no 'pgm/extrapolation' puzzles"):
        evaluate("chance", f"pgm/extrapolation={tmp_path / 'hub'}")
