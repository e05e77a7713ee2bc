"""Open-ended families of outlines. Every outline belongs to one split only."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import count, product
from random import Random

import cv2
import numpy as np

from analogyzoo.data import Array, digest

LIBRARY_SIZES = {"train": 1500, "validation": 200, "test": 200}
CLASSICS = [
    *(f"polygon {corners} 0 0" for corners in (3, 4, 4, 5, 6, 7, 8, 10, 28, 28)),
    "polygon 4 1 0",
    "star 4 1",
    "star 5 1",
    "cross 1",
]
"""The circle, the square and their kin. Training has them often, and the other splits never."""
CLASSIC_SHARE = 0.35
TURNS = np.exp(2j * np.pi * np.arange(8) / 8)
MASK_SIDE = 24
DISTINCT = 0.22
"""Two outlines differ visibly if this share of the area that either covers is not common to both."""
ASYMMETRIC = 0.36
"""The same, between a shape and each of its turns and flips."""


class Shape:
    """An outline as complex numbers within the unit circle, with y pointing down. Its name says how to make it."""

    def __init__(self, name: str) -> None:
        self.name = name
        family, *numbers = name.split()
        points = FAMILIES[family](*map(int, numbers))
        points = points - _centre(points)
        self.outline = points / np.abs(points).max()

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def room(self) -> float:
        """The radius of the largest circle around its centre that it holds."""
        contour = np.column_stack([self.outline.real, self.outline.imag]).astype(np.float32)
        return cv2.pointPolygonTest(contour, (0, 0), True)

    @cached_property
    def mask(self) -> int:
        return _mask(self.outline)

    @cached_property
    def posed_masks(self) -> list[int]:
        return list(map(_mask, self._poses()))

    @cached_property
    def is_asymmetric(self) -> bool:
        _, *others = self._poses()
        return all(_difference(self.mask, _mask(pose)) > ASYMMETRIC for pose in others)

    @cached_property
    def is_bilateral(self) -> bool:
        """Its left mirrors its right, and every turn of it shows."""
        masks = self.posed_masks
        return _difference(self.mask, masks[12]) < 0.05 and all(
            _difference(self.mask, mask) > ASYMMETRIC for mask in masks[1:8]
        )

    def differs_from(self, other: Shape, in_every_pose: bool) -> bool:
        masks = other.posed_masks if in_every_pose else [other.mask]
        return all(_difference(self.mask, mask) > DISTINCT for mask in masks)

    def _poses(self) -> Array:
        """Its eight turns, and those of its mirror image."""
        return (np.stack([self.outline, self.outline.conj()])[:, None] * TURNS[:, None]).reshape(16, -1)


shape_named = cache(Shape)


def pick_shapes(random: Random, split: str, number: int, room: float = 0, posed: bool = False) -> tuple[Shape, ...]:
    """Shapes that are easy to tell apart. `posed` ones also look different in each of their turns and flips."""
    picked: list[Shape] = []
    while len(picked) < number:
        is_classic = split == "train" and not posed and random.random() < CLASSIC_SHARE
        shape = shape_named(random.choice(CLASSICS if is_classic else _library(split, posed)))
        if (not room or shape.room >= room) and all(shape.differs_from(other, posed) for other in picked):
            picked.append(shape)
    random.shuffle(picked)  # the first was the freest to choose
    return tuple(picked)


def pick_polygons(random: Random, number: int, is_large: bool) -> tuple[Shape, ...]:
    """Regular ones, for training. They may be much alike, as long as their corners show."""
    corners = random.sample((3, 4, 5, 6, 7, 10, 28) if is_large else (3, 4, 5, 6, 28), number)
    return tuple(shape_named(f"polygon {each} 0 0") for each in corners)


def pick_bilateral(random: Random, split: str, number: int) -> tuple[Shape, ...]:
    picked: list[Shape] = []
    while len(picked) < number:
        [shape] = pick_shapes(random, split, 1)
        if shape.is_bilateral and all(shape.differs_from(other, in_every_pose=True) for other in picked):
            picked.append(shape)
    return tuple(picked)


@cache
def _library(split: str, posed: bool) -> list[str]:
    """Regular outlines go to a split by a hash of their names. Random ones have seeds for each split."""
    size = LIBRARY_SIZES[split]
    first_seed = list(LIBRARY_SIZES).index(split) * 10**6
    if posed:
        names = (f"{family} {seed}" for seed in count(first_seed) for family in ("tiles", "jagged"))
        asymmetric = (name for name in names if _is_own(name, split) and Shape(name).is_asymmetric)
        return [next(asymmetric) for _ in range(size // 5)]
    regular = [name for name in _regular_names() if _is_own(name, split)]
    random = Random(split)
    names = (
        random.choice(
            [f"tiles {seed}", f"jagged {seed}", *(f"blob {folds} {seed % 2} {seed}" for folds in (1, 1, 2, 3))]
        )
        for seed in count(first_seed)
    )
    irregular = (name for name in names if _is_own(name, split))
    return regular * 2 + [next(irregular) for _ in range(size)]


def _is_own(name: str, split: str) -> bool:
    """Few sets of tiles exist, so they go by their outline, in whichever pose."""
    family, *numbers = name.split()
    if family in ("jagged", "blob"):
        return True
    if name in CLASSICS:
        return False
    identity = _canonical_tiles(frozenset(_grow_tiles(int(numbers[0])))) if family == "tiles" else name
    return {0: "validation", 1: "test"}.get(int(digest(identity), 16) % 8, "train") == split


def _regular_names() -> list[str]:
    ranges = {
        "polygon": ((3, 4, 5, 6, 7, 28), (0, 1), (0, 1, 2)),
        "star": (range(3, 9), range(3)),
        "rosette": (range(3, 9), range(2)),
        "pie": (range(2, 11), range(4)),
        "cross": (range(3),),
        "arrow": (range(3), range(3), range(4)),
        "crescent": (range(2), range(4)),
    }
    names = [" ".join(map(str, (family, *each))) for family, numbers in ranges.items() for each in product(*numbers)]
    return [name for name in names if not name.startswith("polygon 28 1")]  # a turned circle is a circle


def _around(number: int) -> Array:
    """Points on the unit circle, clockwise from the top."""
    return -1j * np.exp(2j * np.pi * np.arange(number) / number)


def _polygon(corners: int, turned: int, stretch: int) -> Array:
    """A square stands on a side and the others on their base, unless they are `turned` by half a side."""
    points = _around(corners) * np.exp(1j * np.pi / corners * (turned + (corners % 4 == 0)))
    return points.real * (0.6 if stretch == 1 else 1) + 1j * points.imag * (0.6 if stretch == 2 else 1)


def _star(points: int, depth: int) -> Array:
    return _around(2 * points) * np.tile([1, (0.62, 0.42, 0.28)[depth] * min(1, points / 4.5)], points)


def _rosette(petals: int, depth: int) -> Array:
    points = _around(6 * petals)
    return points * (1 - (0.3, 0.55)[depth] * (1 - np.abs(np.cos(np.arange(6 * petals) * np.pi / 6))))


def _pie(twelfths: int, quarter: int) -> Array:
    return np.append(np.exp(2j * np.pi * np.arange(2 * twelfths + 1) / 24), 0) * 1j**quarter


def _cross(width: int) -> Array:
    half = (0.2, 0.33, 0.5)[width]
    arm = np.array([half - 1j, half - half * 1j, 1 - half * 1j])
    return np.concatenate([arm * 1j**quarter for quarter in range(4)])


def _arrow(shaft: int, head: int, quarter: int) -> Array:
    half = (0.2, 0.35, 0.5)[shaft]
    neck = (-0.3, 0.0, 0.3)[head]
    side = np.array([0.85 + neck * 1j, half + neck * 1j, half + 1j])
    return np.concatenate([[-1j], side, -side.conj()[::-1]]) * 1j**quarter


def _crescent(width: int, quarter: int) -> Array:
    arc = np.exp(1j * np.linspace(-2.1, 2.1, 13))
    inner = (
        arc[0].real + (arc.real - arc[0].real) * (0.6, 0.35)[width] + 1j * np.linspace(arc[0].imag, arc[-1].imag, 13)
    )
    return np.concatenate([arc, inner[-2:0:-1]]) * 1j**quarter


def _blob(folds: int, mirrored: int, seed: int) -> Array:
    """A smooth outline that repeats `folds` times around."""
    random = np.random.default_rng([0, seed])
    steps = 30
    orders = folds * np.arange(1, max(2, 5 // folds) + 1)[:, None]
    phases = np.pi * random.integers(2, size=orders.shape) if mirrored else random.uniform(0, 7, orders.shape)
    waves = (random.random(orders.shape) * np.cos(orders * 2 * np.pi * np.arange(steps) / steps + phases)).sum(axis=0)
    return _around(steps) * (1 + random.uniform(0.2, 0.6) * waves / np.abs(waves).max())


def _jagged(seed: int) -> Array:
    random = np.random.default_rng([1, seed])
    corners = int(random.integers(4, 9))
    nudges = np.exp(1j * random.uniform(-2, 2, corners) / corners)
    return _around(corners) * nudges * random.uniform(0.3, 1, corners)


def _tiles(seed: int) -> Array:
    """A polyomino."""
    cells = _grow_tiles(seed)
    picture = np.zeros((13, 13), np.uint8)
    for cell in cells:
        picture[int(cell.imag) + 6, int(cell.real) + 6] = 1
    [contour], _ = cv2.findContours(picture.repeat(8, 0).repeat(8, 1), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    corners = (contour[:, 0] / 8).round() @ [1, 1j]
    return corners[corners != np.roll(corners, 1)]


def _grow_tiles(seed: int) -> list[complex]:
    random = Random(seed)
    cells = [0j]
    size = random.randint(3, 7)
    while len(cells) < size:
        cell = random.choice(cells) + random.choice([1, -1, 1j, -1j])
        if cell not in cells:
            cells.append(cell)
    return cells


@cache
def _canonical_tiles(tiles: frozenset[complex]) -> list[tuple[int, int]]:
    poses = []
    for mirrored, quarter in product((False, True), range(4)):
        cells = [(cell.conjugate() if mirrored else cell) * 1j**quarter for cell in tiles]
        left = min(cell.real for cell in cells)
        top = min(cell.imag for cell in cells)
        poses.append(sorted((round(cell.real - left), round(cell.imag - top)) for cell in cells))
    return min(poses)


FAMILIES: dict[str, Callable[..., Array]] = {
    "polygon": _polygon,
    "star": _star,
    "rosette": _rosette,
    "pie": _pie,
    "cross": _cross,
    "arrow": _arrow,
    "crescent": _crescent,
    "blob": _blob,
    "jagged": _jagged,
    "tiles": _tiles,
}


def _centre(points: Array) -> complex:
    """That of its area."""
    moments = cv2.moments(np.column_stack([points.real, points.imag]).astype(np.float32))
    return complex(moments["m10"], moments["m01"]) / moments["m00"]


def _mask(outline: Array) -> int:
    """The pixels that it covers, as the bits of an integer."""
    canvas = np.zeros((MASK_SIDE, MASK_SIDE), np.uint8)
    corners = ((outline + 1 + 1j) * (MASK_SIDE - 1) / 2 * 16).view(float).reshape(-1, 2).astype(np.int32)
    cv2.fillPoly(canvas, [corners], [1], shift=4)
    return int.from_bytes(np.packbits(canvas).tobytes())


def _difference(one: int, other: int) -> float:
    return (one ^ other).bit_count() / (one | other).bit_count()
