"""The cache folder, which holds converted data, downloads and leaderboard cells."""

import errno
import json
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from rich.filesize import decimal

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import write_text


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "analogyzoo"
    return Path(os.environ.get("ANALOGYZOO_CACHE") or default).expanduser()


def make_writable(folder: Path) -> None:
    """Create a folder before work that will be saved in it. If it is the cache's, a failure says so."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        if not folder.is_relative_to(cache_folder()):
            raise ZooError(f"{folder} cannot be written to ({error.strerror}).") from None
        raise ZooError(
            f"the cache {cache_folder()} cannot be written to ({error.strerror}). "
            "Set ANALOGYZOO_CACHE to a folder that can."
        ) from None


def memo_path(key: str) -> Path:
    return cache_folder() / "memos" / f"{key}.json"


def memoised[T](key: str, compute: Callable[[], T]) -> T:
    """A JSON value that is slow to compute, kept under a hash of all that it depends on."""
    with suppress(OSError, ValueError):
        return json.loads(memo_path(key).read_bytes())
    value = compute()
    with suppress(OSError):  # a read-only cache only costs time
        write_text(memo_path(key), json.dumps(value))
    return value


def check_room(folder: Path, needed: int) -> None:
    """Raises what a full disk would, but before the work and not after it."""
    free = shutil.disk_usage(folder).free
    if needed > free:
        problem = f"this needs about {decimal(needed)}, and {decimal(free)} is free."
        raise OSError(errno.ENOSPC, f"{problem} Make room, or move the cache with ANALOGYZOO_CACHE", str(folder))
