"""The exceptions that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches

RERUN = "Run the same command again to go on."
"""How a leaderboard or a sweep resumes."""


class ZooError(Exception):
    """A mistake that the user can mend. Its message names the cause and the remedy."""


class NoData(ZooError):
    """A benchmark's files, or one of its splits, are not there."""


class WrongData(ZooError):
    """The files are sound, but are not the benchmark that was asked for. One such file settles it."""


class Stopped(ZooError):
    """Training cannot go on for now, and its last checkpoint is intact. Each command says how it resumes."""


class Interrupted(KeyboardInterrupt):
    """Training was asked to stop, and has saved."""


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is not among `known`, and offer the nearest valid name."""
    names = sorted(known)
    nearest = get_close_matches(str(name), names, n=1, cutoff=0.4)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    listing = f" Known: {', '.join(names)}." if 0 < len(names) <= 25 else ""
    return f"unknown {what} '{name}'.{hint}{listing}"
