import json
import shutil

import numpy as np
import pytest
from PIL import Image

from analogyzoo import ZooError, evaluate
from analogyzoo.base.task import PanelFormat
from analogyzoo.datatools import audit, generate
from analogyzoo.recipe import load_benchmark
from support import generator, write_raven


@pytest.mark.parametrize(
    ("name", "format", "official"),
    [
        ("raven-synth", "npz", "i-raven"),
        ("raven-synth", "parquet", "raven"),
        ("kiva-synth", "challenge", "kiva-challenge"),
    ],
)
def test_generated_files_never_pass_for_official_ones(name, format, official, tmp_path):
    assert generate(name, tmp_path / "out", format, count=1) == {"train": 1, "validation": 1, "test": 1}
    with pytest.raises(ZooError, match="made by `analogyzoo data generate`"):
        evaluate("chance", f"{official}={tmp_path / 'out'}")
    with pytest.raises(ZooError, match="not empty"):
        generate(name, tmp_path / "out", format, count=1)


def test_generated_parquet_holds_the_generators_puzzles(tmp_path):
    generate("raven-synth", tmp_path / "out", "parquet", ["test"], count=7)
    ours, read = (
        source.split("test", PanelFormat(160, 1))
        for source in (generator("raven-synth"), generator("huggingface", path=str(tmp_path / "out")))
    )
    np.testing.assert_equal(tuple(read.batch(range(7))), tuple(ours.batch(range(7))))
    assert read.records()[2].slices["layout"] == "3x3Grid"


def test_generated_npz_has_the_keys_and_names_of_the_release(real_data, tmp_path):
    generate("raven-synth", tmp_path / "out", splits=["train", "val"], count=21)
    assert sorted(file.name for file in (tmp_path / "out/center_single").iterdir()) == [
        f"RAVEN_{id}.npz" for id in ("0_train", "16_val", "1_train", "2_train", "6_val", "7_val")
    ]
    for folder in (real_data / "matrices/released/I-RAVEN").iterdir():
        theirs, ours = (
            np.load(next(folder.glob("*.npz"))),
            np.load(tmp_path / "out" / folder.name / "RAVEN_0_train.npz"),
        )
        assert all((ours[key].shape, ours[key].dtype) == (theirs[key].shape, theirs[key].dtype) for key in theirs)
        assert all(np.array_equal(ours[key], theirs[key]) for key in ("structure", "meta_structure"))


@pytest.mark.parametrize(("scheme", "leaks"), [("raven", True), ("i-raven", False)])
def test_the_audit_finds_leaking_choices(scheme, leaks):
    sizes = {"train_size": 140, "validation_size": 7, "test_size": 140}
    report = audit(load_benchmark("raven-synth", {"wrong_choices": scheme, **sizes}))
    assert report.leaks == leaks and all(split.balanced for split in report.splits.values())
    assert [overlap.contexts for overlap in report.overlaps] == [0, 0, 0]


def test_the_audit_finds_twins_and_shared_puzzles(tmp_path, cli):
    panels, answer = write_raven(tmp_path / "a", ids=[0, 9])[0]
    panels[8 + (answer + 1) % 8] = panels[8 + answer]
    write_raven(tmp_path / "a", ids=[8], image=panels[:, 0], target=answer)
    write_raven(tmp_path / "b", ids=[9])
    arguments = "data", "audit", f"raven={tmp_path / 'a'}", "--against", f"i-raven={tmp_path / 'b'}"
    report = json.loads(cli(*arguments, "--json")[1])
    assert report["splits"]["test"]["duplicate_answers"] == ["Center/8"]
    assert [(each["contexts"], each["puzzles"]) for each in report["overlaps"]] == [(1, 0), (0, 0), (1, 1)]
    assert "2 of 14,000 puzzles (incomplete)" in cli(*arguments)[1]


@pytest.mark.parametrize("name", ["raven-synth", "kiva-synth"])
def test_show_draws_a_sheet_and_overwrites_nothing_unasked(name, tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paths = [cli("data", "show", name, "--count", count)[1].strip() for count in (1, 3)]
    assert paths == [f"{name}.png", f"{name}-2.png"]
    one, three = map(Image.open, paths)
    assert three.width == 2 * one.width and three.height >= 2 * one.height


def test_clearing_the_cache_keeps_runs_and_downloads(cache, tmp_path, cli):
    write_raven(tmp_path / "data")
    shutil.copytree(tmp_path / "data", cache / "downloads/raven")
    (cache / "leaderboard/runs").mkdir(parents=True)
    assert evaluate("chance", "raven").count == 2 and "tables" in cli("data", "cache")[1]
    cli("data", "cache", "--clear")
    assert sorted(part.name for part in cache.iterdir()) == ["downloads", "leaderboard"]
