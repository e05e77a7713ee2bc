"""NumPy archives, read without unpickling."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from math import prod
from tokenize import TokenError

import numpy as np

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError

MAX_ARRAY_BYTES = 64 * 2**20
"""Twenty times the largest benchmark array."""


class Arrays(dict[str, Array]):
    def __missing__(self, key: str) -> Array:
        raise ZooError(f"has no array `{key}`")


def read_arrays(content: bytes, keys: Iterable[str]) -> Arrays:
    """Those of the named arrays that an `.npz` file has."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return Arrays((key, _read(archive, key)) for key in keys if f"{key}.npy" in archive.namelist())
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, MemoryError, TokenError) as error:
        raise ZooError(f"not an intact .npz file ({error})") from None


def _read(archive: zipfile.ZipFile, key: str) -> Array:
    if archive.getinfo(f"{key}.npy").file_size > MAX_ARRAY_BYTES:
        raise ZooError(f"`{key}` is larger than the limit of {MAX_ARRAY_BYTES >> 20} MB")
    return np.lib.format.read_array(io.BytesIO(archive.read(f"{key}.npy")), allow_pickle=False)


def grey_panels(image: Array) -> Array:
    """Checks that an array holds square panels, and gives them as uint8 `[P, H, W]`."""
    if image.ndim != 3 or image.shape[1] != image.shape[2] or not prod(image.shape) or image.dtype.kind not in "iu":
        raise ZooError(f"`image` should be square panels of whole numbers, not {image.dtype} {image.shape}")
    if image.dtype != np.uint8 and not 0 <= image.min() <= image.max() <= 255:
        raise ZooError("`image` has values outside 0 to 255")
    return image.astype(np.uint8, copy=False)
