"""Sets of fills that are easy to tell apart, in grey too."""

import colorsys
from math import dist
from random import Random
from typing import Literal

from analogyzoo.plugin import LUMA

Colour = tuple[int, int, int]
Fill = Colour | Literal["none", "stripes", "mesh"]
WHITE = (255, 255, 255)
BLACK = (0, 0, 0)
GREYS: list[Fill] = [WHITE, (150, 150, 150), BLACK]
HATCHES: list[Fill] = ["stripes", "mesh"]
COLOURED = 0.4
COLOURS_APART = 75
"""The least distance between two colours, as points of red, green and blue."""


def pick_fills(random: Random, radius: float) -> tuple[Fill, ...]:
    """Three or four. Hatching needs room."""
    if random.random() < COLOURED:
        fills = [random.choice([WHITE, BLACK]), *_hues(random, (85, 135, 185))]
    else:
        fills = [*GREYS, random.choice(HATCHES)] if radius > 0.4 else GREYS
    return tuple(random.sample(fills, len(fills)))


def pick_pale_fills(random: Random) -> tuple[Fill, ...]:
    """Those on which an outline still shows."""
    greys: list[Fill] = [WHITE, (200, 200, 200), (130, 130, 130)]
    fills = _hues(random, (115, 165, 215)) if random.random() < COLOURED else greys
    return tuple(random.sample(fills, len(fills)))


def pick_colours(random: Random, number: int) -> tuple[Fill, ...]:
    """They differ as colours, but perhaps not in grey. A black outline shows on each."""
    colours: list[Colour] = []
    while len(colours) < number:
        hsv = random.random(), random.uniform(0.2, 1), random.uniform(150, 255)
        red, green, blue = map(round, colorsys.hsv_to_rgb(*hsv))
        if all(dist((red, green, blue), other) > COLOURS_APART for other in colours):
            colours.append((red, green, blue))
    return tuple(random.sample(colours, number))


def _hues(random: Random, greys: tuple[int, int, int]) -> list[Fill]:
    """Three colours, spread around the wheel. Each is as light as one of `greys`."""
    first = random.random()
    apart = random.uniform(0.15, 0.4)
    colours: list[Fill] = []
    for step, grey in enumerate(random.sample(greys, len(greys))):
        pure = colorsys.hsv_to_rgb(first + step * apart, random.uniform(0.6, 1), 255)
        own = sum(weight * channel for weight, channel in zip(LUMA, pure, strict=True))
        towards = 255 if grey > own else 0
        share = (grey - own) / (towards - own)
        red, green, blue = (round(channel + share * (towards - channel)) for channel in pure)
        colours.append((red, green, blue))
    return colours
