"""What a puzzle's panels are made of: one to three layers, each with the attributes that rules may govern."""

import colorsys
from collections.abc import Callable
from random import Random
from typing import Literal, NamedTuple

from analogyzoo.plugin import LUMA
from analogyzoo_figures.readings import Scale
from analogyzoo_figures.shapes import Shape, pick_shapes

Colour = tuple[int, int, int]
Fill = Colour | Literal["none", "stripes", "mesh"]
WHITE = (255, 255, 255)
GREYS: list[Fill] = [WHITE, (150, 150, 150), (0, 0, 0)]
HATCHES: list[Fill] = ["stripes", "mesh"]
SHAPES = 4
SCALES = {
    "shape": Scale("nominal", SHAPES),
    "shade": Scale("ordinal", 5),
    "size": Scale("ordinal", 5),
    "turn": Scale("turn", 8),
    "mirror": Scale("mirror", 4),
    "nesting": Scale("count", 4),
    "count": Scale("count", 9),
    "across": Scale("ordinal", 3),
    "down": Scale("ordinal", 3),
    "orbit": Scale("ring", 8),
    "line count": Scale("count", 5),
    "direction": Scale("ring", 4),
    "wave": Scale("nominal", 4),
}
ASPECT_OF = dict.fromkeys(["across", "down", "orbit"], "place") | dict.fromkeys(
    ["line count", "direction", "wave"], "lines"
)
PART_FAMILIES = {"strokes": 12, "marks": 9, "sectors": 8, "rings": 4}
"""With the number of parts that each has."""


class Layer(NamedTuple):
    """Places are complex numbers from the panel's centre, and the panel reaches to 1 each way."""

    kind: str
    """`figure`, `lines`, or one of `PART_FAMILIES`."""
    attributes: tuple[str, ...]
    """Those that a rule may govern or a wrong choice may change. The first is always worth a rule."""
    radius: float
    centre: complex = 0j
    shapes: tuple[Shape, ...] = ()
    fills: tuple[Fill, ...] = (WHITE,)
    layout: int = 0
    """Which arrangement its copies or its orbit have, or the direction of its lines."""
    parts: tuple[int, ...] = ()
    """Which of its family's parts the bits of a set stand for."""

    def scale(self, attribute: str) -> Scale:
        if attribute == "fill":
            return Scale("nominal", len(self.fills))
        if attribute == "parts":
            return Scale("set", len(self.parts))
        return SCALES[attribute]


def _single(random: Random, split: str) -> list[Layer]:
    """One figure. It may grow, turn, flip or hold smaller copies of itself."""
    special = random.choice(["size", "size", "turn", "turn", "mirror", "mirror", "nesting", "nesting", "shape"])
    if special == "nesting":
        shapes = pick_shapes(random, split, SHAPES, room=0.45)
        return [Layer("figure", ("nesting", "shape"), 0.9, shapes=shapes)]
    return [_figure(random, split, 0.9, special=special)]


def _nested(random: Random, split: str) -> list[Layer]:
    """A figure inside another, and sometimes a third inside that."""
    outer = Layer(
        "figure", ("shape", "fill"), 0.95, shapes=pick_shapes(random, split, SHAPES, room=0.5), fills=_pale(random)
    )
    if random.random() < 0.2:
        middle = Layer("figure", ("shape",), 0.45, shapes=pick_shapes(random, split, SHAPES, room=0.55))
        return [outer, middle, Layer("figure", ("fill",), 0.17, shapes=middle.shapes[:1], fills=_fills(random, 0.17))]
    return [outer, _figure(random, split, 0.42, special=random.choice(["shape", "shape", "turn", "mirror"]))]


def _pair(random: Random, split: str) -> list[Layer]:
    """Two figures, side by side or one above the other."""
    offset = random.choice([0.5, 0.5j, 0.45 + 0.45j, 0.45 - 0.45j])
    specials = random.choices(["shape", "shape", "turn", "mirror"], k=2)
    return [
        _figure(random, split, 0.45, side * offset, special) for side, special in zip((-1, 1), specials, strict=True)
    ]


def _overlay(random: Random, split: str) -> list[Layer]:
    """A figure in front of lines, or an empty outline across another figure."""
    if random.random() < 0.5:
        return [_lines(random, 0.95), _figure(random, split, 0.3)]
    offset = random.choice([0.25, 0.25j, 0.2 + 0.2j])
    behind = Layer("figure", ("shape", "fill"), 0.68, -offset, pick_shapes(random, split, SHAPES), _pale(random))
    return [behind, Layer("figure", ("shape",), 0.68, offset, pick_shapes(random, split, SHAPES), ("none",))]


def _copies(random: Random, split: str) -> list[Layer]:
    """Up to nine of one figure."""
    shapes = pick_shapes(random, split, SHAPES, room=0.3)
    fills = _fills(random, 0.26)
    return [Layer("figure", ("count", "shape", "fill"), 0.26, shapes=shapes, fills=fills, layout=random.randrange(4))]


def _movement(random: Random, split: str) -> list[Layer]:
    """A figure that moves across, down, or both."""
    axes = random.sample(["across", "down"], 2)
    shapes = pick_shapes(random, split, SHAPES)
    return [Layer("figure", (*axes, "shape", "fill"), 0.34, shapes=shapes, fills=_fills(random, 0.34))]


def _satellite(random: Random, split: str) -> list[Layer]:
    """A small figure that goes round a larger one."""
    shapes = pick_shapes(random, split, 1, room=0.4)
    fills = _fills(random, 0.17)
    satellite = Layer("figure", ("orbit", "fill"), 0.17, shapes=shapes, fills=fills, layout=random.randrange(2))
    return [satellite, _figure(random, split, 0.5)]


def _line_patterns(random: Random, split: str) -> list[Layer]:
    """Parallel lines, or two sets that cross or lie side by side."""
    arrangement = random.choice(["alone", "alone", "crossing", "beside"])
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
    family = random.choice(["strokes", *PART_FAMILIES])
    total = PART_FAMILIES[family]
    places = list(range(total))
    has_middle = family in ("marks", "sectors") and random.random() < 0.35
    if has_middle and family == "marks":
        places.remove(4)
    parts = random.sample(places, 4 if family == "rings" else random.randint(5, 7))
    shapes = pick_shapes(random, split, SHAPES, room=0.6 if family == "rings" else 0.3)
    if family == "marks" and random.random() < 0.6:
        shapes = shapes[:1]
    fill = random.choice([each for each in _fills(random, 0.2) if each != WHITE or family == "marks"])
    layer = Layer(family, ("parts",), 0.9, shapes=shapes, fills=(fill,), parts=tuple(parts))
    return [layer, _figure(random, split, 0.3)] if has_middle else [layer]


SCENES: dict[str, Callable[[Random, str], list[Layer]]] = {
    "single": _single,
    "nested": _nested,
    "pair": _pair,
    "overlay": _overlay,
    "copies": _copies,
    "movement": _movement,
    "satellite": _satellite,
    "lines": _line_patterns,
    "parts": _parts,
}


def _figure(random: Random, split: str, radius: float, centre: complex = 0j, special: str = "shape") -> Layer:
    """Its shape and its fill or shade may change, and so may the `special` attribute."""
    shapes = pick_shapes(random, split, SHAPES, posed=special in ("turn", "mirror"))
    paint = "shade" if random.random() < 0.2 else "fill"
    attributes = tuple(dict.fromkeys([special, "shape", paint]))
    smallest = radius / 3 if special == "size" else radius
    return Layer("figure", attributes, radius, centre, shapes, _fills(random, smallest))


def _lines(random: Random, radius: float) -> Layer:
    return Layer("lines", tuple(random.sample(["line count", "direction", "wave"], 3)), radius)


def _fills(random: Random, radius: float) -> tuple[Fill, ...]:
    """Three or four that are easy to tell apart. Hatching needs room."""
    if random.random() < 0.35:
        fills = [random.choice(GREYS[::2]), *_hues(random, (80, 135, 190))]
    else:
        fills = [*GREYS, random.choice(HATCHES)] if radius > 0.4 else GREYS
    return tuple(random.sample(fills, len(fills)))


def _pale(random: Random) -> tuple[Fill, ...]:
    """Those on which an outline still shows."""
    fills = _hues(random, (130, 175, 220)) if random.random() < 0.35 else [WHITE, (200, 200, 200), (130, 130, 130)]
    return tuple(random.sample(fills, len(fills)))


def _hues(random: Random, greys: tuple[int, int, int]) -> list[Fill]:
    """Three colours, a third of the wheel apart. Each is as light as one of `greys`, so they differ in grey too."""
    first = random.random()
    colours: list[Fill] = []
    for step, grey in enumerate(greys):
        pure = colorsys.hsv_to_rgb(first + step / 3, 1, 255)
        own = sum(weight * channel for weight, channel in zip(LUMA, pure, strict=True))
        towards = 255 if grey > own else 0
        share = (grey - own) / (towards - own)
        red, green, blue = (round(channel + share * (towards - channel)) for channel in pure)
        colours.append((red, green, blue))
    return colours
