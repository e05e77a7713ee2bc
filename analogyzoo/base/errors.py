"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class ZooError(Exception):
    """A mistake that the user can mend. Its message names the cause and the remedy."""


class NoData(ZooError):
    """A benchmark's files, or one of its splits, are not there."""


class WrongData(ZooError):
    """The files are sound, but are not the benchmark that was asked for. One such file settles it."""


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is not among `known`, and offer the nearest valid name."""
    names = sorted(known)
    nearest = get_close_matches(str(name), names, n=1, cutoff=0.4)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    listing = f" Known: {', '.join(names)}." if 0 < len(names) <= 25 else ""
    return f"unknown {what} '{name}'.{hint}{listing}"
