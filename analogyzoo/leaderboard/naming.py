"""Tells rows and columns of one name apart, by what differs between them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from analogyzoo.base.trees import as_typed, differing_keys

MOST_KEYS = 3


def told_apart(names: Sequence[str], *details: Sequence[dict[str, Any]]) -> list[str]:
    """Each of `details` has flat settings for every name. A later one serves only where the earlier ones tie."""
    titles = list(names)
    for settings in details:
        for title in _repeated(titles):
            places = [place for place, each in enumerate(titles) if each == title]
            keys = _telling_keys([settings[place] for place in places])
            for place in places:
                titles[place] = " ".join([title, *(_shown(key, place, places, settings) for key in keys)]).strip()
    for title in _repeated(titles):  # the very same thing, given twice
        places = [place for place, each in enumerate(titles) if each == title]
        for number, place in enumerate(places[1:], 2):
            titles[place] = f"{title} (copy {number})"
    return titles


def _repeated(titles: list[str]) -> list[str]:
    return [title for title, count in Counter(titles).items() if count > 1]


def _telling_keys(alternatives: list[dict[str, Any]]) -> list[str]:
    """All that differ. Of many, only those that tell more alternatives apart than the keys before them."""
    keys = differing_keys(alternatives)
    if len(keys) <= MOST_KEYS:
        return keys

    def kinds(chosen: list[str]) -> int:
        return len({as_typed([settings.get(key) for key in chosen]) for settings in alternatives})

    return [key for place, key in enumerate(keys) if kinds(keys[: place + 1]) > kinds(keys[:place])]


def _shown(key: str, place: int, places: list[int], settings: Sequence[dict[str, Any]]) -> str:
    value = settings[place].get(key)
    if key != "path":
        return f"{key}={as_typed(value)}"
    if value is None:
        return ""
    others = [PurePath(settings[other].get(key) or "").parts for other in places if settings[other].get(key) != value]
    parts = PurePath(value).parts
    depth = next(
        (depth for depth in range(1, len(parts)) if all(other[-depth:] != parts[-depth:] for other in others)),
        len(parts),
    )
    return f"({PurePath(*parts[-depth:]).as_posix()})"
