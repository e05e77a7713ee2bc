import json

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file

from analogyzoo import ZooError, evaluate, load_model, load_recipe
from analogyzoo.base.task import PanelFormat
from analogyzoo.data import to_images
from analogyzoo.recipe import load_benchmark
from analogyzoo_compact import SlotGrids
from analogyzoo_compact.slots import SlotReader
from support import generator, write_raven

FULL = PanelFormat(160, 1)


@pytest.mark.parametrize(("name", "most"), [("compact-raven", 1_000_000), ("compact-kiva", 500_000)])
def test_a_bundled_model_is_small_and_comes_from_its_shipped_recipe(name, most):
    model = load_model(name)
    weights = model.folder.path / "model.safetensors"
    assert model.network.count_parameters() <= most and weights.stat().st_size < 3e6
    assert {each.dtype for each in load_file(weights).values() if each.is_floating_point()} == {torch.float16}
    assert model.folder.recipe == load_recipe(name).settled() and not model.folder.card.provenance.official
    benchmark = load_benchmark(model.folder.recipe.benchmark.name, {"test_size": 140})
    assert evaluate(name, benchmark).accuracy > 0.98


def test_the_slots_that_are_seen_as_occupied_are():
    source = generator("raven-synth", layouts=["2x2Grid", "3x3Grid", "O-IG"])
    puzzles = [source.puzzle("test", index) for index in range(30)]
    held = SlotReader(SlotGrids())(torch.from_numpy(source.draw(puzzles, FULL))).held
    for puzzle, panels in zip(puzzles, held, strict=True):
        grid, slots = {"2x2Grid": (1, slice(1, 5)), "3x3Grid": (6, slice(9, 18)), "O-IG": (8, slice(18, 22))}[
            puzzle.layout
        ]
        seen = [(each[grid, slots] > 0.5).nonzero().flatten().tolist() for each in panels]
        assert seen == [sorted(panel[-1].slots) for panel in puzzle.panels]


def test_solve_reads_an_npz_and_folders_of_panels(tmp_path, cli):
    panels, answer = write_raven(tmp_path, [8])[8]
    names = {
        "numbered": range(1, 17),
        "named": [*(f"panel {n}" for n in range(8)), *(f"Choice_{c}" for c in "abcdefgh")],
    }
    for folder, stems in names.items():
        (tmp_path / folder).mkdir()
        for stem, image in zip(stems, to_images(panels), strict=True):
            image.resize((240, 240), Image.Resampling.BICUBIC).save(tmp_path / folder / f"{stem}.JPG", quality=90)
    files = [tmp_path / "center_single/RAVEN_8_test.npz", *(tmp_path / folder for folder in names)]
    status, out, _ = cli("solve", "compact-raven", *files, "--json", "--draw", tmp_path / "drawn")
    assert status == 0 and [each["answer"] for each in json.loads(out)] == [answer] * 3
    assert len(list((tmp_path / "drawn").glob("*.png"))) == 3


def test_solve_names_what_it_cannot_read(tmp_path):
    write_raven(tmp_path, [8])
    with pytest.raises(ZooError, match="a 3x3 puzzle, but 'compact-kiva' reads 2x2"):
        load_model("compact-kiva").solve(tmp_path / "center_single/RAVEN_8_test.npz")
    np.savez(tmp_path / "other.npz", pixels=[1])
    with pytest.raises(ZooError, match=r"other\.npz: has no array `image`"):
        load_model("compact-raven").solve(tmp_path / "other.npz")


def test_solve_reads_the_real_challenge_trials(real_data):
    files = sorted(real_data.glob("kiva/challenge/*/*.[jp][pn]g"), key=lambda file: file.stem)
    model = load_model("compact-kiva")
    assert [len(model.solve(file).question.panels) for file in files] == [6] * 5
