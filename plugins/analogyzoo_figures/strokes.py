"""What a layer looks like for given values of its attributes. Places are complex numbers."""

from functools import cache
from typing import NamedTuple

import numpy as np

from analogyzoo.data import Array
from analogyzoo_figures.fills import BLACK, Fill
from analogyzoo_figures.layers import Layer
from analogyzoo_figures.scenes import CORNERS
from analogyzoo_figures.scenes import LATTICE as SPOTS
from analogyzoo_figures.shapes import TURNS, Shape

SIZES = [[1.3**-step for step in (4, 3, 2, 1, 0)], [0.36, 0.52, 0.68, 0.84, 1]]
"""By layout: in even ratios, or in even steps."""
STRETCHES = (0.31, 0.54, 0.77, 1)
SHADES = (255, 195, 135, 75, 0)
LATTICE = np.array(SPOTS)
SQUARE_ORBIT = LATTICE[[5, 8, 7, 6, 3, 0, 1, 2]]
DICE = ["4", "35", "246", "0268", "02468", "023568", "0234568", "01235678", "012345678"]
STROKES = np.array(
    [
        *(SQUARE_ORBIT[[corner, (corner + 2) % 8]] for corner in (1, 3, 5, 7)),
        *(SQUARE_ORBIT[[middle, (middle + 2) % 8]] for middle in (0, 2, 4, 6)),
        *(SQUARE_ORBIT[[end, end + 4]] for end in range(4)),
    ]
)
"""A square's sides, a diamond's sides, and four lines through the middle."""
SECTORS = np.column_stack([np.zeros(8), np.roll(TURNS, 1), TURNS])
RING_RADII = (1, 0.62, 0.38, 0.18)
_ALONG = np.linspace(-1, 1, 17)
WAVES = [
    np.array([[-1, 1]], complex),
    (_ALONG[::2] + 0.09j * (-1) ** np.arange(9))[None],
    (_ALONG + 0.13j * np.sin(np.pi * _ALONG))[None],
    np.linspace(-1, 0.76, 5)[:, None] + [0, 0.24 + 0j],
]
"""`[pieces, points]` of one straight, zigzag, wavy or dashed line."""
ARC = (_ALONG + 0.4j * (_ALONG**2 - 0.5))[None]
"""Lines that make a full turn have it in place of dashes."""


class Stroke(NamedTuple):
    """Outlines or lines that one call can draw."""

    points: Array
    """`[pieces, points]`."""
    closed: bool
    fill: Fill = "none"


def strokes_of(layer: Layer, values: dict[str, int]) -> list[Stroke]:
    return {"figure": _figure, "lines": _lines}.get(layer.kind, _parts)(layer, values)


def _figure(layer: Layer, values: dict[str, int]) -> list[Stroke]:
    outline = _notched(layer.shapes[values.get("shape", 0)], layer.notch, layer.notch_angle)
    outline = (
        outline.real * STRETCHES[values.get("width", -1)] + 1j * outline.imag * STRETCHES[values.get("height", -1)]
    )
    size = SIZES[layer.layout][values["size"]] if "size" in values else 1
    outline = outline * (layer.radius * size * layer.tilt) + layer.arm
    mirror = values.get("mirror", 0)
    if mirror in (1, 2):
        outline = outline.conj()
    sign = -1 if mirror & 1 else 1  # bit 0 swaps left and right, and bit 1 top and bottom
    outline = outline * (sign * _turn(layer, values))
    if "nesting" in values:
        sizes = np.linspace(1, 0.56 if layer.most == 3 else 0.22, layer.most)[:: -1 if layer.layout else 1]
        return [Stroke(outline * sizes[: values["nesting"] + 1, None], closed=True)]
    return [Stroke(outline + _places(layer, values)[:, None], True, _fill(layer, values))]


def _places(layer: Layer, values: dict[str, int]) -> Array:
    """Where each copy of a figure stands."""
    if "count" in values and layer.is_strewn:
        return np.roll(layer.places, 4 * values["count"] + 2 * values["shape"])[: values["count"] + 1]
    if "count" in values:
        return _copy_places(layer, values["count"] + 1)
    if "parts" in values:
        return np.array([layer.places[part] for part in layer.parts if values["parts"] >> part & 1])
    if "columns" in values:
        return 0.64 * (_centred(values["columns"] + 1) + 1j * _centred(values["rows"] + 1)[:, None]).flatten()
    if "orbit" in values:
        return 0.78 * (SQUARE_ORBIT if layer.layout else TURNS)[[values["orbit"]]]
    if "corner" in values:
        return np.array([0.5 * CORNERS[values["corner"]]])
    return np.array([0.62 * complex(values.get("across", 1) - 1, values.get("down", 1) - 1)])


def _copy_places(layer: Layer, count: int) -> Array:
    if layer.places:
        return np.array(layer.places[:count])
    if layer.layout == 0:
        return 0.64 * LATTICE[list(map(int, DICE[count - 1]))]
    if layer.layout == 1:
        return -0.68j * np.exp(2j * np.pi * np.arange(count) / count)
    return 0.4 * 1j**layer.layout * _centred(count)


def _lines(layer: Layer, values: dict[str, int]) -> list[Stroke]:
    wave = WAVES[values.get("wave", 0)]
    turn = TURNS[values.get("direction", layer.layout)]
    if "turn" in values:
        wave = ARC if len(wave) > 1 else wave
        turn = _turn(layer, values)
    heights = layer.gap * 1j * _centred(values["line count"] + 1)
    lines = (0.8 * wave + heights[:, None, None]).reshape(-1, wave.shape[1]) * (layer.radius * turn)
    dots = [Stroke(lines[:, :1] + 0.045 * TURNS, True, BLACK)] if "turn" in values else []
    return [Stroke(lines, closed=False), *dots]


def _parts(layer: Layer, values: dict[str, int]) -> list[Stroke]:
    present = layer.motifs[values["motif"]] if layer.motifs else values["parts"]
    shown = [part for bit, part in enumerate(layer.parts) if present >> bit & 1]
    radius = layer.radius
    fill = _fill(layer, values)
    outlines = {part: radius * layer.shapes[part % len(layer.shapes)].outline for part in shown}
    match layer.kind:
        case "strokes":
            return [Stroke(0.9 * radius * STROKES[[part]], closed=False) for part in shown]
        case "marks":
            return [Stroke(outlines[part][None] + layer.places[part], True, fill) for part in shown]
        case "tiles":
            return [Stroke(0.33 * radius * (np.array([CORNERS]) + 2 * LATTICE[part]), True, fill) for part in shown]
        case "rings":
            return [Stroke(RING_RADII[part] * outlines[part][None], closed=True) for part in shown]
    sectors = [Stroke(radius * SECTORS[part, None], True, fill) for part in shown]
    return [Stroke(radius * TURNS[None], closed=True), *sectors]


def _fill(layer: Layer, values: dict[str, int]) -> Fill:
    if "shade" not in values:
        return layer.fills[values.get("fill", 0)]
    grey = SHADES[values["shade"]]
    return grey, grey, grey


def _turn(layer: Layer, values: dict[str, int]) -> complex:
    return 1j ** (4 * values.get("turn", 0) / layer.turns)


def _centred(count: int) -> Array:
    return np.arange(count) - (count - 1) / 2


@cache
def _notched(shape: Shape, depth: float, angle: float) -> Array:
    """Its outline, with a wedge cut from the top towards the centre."""
    corners = shape.outline
    if not depth:
        return corners
    shares = np.linspace(0, 1, 240 // len(corners), endpoint=False)
    points = (corners[:, None] + shares * (np.roll(corners, -1) - corners)[:, None]).flatten()
    inside = (1 - np.abs(np.angle(1j * points)) / angle).clip(min=0)
    is_kept = np.isin(points, corners) | (np.roll(inside, 1) + np.roll(inside, -1) > 0)
    return (points * (1 - depth * inside))[is_kept]
