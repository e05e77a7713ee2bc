"""The shipped recipes, which are the YAML files in this folder, and the tracks."""

from collections.abc import Iterable
from pathlib import Path

from analogyzoo.plugin import hookimpl


@hookimpl
def analogyzoo_recipes() -> Iterable[Path]:
    return Path(__file__).parent.glob("*.yaml")


@hookimpl
def analogyzoo_tracks() -> Iterable[Path]:
    return Path(__file__).parent.glob("tracks/*")
