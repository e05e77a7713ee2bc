"""A panel encoder with no slots, columns or shapes built in."""

from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.nn import Encoder, Features, FeatureSpec, cropped_ink, ink_bounds, lightness, mlp, pixel_centres
from analogyzoo.plugin import Grid, PanelFormat
from analogyzoo_generalist import InkCnn
from analogyzoo_generalist.glimpses import ANGLES, MEASURES, RADII, SYMMETRIES, VIEWS, measure, symmetries

PATCH = 4
PLACE_WIDTH = 8
WINDOWS = 5


class Pooling(nn.Module):
    """Sums over places count things, maxima list them, and a few numbers from each place say where they are."""

    def __init__(self, options: InkCnn) -> None:
        super().__init__()
        depth = options.coarse[-1]
        side = options.cropped_size // 16
        self.places = nn.Parameter(0.2 * torch.randn(1, side, side, depth))
        self.detect = nn.Linear(depth, options.detectors)
        self.locate = nn.Linear(depth, PLACE_WIDTH)
        width = 2 * options.detectors + PLACE_WIDTH * side**2 + 2 * MEASURES + SYMMETRIES
        self.read = nn.Linear(width, options.hidden)
        self.sort = nn.Sequential(nn.GELU(), mlp(options.hidden, options.hidden, options.width))

    def forward(self, coarse: Tensor, measures: Tensor) -> Tensor:
        """`[n, D, h, w]` and fixed measures `[n, M]` to `[n, width]`."""
        places = coarse.movedim(1, 3) + self.places.to(coarse.dtype)
        found = self.detect(places).relu_()
        sums = found.sum(dim=(1, 2)) / found.shape[1] / 2
        maxima = F.adaptive_max_pool2d(found.movedim(3, 1), 1).flatten(1)
        return self.sort(self.read(torch.cat([sums, maxima, self.locate(places).flatten(1), measures.to(sums)], dim=1)))


class InkCnnEncoder(Encoder):
    def __init__(self, options: InkCnn, grid: Grid) -> None:
        super().__init__()
        self.side = options.cropped_size
        self.stem = nn.Linear(PATCH**2 + 2, options.stem, bias=False)
        nn.init.kaiming_normal_(self.stem.weight)
        self.fine = _stage(options.stem, *options.fine)
        self.coarse = _stage(options.fine[-1], *options.coarse)
        self.draw_maps = nn.Linear(options.fine[-1], options.maps)
        self.pool = Pooling(options)

        self.format = PanelFormat(options.size, 3)
        quarter = self.side // 4
        eighth = self.side // 8
        shapes = {
            "vector": (options.width, 1, 1),
            "maps": (options.maps + 3 + WINDOWS, eighth, eighth),
            "ink": (1, quarter, quarter),
            "measures": (MEASURES, 1, 2),
            "glimpses": (VIEWS, 3 * RADII, ANGLES),
        }
        self.output = FeatureSpec(grid, shapes)

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 3, H, W]` to the maps of `output`."""
        grey, colour = _grey_and_colour(panels, self.side)
        patch_rows = grey.unflatten(1, (-1, PATCH)).unflatten(3, (-1, PATCH)).unbind(dim=2)
        patches = torch.cat([*patch_rows, colour.movedim(1, 3).to(grey)], dim=3)
        stems = self.stem(patches.flatten(0, 2)).relu_().unflatten(0, patches.shape[:3])
        fine = self.fine(stems.movedim(3, 1))
        learned_maps = self.draw_maps(fine.movedim(1, 3)).movedim(3, 1)

        with torch.autocast(panels.device.type, enabled=False):
            half = _halved(grey).float()
            measures, glimpses = measure(half, colour)
            fixed = torch.cat([measures.flatten(1), symmetries(glimpses)], dim=1)
            quarter = _halved(half).unsqueeze(1)
            blurred = _blurred(torch.cat([quarter, colour], dim=1))
        maps = {
            "vector": self.pool(self.coarse(fine), fixed)[..., None, None],
            "maps": torch.cat([learned_maps.float(), blurred, _windows(quarter)], dim=1),
            "ink": quarter,
            "measures": measures.unsqueeze(2),
            "glimpses": glimpses,
        }
        return Features(self.output.grid, {name: each.unflatten(0, panels.shape[:2]) for name, each in maps.items()})


def _grey_and_colour(panels: Tensor, side: int) -> tuple[Tensor, Tensor]:
    """Cropped ink `[n, side, side]`, and one pixel for each patch of red against green and green against blue."""
    grey = lightness(panels)
    bounds = ink_bounds(grey)
    channels = cropped_ink(panels[..., ::2, ::2], bounds, side // PATCH).flatten(0, 1).float()
    return cropped_ink(grey, bounds, side).flatten(0, 2), channels[:, :2] - channels[:, 1:]


def _convolution(before: int, after: int, stride: int) -> list[nn.Module]:
    """With no batch norm, whose statistics would differ from one family of puzzles to the next."""
    layer = nn.Conv2d(before, after, 3, stride, padding=1)
    nn.init.kaiming_normal_(layer.weight)
    return [layer.to(memory_format=torch.channels_last), nn.ReLU(inplace=True)]


def _stage(*widths: int) -> nn.Sequential:
    """3 x 3 convolutions, the first of which halves the size."""
    layers = [_convolution(*pair, 1 if place else 2) for place, pair in enumerate(pairwise(widths))]
    return nn.Sequential(*(layer for pair in layers for layer in pair))


def _halved(maps: Tensor) -> Tensor:
    """Several times quicker than `avg_pool2d`."""
    rows = maps[..., ::2, :] + maps[..., 1::2, :]
    return (rows[..., ::2] + rows[..., 1::2]).div_(4)


def _blurred(maps: Tensor) -> Tensor:
    """`[..., h, h]` at half the size, and so smooth that a small shift hardly changes it."""
    side = maps.shape[-1]
    distances = pixel_centres(side, maps.device)[:, None] - pixel_centres(side // 2, maps.device)
    weights = (distances.abs() < 4 / side) / 4
    return weights.T @ maps @ weights


def _windows(grey: Tensor) -> Tensor:
    """`[n, 1, h, h]` to its four corners and its middle, at half the size: each part may have a rule of its own."""
    half = grey.shape[2] // 2
    corners = [(0, 0), (0, half), (half, 0), (half, half), (half // 2, half // 2)]
    return torch.cat([grey[..., top : top + half, left : left + half] for top, left in corners], dim=1)
