"""Fixed measurements of a panel's object. They are exact under flips, turns and stretches, whatever it looks like."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from analogyzoo.nn import average_down, pixel_centres
from analogyzoo_compact.pooling import block_sums

POSES = 16
"""Eight clockwise turns of 45 degrees, and those after swapping left and right."""
WINDOW = 64
CELLS = 12
RADII = 12
ANGLES = 32
REACH = 2.6
"""How far a glimpse sees, in standard deviations of the ink."""
NOISE = 2 / 255
STATISTICS, VIEWS = 15, 4
"""For each window."""


class Measurements(NamedTuple):
    statistics: Tensor
    """`[n, windows * STATISTICS]`: the amount, spread, place and colour of the ink."""
    layout: Tensor
    """`[n, CELLS ** 2]`: where the ink is, whatever its amount."""
    glimpses: Tensor
    """`[n, windows * VIEWS, ANGLES, features]`: the object in polar coordinates, with place and size taken out."""


@torch.no_grad()
def measure(images: Tensor, windows: Sequence[int]) -> Measurements:
    """Measure uint8 `[n, 3, H, W]` in the first cell of each grid of `windows` columns."""
    side = images.shape[2]
    inks = {columns: _ink(images[..., : side // columns, : side // columns]) for columns in {1, *windows}}
    layout = average_down(inks[1].sum(dim=1), CELLS, CELLS).flatten(1)
    layout = (layout / layout.amax(dim=1, keepdim=True).clamp(min=1e-6)).sqrt()
    statistics, glimpses = zip(*(_look(inks[columns]) for columns in windows), strict=True)
    return Measurements(torch.cat(statistics, dim=1), layout, torch.cat(glimpses, dim=1))


@torch.no_grad()
def pose_distances(before: Tensor, after: Tensor) -> Tensor:
    """Glimpses `[..., views, ANGLES, features]` to `[..., POSES, views]`: how far `after` is from `before` so posed."""
    # Angles run clockwise from the top, so a mirror reverses them and a turn rolls them.
    sectors = torch.stack([before, before.flip(-2)], dim=-4).unflatten(-2, (8, -1)).flatten(-2)
    overlaps = sectors @ after.unflatten(-2, (8, -1)).flatten(-2).unsqueeze(-4).mT  # [..., 2, views, 8, 8]
    cosines = torch.stack([overlaps.roll(-turn, -1).diagonal(0, -2, -1).sum(-1) for turn in range(8)], dim=-2)
    return (1 - cosines).clamp(min=0).flatten(-3, -2)


def _ink(crop: Tensor) -> Tensor:
    """Ink from 0 to 1, averaged down by the whole factor that leaves at least `WINDOW` pixels."""
    factor = max(1, crop.shape[2] // WINDOW)
    return block_sums(crop, factor).float().mul_(-1 / (255 * factor**2)).add_(1 - NOISE).clamp_(min=0)


def _look(ink: Tensor) -> tuple[Tensor, Tensor]:
    """`[n, 3, h, h]` to statistics `[n, STATISTICS]` and glimpses `[n, VIEWS, ANGLES, features]`."""
    side = ink.shape[2]
    weight = ink.sum(dim=1)
    profiles = torch.stack([weight.sum(dim=1), weight.sum(dim=2)], dim=1)  # [n, 2 (x, y), h]
    mass = profiles[:, :1].sum(dim=2) + 0.03
    axis = pixel_centres(side, ink.device)
    centre = (profiles * axis).sum(dim=2) / mass
    spread = ((profiles * (axis - centre[..., None]) ** 2).sum(dim=2) / mass + 1e-5).sqrt()  # [n, 2]
    radius = spread.square().mean(dim=1, keepdim=True).sqrt()

    # Scaling by the radius undoes any turn; scaling each axis by its own spread undoes a stretch.
    sharp = torch.stack([_polar(ink, centre, scale) for scale in (radius, spread)], dim=1)
    views = torch.cat([sharp, _blurred(sharp)], dim=1).transpose(2, 3).flatten(3)

    colours = sharp[:, 1].flatten(2)
    inside = colours.amax(dim=1, keepdim=True).square()
    colour = (colours * inside).sum(dim=2) / inside.sum(dim=2).clamp(min=1e-6)
    statistics = [  # each brought to a spread of about 1
        mass.log() / 2 - 2,
        torch.cat([spread, radius], dim=1).log() + 2,
        2 * centre,
        3 * colour,
        6 * (colour - colour.roll(1, dims=1)),
        2 * colours.amax(dim=2),
    ]
    return torch.cat(statistics, dim=1), F.normalize(views.flatten(2), dim=2).view_as(views)


def _polar(ink: Tensor, centre: Tensor, scale: Tensor) -> Tensor:
    """`[n, 3, ANGLES, RADII]`."""
    angles = (torch.arange(ANGLES, device=ink.device) + 0.5) * 2 * torch.pi / ANGLES
    radii = (torch.arange(RADII, device=ink.device) + 1) * REACH / RADII
    points = torch.stack([angles.sin(), -angles.cos()], dim=1)[:, None] * radii[:, None]
    return F.grid_sample(ink, centre[:, None, None] + scale[:, None, None] * points, align_corners=False)


def _blurred(polar: Tensor) -> Tensor:
    around = polar.roll(1, dims=-2) + polar + polar.roll(-1, dims=-2)
    return around @ torch.ones(RADII, RADII, device=polar.device).tril(1).triu(-1)
