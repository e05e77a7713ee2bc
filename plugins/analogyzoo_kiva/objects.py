"""The objects that trials show. Each belongs to one split only."""

from abc import ABC, abstractmethod
from functools import lru_cache
from pathlib import Path, PurePosixPath
from random import Random

import cv2
import numpy as np

from analogyzoo.data import Array, Source, digest, open_image
from analogyzoo.plugin import ZooError
from analogyzoo_kiva.procedural import invent_object

SPLITS = ("train", "validation", "test")


class Objects(ABC):
    names: dict[str, list[str]]
    """By split."""
    stamp: str = ""

    def __init__(self) -> None:
        self._asymmetries: dict[str, float] = {}

    @abstractmethod
    def ink(self, name: str) -> Array:
        """uint8 `[side, side, 4]`: how much it darkens a white ground in red, green and blue, and its opacity."""

    def pick_two(self, random: Random, split: str, min_asymmetry: float) -> tuple[str, str]:
        names = self.names[split]
        picked: list[str] = []
        draws = (random.choice(names) for _ in range(50 * len(names)))
        for name in draws:
            if name not in picked and (not min_asymmetry or self._asymmetry(name) >= min_asymmetry):
                picked.append(name)
                if len(picked) == 2:
                    return picked[0], picked[1]
        raise ZooError(
            f"objects: fewer than two of the {split} objects are asymmetric enough to flip or turn. Add more."
        )

    def _asymmetry(self, name: str) -> float:
        if name not in self._asymmetries:
            self._asymmetries[name] = asymmetry(self.ink(name))
        return self._asymmetries[name]


class ProceduralObjects(Objects):
    def __init__(self, seed: int) -> None:
        super().__init__()
        sizes = zip(SPLITS, (3000, 300, 300), strict=True)
        self.names = {split: [f"{seed}/{split}/{index}" for index in range(size)] for split, size in sizes}

    def ink(self, name: str) -> Array:
        return _procedural_ink(name)


@lru_cache(maxsize=4096)
def _procedural_ink(name: str) -> Array:
    seed, split, index = name.split("/")
    return _ink(invent_object(int(seed), SPLITS.index(split), int(index)))


class FolderObjects(Objects):
    """Files with the same pixels, or the same name in any case, count as one object. Splits are 70:15:15."""

    SIDE = 300
    FEWEST = 6

    def __init__(self, path: Path) -> None:
        super().__init__()
        source = Source.at(path)
        files = [name for name in source.names if name.lower().endswith(".png")]
        self._inks: dict[str, Array] = {}
        stems = set()
        for file, content in sorted(source.read(files)):
            try:
                picture = np.array(open_image(content).convert("RGBA").resize((self.SIDE, self.SIDE)))
            except ZooError as error:
                raise ZooError(f"{source.show(file)}: {error}.") from None
            if picture[..., 3].all():  # no transparency, so white is the ground
                picture[..., 3] = 255 * (picture[..., :3].min(axis=2) < 250)
            ink = _ink(picture)
            stem = PurePosixPath(file).stem.lower()
            if not ink[..., :3].any():
                raise ZooError(f"{source.show(file)}: the picture is blank.")
            if stem not in stems:
                self._inks[digest(ink.tobytes())] = ink
            stems.add(stem)
        names = sorted(self._inks)
        if len(names) < self.FEWEST:
            raise ZooError(f"objects: {path} has {len(names)} distinct PNGs, and three splits need {self.FEWEST}.")
        held = max(2, round(0.15 * len(names)))
        self.names = {"test": names[:held], "validation": names[held : 2 * held], "train": names[2 * held :]}
        self.stamp = digest(names)

    def ink(self, name: str) -> Array:
        return self._inks[name]


def _ink(picture: Array) -> Array:
    inverse = picture.copy()
    inverse[..., :3] = 255 - picture[..., :3]
    return cv2.cvtColor(inverse, cv2.COLOR_RGBA2mRGBA)


def asymmetry(ink: Array) -> float:
    """The least share of its ink that any of the 15 flips and turns about its centre of ink changes."""
    side = 48
    small = cv2.resize(ink, (side, side), interpolation=cv2.INTER_AREA)[..., :3].astype(np.float32)
    moments = cv2.moments(small.sum(axis=2))
    centre = np.array([moments["m10"], moments["m01"]]) / max(moments["m00"], 1)

    def turned(angle: int) -> Array:
        matrix = cv2.getRotationMatrix2D(centre.tolist(), angle, 1)
        matrix[:, 2] = matrix[:, 2] + ((side - 1) / 2 - centre)
        return cv2.warpAffine(small, matrix, (side, side))

    quarters = [np.rot90(picture, turns) for picture in (turned(0), turned(45)) for turns in range(4)]
    upright, *others = quarters + [picture[:, ::-1] for picture in quarters]
    return float(np.abs(np.stack(others) - upright).sum(axis=(1, 2, 3)).min() / max(upright.sum(), 1))
