import json

import numpy as np
import pytest
import torch

from analogyzoo import ZooError, evaluate, load_model, load_recipe
from analogyzoo.base.task import Grid, PanelFormat
from analogyzoo.data import to_images
from analogyzoo.recipe import load_benchmark
from analogyzoo_generalist.glimpses import measure, symmetries
from analogyzoo_generalist.poses import pose_distances
from analogyzoo_generalist.sums import Lengths, signed_sums
from support import generator


@pytest.fixture(scope="module")
def generalist():
    return load_model()


@pytest.mark.parametrize("grid", [Grid(2, 2), Grid(3, 3)])
def test_lengths_are_those_of_the_signed_sums(grid):
    cells = torch.randn(2, 3, grid.context + 4, 5)
    lengths = Lengths(grid)
    context, choices = lengths(cells)
    sums = torch.from_numpy(signed_sums(grid)).float()
    for choice in range(4):
        filled = cells[:, :, [*range(grid.context), grid.context + choice]]
        closed, open = (sums @ filled).square().mean(dim=3).tensor_split([lengths.closed], dim=2)
        torch.testing.assert_close(context[:, :, 0, : closed.shape[2]], closed, atol=1e-4, rtol=1e-4)
        torch.testing.assert_close(choices[:, :, choice, : open.shape[2]], open, atol=1e-4, rtol=1e-4)


def test_logic_along_the_last_row_shows_as_a_length_of_zero():
    cells = torch.rand(1, 1, 10, 50, generator=torch.Generator().manual_seed(0)).round()
    cells[0, 0, 8] = (cells[0, 0, 6] != cells[0, 0, 7]).float()
    _, choices = Lengths(Grid(3, 3))(cells)
    assert (choices[0, 0] < 1e-6).sum(dim=1).tolist() == [1, 0]


def glimpses_of(ink):
    return measure(ink[None], torch.zeros(1, 2, 24, 24)).glimpses


def hook():
    ink = torch.zeros(48, 48)
    ink[8:34, 12:18] = ink[8:14, 12:30] = 1
    return ink


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_the_nearest_pose_is_the_true_one(quarters, flipped):
    posed = (hook().flip(1) if flipped else hook()).rot90(-quarters)
    before, after = glimpses_of(hook()), glimpses_of(posed.roll((3, -2), (0, 1)))
    distances = pose_distances(torch.fft.rfft(before), torch.fft.rfft(after))[0, :, 1]
    assert distances.argmin() == 16 * flipped + 4 * quarters and distances.min() < 1e-3
    torch.testing.assert_close(symmetries(before), symmetries(after), atol=0.02, rtol=0)


def test_the_bundled_model_is_small_and_comes_from_its_shipped_recipe(generalist):
    assert generalist.network.count_parameters() <= 2_000_000
    assert generalist.folder.recipe == load_recipe("generalist").settled()
    assert not generalist.folder.card.provenance.official


@pytest.mark.parametrize(
    ("name", "options", "least"),
    [
        ("raven-synth", {}, 0.93),
        ("raven-synth", {"disturb": ["margin", "jitter", "paper"]}, 0.9),
        ("kiva-synth", {"disturb": ["frame", "jpeg"]}, 0.9),
        ("figures-synth", {"grid": "2x3", "choices": [2, 5, 11]}, 0.9),
    ],
)
def test_one_set_of_weights_solves_every_grid(name, options, least):
    assert evaluate("generalist", load_benchmark(name, options | {"test_size": 56})).accuracy > least


def write_folder(folder, grid, count):
    """Letters for the grid and numbers for the choices. Returns the answer."""
    batch = generator("figures-synth", grid=grid, choices=[count]).split("test", PanelFormat(160, 3)).batch([0])
    panels = to_images(batch.panels[0])
    folder.mkdir()
    for name, panel in zip([*"ABCDEFGH"[: len(panels) - count], *range(1, count + 1)], panels, strict=True):
        panel.save(folder / f"{name}.png")
    return int(batch.answers[0])


def test_solve_needs_no_model_and_names_the_answer(tmp_path, cli):
    small, large = write_folder(tmp_path / "small", "2x2", 6), write_folder(tmp_path / "large", "3x3", 4)
    status, out, _ = cli("solve", tmp_path / "small", tmp_path / "large", "--json")
    found = [(each["answer"], each["name"], each["grid"]) for each in json.loads(out)]
    assert status == 0 and found == [(small, f"{small + 1}.png", "2x2"), (large, f"{large + 1}.png", "3x3")]
    assert f"{small + 1}.png, which is choice {small} counted from 0" in cli("solve", tmp_path / "small")[1]


def test_solve_says_what_is_missing(tmp_path, cli, generalist):
    assert "Give the puzzles to solve after it" in cli("solve", "generalist")[2]
    write_folder(tmp_path / "puzzle", "2x2", 6)
    with pytest.raises(ZooError, match="not 4x4"):
        generalist.solve(tmp_path / "puzzle", grid="4x4")


def test_real_puzzles_nearly_all_get_one_choice_from_their_picture_and_their_folder(real_data, generalist):
    """A shift by part of a pixel can tip a puzzle whose two best choices are close."""
    pictures = sorted(real_data.glob("people/kbai-basic/*/Basic*"))
    from_pictures, from_folders = (
        np.array([generalist.solve(path).answer for path in paths])
        for paths in (pictures, [picture.parent for picture in pictures])
    )
    assert len(pictures) == 48 and (from_pictures == from_folders).sum() >= 47
