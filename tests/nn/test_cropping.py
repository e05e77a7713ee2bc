import numpy as np
import pytest
import torch

from analogyzoo.base.task import PanelFormat
from analogyzoo.data.disturbances import disturb
from analogyzoo.nn import cropped_ink, ink_bounds, lightness
from analogyzoo_compact.corner import ink_in_corner
from support import generator


def puzzles(disturbance=None):
    """With room at the edge, so that a shift or a frame hides nothing."""
    panels = generator("figures-synth").split("test", PanelFormat(128, 3)).batch(range(12)).panels
    panels = np.pad(panels, [(0, 0)] * 3 + [(16, 16)] * 2, constant_values=255)
    for own in panels if disturbance else ():
        disturb(own, {disturbance: 1}, np.random.default_rng(0))
    return torch.from_numpy(panels)


def cropped(panels):
    return cropped_ink(panels, ink_bounds(lightness(panels)), 24)


@pytest.mark.parametrize("disturbance", ["shift", "margin", "frame", "paper"])
def test_the_crop_is_the_same_under_a_disturbance(disturbance):
    clean = cropped(puzzles())
    assert (cropped(puzzles(disturbance)) - clean).abs().sum() < 0.15 * clean.sum()


def test_all_the_panels_are_cropped_alike():
    panels = torch.full((1, 2, 1, 100, 100), 255, dtype=torch.uint8)
    panels[0, 0, 0, 20:40, 20:40] = 0
    panels[0, 1, 0, 40:80, 40:80] = 0
    small, large = cropped(panels)[0, :, 0].numpy()
    assert small[:9, :9].sum() == pytest.approx(small.sum(), rel=0.02)
    assert large.sum() == pytest.approx(4 * small.sum(), rel=0.02)


def test_a_blank_puzzle_has_no_ink():
    assert not cropped(torch.full((1, 4, 3, 32, 32), 240, dtype=torch.uint8)).any()


@pytest.mark.parametrize("disturbance", ["shift", "jitter", "frame"])
def test_ink_in_the_corner_is_the_same_wherever_it_was(disturbance):
    clean, disturbed = (255 - ink_in_corner(panels).float() for panels in (puzzles(), puzzles(disturbance)))
    assert disturbed.sum() == pytest.approx(clean.sum().item(), rel=1e-3)
    assert torch.equal(disturbed.amax(dim=(2, 3, 4)) > 0, clean.amax(dim=(2, 3, 4)) > 0)
    assert (disturbed - clean).abs().sum() < 0.1 * clean.sum()
