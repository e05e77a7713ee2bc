"""Reads one puzzle from pictures that a program holds: PIL images, arrays and paths."""

import io
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from analogyzoo.base.errors import ZooError
from analogyzoo.base.task import Grid
from analogyzoo.data.pictures.reading import PictureReader
from analogyzoo.data.readers.questions import MOST_PICTURES
from analogyzoo.data.readers.sources import check_size
from analogyzoo.data.split import Question

Picture = Any
"""A PIL image, a path, or an array or tensor `[H, W]`, `[H, W, channels]` or `[channels, H, W]`."""
CHANNELS = (1, 3, 4)


def question_from(
    context: Picture | Iterable[Picture],
    choices: Picture | Iterable[Picture] | None,
    grids: Sequence[Grid],
    grid: Grid | None = None,
) -> Question:
    """Either may be one picture of them all. With no choices, the context's picture has them too."""
    groups = {"context": _listed(context), "choices": [] if choices is None else _listed(choices)}
    if not groups["context"] or (len(groups["context"]) > 1 and not groups["choices"]):
        raise ZooError("a puzzle needs both its `context` and its `choices`")
    if sum(map(len, groups.values())) > MOST_PICTURES:
        raise ZooError(f"the puzzle is past the limit of {MOST_PICTURES} pictures")
    files = {}
    names: dict[str, list[str]] = {role: [] for role in groups}
    for role, pictures in groups.items():
        for place, picture in enumerate(pictures):
            name = str(picture) if _is_path(picture) else f"{role}[{place}]"
            names[role].append(name)
            files[name] = _encoded(picture, name)
    question = PictureReader(files, grids, grid).read(names["context"], names["choices"])
    is_named = len(groups["choices"]) < 2 or all(map(_is_path, groups["choices"]))
    return question if is_named else question._replace(names=())


def _is_path(picture: Picture) -> bool:
    return isinstance(picture, str | PathLike)


def _listed(pictures: Any) -> list[Picture]:
    """An array of three axes is a stack of grey pictures, unless it ends in channels."""
    shape = list(getattr(pictures, "shape", ()))
    is_one_array = len(shape) == 2 or (len(shape) == 3 and shape[2] in CHANNELS)
    return [pictures] if is_one_array or _is_path(pictures) or not isinstance(pictures, Iterable) else list(pictures)


def _encoded(picture: Picture, name: str) -> bytes:
    """As a file's bytes, so that it meets the same checks as a file does."""
    if _is_path(picture):
        path = Path(picture).expanduser()
        if not path.is_file():
            raise ZooError(f"there is no file {name}")
        check_size(path.stat().st_size, f"{name}: ")
        return path.read_bytes()
    image = ImageOps.exif_transpose(picture) if isinstance(picture, Image.Image) else _from_array(picture, name)
    file = io.BytesIO()
    (image.convert("RGBA") if image.has_transparency_data else image).save(file, "TIFF")
    return file.getvalue()


def _from_array(picture: Picture, name: str) -> Image.Image:
    pixels = np.asarray(picture.detach().cpu() if hasattr(picture, "detach") else picture)
    if pixels.ndim == 3 and pixels.shape[2] not in CHANNELS and pixels.shape[0] in CHANNELS:
        pixels = pixels.transpose(1, 2, 0)
    is_shaped = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in CHANNELS)
    if not (is_shaped and pixels.size and pixels.dtype.kind in "biuf"):
        raise ZooError(f"{name} is no picture: give a PIL image, a path, or an array [H, W] or [H, W, channels]")
    is_scaled = pixels.dtype.kind == "b" or (pixels.dtype.kind == "f" and pixels.max() <= 1)
    levels = pixels * 255.0 if is_scaled else pixels
    is_whole = is_scaled or np.array_equal(pixels, pixels.round())
    if not (is_whole and 0 <= levels.min() <= levels.max() <= 255):
        raise ZooError(f"{name} should hold whole numbers from 0 to 255, or floats from 0 to 1")
    levels = levels.round().astype(np.uint8)
    return Image.fromarray(levels[..., 0] if levels.shape[2:] == (1,) else levels)
