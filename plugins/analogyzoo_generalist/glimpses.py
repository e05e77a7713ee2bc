"""Fixed measurements of a panel's ink. A turn or a flip of the ink only reorders a glimpse, whatever it shows."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from analogyzoo.nn import pixel_centres

ANGLES = 32
RADII = 8
REACH = 2.5
"""How far a glimpse sees, in standard deviations."""
BLOBS = (0.1, 0.18)
"""The standard deviations at which the densest blob is sought, where a panel reaches from -1 to 1."""
VIEWS = 3 + len(BLOBS)
MEASURES = 7
WHOLE_INK = slice(1, 3)
"""The views that are centred on all of the ink."""
WAVES = 13
SYMMETRIES = 2 * RADII * WAVES


class Measured(NamedTuple):
    measures: Tensor
    """`[n, MEASURES, 2]`: the amount, spread, place and colour of the ink."""
    glimpses: Tensor
    """`[n, VIEWS, 3 * RADII, ANGLES]`, each of length 1."""


@torch.no_grad()
def measure(grey: Tensor, colour: Tensor) -> Measured:
    """From ink `[n, h, h]`, and its colour `[n, 2, c, c]`."""
    axis = pixel_centres(grey.shape[2], grey.device)
    profiles = torch.stack([grey.mean(dim=1), grey.mean(dim=2)], dim=1)  # [n, 2 (x, y), h]
    mass = profiles.mean(dim=2) + 1e-4
    shares = profiles / (len(axis) * mass[..., None])
    centre = shares @ axis
    spread = ((shares * (axis - centre[..., None]).square()).sum(dim=2) + 1e-4).sqrt()
    radius = spread.square().mean(dim=1, keepdim=True).sqrt().expand_as(spread)

    # Each view is a centre and a scale: the whole panel, all the ink, the ink with any stretch undone, and one blob.
    views = [(torch.zeros_like(centre), torch.full_like(centre, 1.1 / REACH)), (centre, radius), (centre, spread)]
    views += [(_densest(grey, axis, blob), torch.full_like(centre, blob)) for blob in BLOBS]
    points = _polar_points(*(torch.stack(each, dim=1) for each in zip(*views, strict=True)))
    seen = [F.grid_sample(each, points, align_corners=False) for each in (grey.unsqueeze(1), colour / 2)]
    glimpses = F.normalize(torch.cat(seen, dim=1).transpose(1, 2).flatten(2), dim=2).unflatten(2, (-1, ANGLES))

    hue = colour.mean(dim=(2, 3)) / mass
    density = mass / spread.prod(dim=1, keepdim=True)
    measures = [3 * mass, mass.log() / 3, spread, spread.log() / 2, density.log() / 3, centre, hue]
    return Measured(torch.stack(measures, dim=1), glimpses)


def symmetries(glimpses: Tensor) -> Tensor:
    """`[n, SYMMETRIES]`: how strongly the grey ink repeats 0, 1, 2... times around each ring, whatever its pose."""
    waves = torch.view_as_real(torch.fft.rfft(glimpses[:, WHOLE_INK, :RADII])[..., :WAVES])
    return (waves[..., 0].square() + waves[..., 1].square()).sqrt().sqrt().flatten(1)


def _densest(weight: Tensor, axis: Tensor, deviation: float) -> Tensor:
    """`[n, 2]`: the peak of the blurred ink `[n, h, h]`. Among copies of an object, it is the same spot of one."""
    blur = _gaussian(axis[:, None] - axis, deviation)
    blurred = blur @ weight @ blur
    peak = blurred.flatten(1).argmax(dim=1)
    place = torch.stack([axis[peak % len(axis)], axis[peak // len(axis)]], dim=1)
    for _ in range(2):  # mean shift finds it to within a part of a pixel
        across, down = _gaussian(place[..., None] - axis, deviation).unbind(dim=1)
        profiles = [across * (down[:, None] @ weight)[:, 0], down * (weight @ across[..., None])[..., 0]]
        place = F.normalize(torch.stack(profiles, dim=1), p=1, dim=2) @ axis
    return place


def _gaussian(distances: Tensor, deviation: float) -> Tensor:
    """It never reaches the subnormal numbers, which are slow."""
    return (-0.5 * (distances / deviation).square().clamp(max=40)).exp()


def _polar_points(middles: Tensor, scales: Tensor) -> Tensor:
    """`[n, VIEWS, RADII * ANGLES, 2]` around `middles` `[n, VIEWS, 2]`, with angles running clockwise from the top."""
    angles = torch.arange(ANGLES, device=middles.device) * 2 * torch.pi / ANGLES
    radii = (torch.arange(RADII, device=middles.device) + 1) * REACH / RADII
    offsets = (radii[:, None] * torch.stack([angles.sin(), -angles.cos()])[:, None]).flatten(1)
    return (middles[..., None] + scales[..., None] * offsets).mT
