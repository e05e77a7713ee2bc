"""The cache's size, and clearing it."""

import shutil

from analogyzoo.base.storage import cache_folder

REBUILT = ("tables", "listings")


def cache_sizes() -> dict[str, int]:
    """The bytes in each of its parts."""
    parts = sorted(part for part in cache_folder().glob("*") if part.name in (*REBUILT, "downloads", "leaderboard"))
    return {part.name: sum(file.stat().st_size for file in part.rglob("*") if file.is_file()) for part in parts}


def clear_cache(downloads: bool = False) -> None:
    """Remove what can be converted again, and on request the downloads. Trained runs always stay."""
    for name in (*REBUILT, "downloads") if downloads else REBUILT:
        if (cache_folder() / name).exists():
            shutil.rmtree(cache_folder() / name)
