"""The shipped recipes: every YAML file in this folder."""

from collections.abc import Iterable
from pathlib import Path

from analogyzoo.plugin import hookimpl


@hookimpl
def analogyzoo_recipes() -> Iterable[Path]:
    return Path(__file__).parent.glob("*.yaml")
