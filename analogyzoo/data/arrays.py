"""NumPy archives, read without unpickling."""

import io
import zipfile
import zlib

import numpy as np

from analogyzoo.data.split import Array
from analogyzoo.errors import ZooError

MAX_ARRAY_BYTES = 64 * 2**20
"""Twenty times the largest benchmark array."""


def read_arrays(content: bytes, *keys: str) -> list[Array]:
    """The named arrays of an `.npz` file."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return [_read(archive, key) for key in keys]
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, MemoryError) as error:
        raise ZooError(f"not an intact .npz file ({error})") from None


def _read(archive: zipfile.ZipFile, key: str) -> Array:
    if (name := f"{key}.npy") not in archive.namelist():
        raise ZooError(f"has no array `{key}`")
    if archive.getinfo(name).file_size > MAX_ARRAY_BYTES:
        raise ZooError(f"`{key}` is larger than the limit of {MAX_ARRAY_BYTES >> 20} MB")
    return np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
