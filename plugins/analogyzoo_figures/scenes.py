"""What a puzzle's panels are made of: one to three layers."""

import cmath
from collections.abc import Callable
from random import Random

from analogyzoo_figures.fills import BLACK, WHITE, pick_fills, pick_pale_fills
from analogyzoo_figures.layers import SHAPES, Layer
from analogyzoo_figures.shapes import pick_bilateral, pick_polygons, pick_shapes

PART_FAMILIES = {"strokes": 12, "marks": 9, "tiles": 9, "sectors": 8, "rings": 4}
"""With the number of parts that each has."""
LATTICE = [complex(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]
CORNERS = [-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]
APART = ("single", "pair", "copies", "movement", "crowd")
"""The scenes whose figures never overlap, and so need no outlines."""


def _single(random: Random, split: str) -> list[Layer]:
    """One figure. It may grow, stretch, turn, flip or hold smaller copies of itself."""
    special = random.choice(["size", "stretch", "turn", "notch", "notch", "mirror", "mirror", "nesting", "shape"])
    if special == "nesting":
        return [_nesting(random, split, random.randint(4, 5))]
    if special == "stretch":
        figure = _figure(random, split, 0.9, special="size")
        return [figure._replace(attributes=(*random.sample(["width", "height"], 2), *figure.attributes[1:]))]
    if special in ("turn", "mirror") and random.random() < 0.3:
        return [_figure(random, split, 0.48, special=special)._replace(arm=0.5 * _direction(random))]
    return [_figure(random, split, 0.9, special=special)]


def _nested(random: Random, split: str) -> list[Layer]:
    """A figure inside one or more others."""
    shapes = pick_shapes(random, split, SHAPES, room=0.5)
    outer = Layer("figure", ("shape", "fill"), 0.95, shapes=shapes, fills=pick_pale_fills(random))
    variant = random.random()
    if variant < 0.2:
        middle = Layer("figure", ("shape",), 0.45, shapes=pick_shapes(random, split, SHAPES, room=0.55))
        dot = Layer("figure", ("fill",), 0.17, shapes=middle.shapes[:1], fills=pick_fills(random, 0.17))
        return [outer, middle, dot]
    if variant < 0.35:
        return [_nesting(random, split, 3), _figure(random, split, 0.22)]
    return [outer, _figure(random, split, 0.42, special=random.choice(["shape", "shape", "size", "turn", "mirror"]))]


def _pair(random: Random, split: str) -> list[Layer]:
    """Two figures, side by side or one above the other."""
    offset = random.choice([0.5, 0.5j, 0.45 + 0.45j, 0.45 - 0.45j])
    specials = random.choices(["shape", "shape", "size", "turn", "mirror"], k=2)
    return [
        _figure(random, split, 0.45, side * offset, special) for side, special in zip((-1, 1), specials, strict=True)
    ]


def _overlay(random: Random, split: str) -> list[Layer]:
    """A figure in front of lines or behind them, or an empty outline across another figure."""
    variant = random.random()
    if variant < 0.3:
        return [_lines(random, 0.95), _figure(random, split, 0.3)]
    if variant < 0.65:
        figure = _figure(random, split, 0.8, special=random.choice(["shape", "notch"]), pale=True)
        return [figure, _lines(random, 0.85)]
    offset = random.choice([0.25, 0.25j, 0.2 + 0.2j])
    outline = Layer("figure", ("shape",), 0.68, offset, pick_shapes(random, split, SHAPES), ("none",))
    return [_figure(random, split, 0.68, -offset, pale=True), outline]


def _copies(random: Random, split: str) -> list[Layer]:
    """Up to nine of one figure: at places that fill up in turn, as on dice, around a circle, or in rows and columns."""
    shapes = pick_shapes(random, split, SHAPES, room=0.3)
    copies = Layer("figure", ("count", "shape", "fill"), 0.26, shapes=shapes, fills=pick_fills(random, 0.26), most=9)
    match random.choice(["lattice", "lattice", "scattered", "strewn", "dice", "circle", "line", "array"]):
        case "lattice":
            quarter = 0.64 * 1j ** random.randrange(4)
            places = random.choice([LATTICE, [place.conjugate() for place in LATTICE]])
            return [copies._replace(places=tuple(quarter * place for place in places))]
        case "scattered":
            places = [0.68 * place + 0.12 * _direction(random) for place in random.sample(LATTICE, 9)]
            return [copies._replace(radius=0.19, places=tuple(places))]
        case "strewn":
            size = random.uniform(0.6, 1)
            places = [size * (0.64 * place + 0.1 * _direction(random)) for place in random.sample(LATTICE, 9)]
            return [copies._replace(radius=0.2 * size, places=tuple(places), is_strewn=True, most=6)]
        case "dice":
            return [copies]
        case "circle":
            return [copies._replace(radius=0.22, layout=1, most=8)]
        case "line":
            return [copies._replace(radius=0.18, layout=random.choice([2, 3]), most=5)]
    return [copies._replace(attributes=(*random.sample(["columns", "rows"], 2), "shape", "fill"))]


def _movement(random: Random, split: str) -> list[Layer]:
    """A figure that moves across, down, or both."""
    return [_moving(_figure(random, split, 0.34), *random.sample(["across", "down"], 2))]


def _crowd(random: Random, split: str) -> list[Layer]:
    """Two or three small figures. Each keeps to a lane, in which it may move."""
    axis, beside = random.choice([("across", 0.66j), ("down", 0.66 + 0j)])
    layers = []
    for lane in random.choice([(-1, 0, 1), (-1, 0, 1), (-1, 1)]):
        figure = _figure(random, split, 0.32, lane * beside, random.choice(["shape", "shape", "size"]))
        if random.random() < 0.5:
            layers.append(_moving(figure, axis))
        else:
            layers.append(figure._replace(centre=figure.centre + 1j * beside * random.randint(-1, 1)))
    return layers


def _satellite(random: Random, split: str) -> list[Layer]:
    """A small figure that goes round a larger one, or two that go from corner to corner."""
    if random.random() < 0.35:
        large = _moving(_figure(random, split, 0.46, pale=True), "corner")
        return [large, _moving(_figure(random, split, 0.2), "corner")]
    shapes = pick_shapes(random, split, 1, room=0.4)
    fills = pick_fills(random, 0.17)
    satellite = Layer("figure", ("orbit", "fill"), 0.17, shapes=shapes, fills=fills, layout=random.randrange(2))
    return [satellite, _figure(random, split, 0.5)]


def _line_patterns(random: Random, split: str) -> list[Layer]:
    """Parallel lines, or two sets that cross or lie side by side."""
    arrangement = random.choice(["alone", "alone", "alone", "crossing", "beside"])
    if arrangement == "alone":
        return [_lines(random, 0.9)]
    if arrangement == "beside":
        return [Layer("lines", ("line count", "direction"), 0.47, centre) for centre in (-0.5, 0.5)]
    first = random.randrange(2)
    return [
        Layer("lines", ("line count",), 0.9, layout=first),
        Layer("lines", ("line count", "wave"), 0.9, layout=first + 2),
    ]


def _parts(random: Random, split: str) -> list[Layer]:
    """Parts that are there or not, sometimes with a figure in the middle."""
    family = random.choice(["strokes", "marks", *PART_FAMILIES])
    has_middle = family in ("marks", "sectors") and random.random() < 0.35
    layer = _part_layer(random, split, family, has_middle)
    return [layer, _figure(random, split, 0.3)] if has_middle else [layer]


def _corners(random: Random, split: str) -> list[Layer]:
    """Copies of a figure in some of the corners, around another figure or lines."""
    if random.random() < 0.2:
        return [_in_corners(random, _figure(random, split, 0.44, special=random.choice(["size", "notch"])), 0.52)]
    corners = _in_corners(random, _figure(random, split, random.uniform(0.2, 0.3)), 0.68)
    middle = _figure(random, split, 0.58, special=random.choice(["shape", "notch"]))
    return [corners, *random.choice([[], [middle], [middle], [_lines(random, 0.75)], [_lines(random, 0.9)]])]


def _motifs(random: Random, split: str) -> list[Layer]:
    """A figure with one of four patterns of parts behind it, which may be none."""
    family = random.choice(["strokes", "marks", "rings"])
    layer = _part_layer(random, split, family, has_middle=True)
    motifs = tuple(random.sample(range(2 ** len(layer.parts)), 4))
    if 0 not in motifs and random.random() < 0.3:
        motifs = tuple(random.sample([0, *motifs[1:]], 4))
    figure = _figure(random, split, {"strokes": 0.42, "marks": 0.42, "rings": 0.22}[family])
    return [layer._replace(attributes=("motif",), motifs=motifs), figure]


def _symmetry(random: Random, split: str) -> list[Layer]:
    """A figure that is symmetric about a diagonal, so that its flips are also quarter turns. People see the flips."""
    tilt = cmath.rect(1, cmath.pi / 4)
    figure = Layer("figure", ("mirror", "shape", "fill"), 0.9, 0j, pick_bilateral(random, split, SHAPES), tilt=tilt)
    figure = figure._replace(fills=pick_fills(random, 0.4))
    return [figure._replace(radius=0.48, arm=0.5j * tilt) if random.random() < 0.3 else figure]


SCENES: dict[str, Callable[[Random, str], list[Layer]]] = {
    "single": _single,
    "nested": _nested,
    "pair": _pair,
    "overlay": _overlay,
    "copies": _copies,
    "movement": _movement,
    "crowd": _crowd,
    "satellite": _satellite,
    "lines": _line_patterns,
    "parts": _parts,
    "corners": _corners,
    "motifs": _motifs,
    "symmetry": _symmetry,
}


def _figure(
    random: Random, split: str, radius: float, centre: complex = 0j, special: str = "shape", pale: bool = False
) -> Layer:
    """Its shape and its fill or shade may change, and so may the `special` attribute."""
    is_notched = special == "notch"
    is_posed = special in ("turn", "mirror")
    is_regular = split == "train" and not is_posed and random.random() < (0.6 if is_notched else 0.25)
    if is_regular:
        shapes = pick_polygons(random, SHAPES, is_large=radius > 0.5 and special != "size")
    else:
        shapes = pick_shapes(random, split, SHAPES, room=0.5 * is_notched, posed=is_posed)
    paint = "shade" if not pale and random.random() < 0.15 else "fill"
    attributes = tuple(dict.fromkeys(["turn" if is_notched else special, "shape", paint]))
    fills = pick_pale_fills(random) if pale else pick_fills(random, radius / 3 if special == "size" else radius)
    figure = Layer(
        "figure", attributes, radius, centre, shapes, fills, layout=random.randrange(2) * (special == "size")
    )
    figure = figure._replace(is_regular=is_regular)
    if is_notched:
        depth = random.choice([0.2, 0.3, 0.3, 0.4, 0.5, 0.7, 1] if radius > 0.7 else [0.3, 0.4, 0.5, 0.7, 1])
        angle = random.choice([0.2, 0.3, 0.4])
        return figure._replace(notch=depth, notch_angle=angle, turns=random.choice([8, 8, 10, 12]))
    return figure


def _moving(figure: Layer, *ways: str) -> Layer:
    return figure._replace(attributes=(*ways, *figure.attributes))


def _in_corners(random: Random, figure: Layer, reach: float) -> Layer:
    """Its copies fill the corners in turn, or each corner is a part that is there or not."""
    figure = figure._replace(places=tuple(reach * corner for corner in CORNERS))
    if random.random() < 0.5:
        return figure._replace(attributes=("count", *figure.attributes))
    return figure._replace(attributes=("parts", *figure.attributes), parts=(0, 1, 2, 3))


def _nesting(random: Random, split: str, most: int) -> Layer:
    shapes = pick_shapes(random, split, SHAPES, room=0.5)
    return Layer("figure", ("nesting", "shape"), 0.95, shapes=shapes, layout=random.randrange(2), most=most)


def _lines(random: Random, radius: float) -> Layer:
    """Lines with a dot at one end can make a full turn."""
    pose = random.choice(["direction", "turn"])
    attributes = tuple(random.sample(["line count", pose, "wave"], 3))
    return Layer("lines", attributes, radius, turns=random.choice([8, 10, 12]), gap=random.choice([0.17, 0.23, 0.3]))


def _part_layer(random: Random, split: str, family: str, has_middle: bool) -> Layer:
    places = list(range(PART_FAMILIES[family]))
    if has_middle and family in ("marks", "rings"):
        places.remove(4 if family == "marks" else 3)
    parts = tuple(random.sample(places, min(len(places), random.randint(5, 8))))
    shapes = pick_shapes(random, split, SHAPES, room=0.6 if family == "rings" else 0.3)
    if random.random() < 0.5:
        shapes = shapes[:1]
    fill = random.choice([BLACK, *(each for each in pick_fills(random, 0.2) if each != WHITE or family == "marks")])
    if family != "marks":
        return Layer(family, ("parts",), 0.9, shapes=shapes, fills=(fill,), parts=parts)
    ring = [cmath.rect(0.75, cmath.pi / 4 * step) for step in range(8)]
    spots = random.choice([[0.68 * place for place in LATTICE], [*ring[:4], 0j, *ring[4:]]])
    radius = random.choice([0.14, 0.22, 0.25])
    return Layer(family, ("parts",), radius, shapes=shapes, fills=(fill,), parts=parts, places=tuple(spots))


def _direction(random: Random) -> complex:
    return cmath.rect(1, random.randrange(24) * cmath.pi / 12)
