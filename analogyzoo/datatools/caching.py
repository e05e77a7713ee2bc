"""The cache's size, and clearing it. Users may point the cache anywhere, so only what we wrote is removed."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from analogyzoo.base.cache import cache_folder
from analogyzoo.base.progress import console
from analogyzoo.datatools.downloading import remove_downloads

HASH = "[0-9a-f]{16}"
REBUILT = {
    "tables": rf"\.?.+-(train|validation|test)-{HASH}(\.lock|\.partial)?",
    "listings": rf"{HASH}(\.json)?",
    "memos": rf"{HASH}\.json",
    "leaderboard/results": rf".+--.+--{HASH}\.json",
}
"""Each folder whose content can be made again, with the names that we give to what is in it."""
PARTS = ("downloads", "leaderboard", "listings", "memos", "replies", "tables")


def cache_sizes() -> dict[str, int]:
    """The bytes in each of its parts."""
    parts = [cache_folder() / name for name in PARTS if (cache_folder() / name).exists()]
    return {part.name: sum(file.stat().st_size for file in part.rglob("*") if file.is_file()) for part in parts}


def clear_cache(downloads: bool = False) -> None:
    """Remove what can be converted or scored again, and on request the downloads. Runs and replies stay."""
    for name, pattern in REBUILT.items():
        folder = cache_folder() / name
        for path in folder.glob("*"):
            if re.fullmatch(pattern, path.name):
                _remove(path)
        with suppress(OSError):  # it holds somebody's own files
            folder.rmdir()
    for folder in cache_folder().glob("downloads/*/") if downloads else ():
        remove_downloads(folder)
        if folder.exists():
            console.print(f"{folder} stays, for it holds files that are not on record as downloads.")


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()
