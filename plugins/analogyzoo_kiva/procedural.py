"""Procedural objects: heaps of shaded ellipses, polygons and strokes."""

import cv2
import numpy as np

from analogyzoo.data import Array

SIDE = 160
_CANVAS = 256


def invent_object(*seed: int) -> Array:
    """uint8 RGBA `[160, 160, 4]`, roughly centred inside a transparent margin."""
    random = np.random.default_rng(seed)
    heap = np.zeros((_CANVAS, _CANVAS, 4), np.uint8)
    palette = [_colour(random) for _ in range(random.integers(1, 5))]
    spread = random.uniform(10, 36, 2)
    for _ in range(random.integers(3, 11)):
        _add_piece(random, heap, palette, random.normal(0, 1, 2).clip(-2, 2) * spread, random.uniform(12, 52))
    if random.random() < 0.3:  # nearly symmetric, as many toys are, but for a few details
        heap[:, _CANVAS // 2 :] = heap[:, _CANVAS // 2 - 1 :: -1]
        for _ in range(random.integers(1, 4)):
            _add_piece(random, heap, palette, random.normal(0, 1, 2).clip(-2, 2) * spread, random.uniform(10, 28))
    return _shaded(random, _framed(random, heap))


def _colour(random: np.random.Generator) -> Array:
    hue = random.uniform(0, 255, 3)
    grey = random.uniform(15, 235)
    return grey + (hue - hue.mean()) * random.choice([0.05, 0.4, 1.0])


def _add_piece(random: np.random.Generator, heap: Array, palette: list[Array], offset: Array, reach: float) -> None:
    paint = (*(palette[random.integers(len(palette))] * random.uniform(0.8, 1.1)).clip(0, 240).tolist(), 255)
    centre = offset + _CANVAS / 2
    kind = random.random()
    corners = (centre + random.uniform(-reach, reach, (random.integers(3, 7), 2))).astype(np.int32)
    if kind < 0.4:
        axes = (int(reach), int(reach * random.uniform(0.25, 1)))
        cv2.ellipse(heap, centre.astype(int).tolist(), axes, random.uniform(0, 180), 0, 360, paint, cv2.FILLED)
    elif kind < 0.75:
        cv2.fillPoly(heap, [cv2.convexHull(corners)], paint)
    else:
        corners[0] = _CANVAS // 2
        cv2.polylines(heap, [corners[:3]], False, paint, int(random.integers(3, 14)))


def _framed(random: np.random.Generator, heap: Array) -> Array:
    """Crop, sometimes make slender, and place within the circle that stays in view as the object turns."""
    left, top, width, height = cv2.boundingRect(heap[..., 3])
    shape = np.array([width, height], float)
    if random.random() < 0.35:
        shape[random.integers(2)] *= random.uniform(0.25, 0.7)
    shape *= SIDE * min(random.uniform(0.4, 0.85) / shape.max(), 0.97 / np.hypot(*shape))
    size = np.maximum(shape.round().astype(int), 4)
    x, y = ((SIDE - size) // 2 + random.integers(-4, 5, 2)).clip(0, SIDE - size)
    framed = np.zeros((SIDE, SIDE, 4), np.uint8)
    crop = heap[top : top + height, left : left + width]
    framed[y : y + size[1], x : x + size[0]] = cv2.resize(crop, size.tolist(), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(framed, cv2.COLOR_mRGBA2RGBA)


def _shaded(random: np.random.Generator, picture: Array) -> Array:
    coarse = int(random.integers(2, 24))
    light = random.normal(1, random.uniform(0.01, 0.12), (coarse, coarse)).astype(np.float32)
    picture[..., :3] = (picture[..., :3] * cv2.resize(light, (SIDE, SIDE))[..., None]).clip(0, 245)
    return picture
