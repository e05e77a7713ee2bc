"""The hooks that a plugin may implement. Each is optional."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pluggy
from pydantic import BaseModel

hookspec = pluggy.HookspecMarker("analogyzoo")
hookimpl = pluggy.HookimplMarker("analogyzoo")


class FileFormat(NamedTuple):
    """A kind of file that holds one puzzle."""

    name: str
    suffixes: tuple[str, ...]
    """In lower case, with the dot. A folder's is `/`."""
    reader: str
    """`package.module:function`, from a `Path` to a `Question`, or to None if the file is of another kind."""


class Published(NamedTuple):
    """A figure from a paper, on the split that the benchmark scores."""

    model: str
    benchmark: str
    accuracy: float
    """From 0 to 1."""
    supervision: str
    source: str


class Hooks:
    @hookspec
    def analogyzoo_components(self) -> Iterable[type[BaseModel]]:
        """The options classes of the plugin's encoders, reasoners, losses, benchmarks and solvers."""
        raise NotImplementedError

    @hookspec
    def analogyzoo_recipes(self) -> Iterable[Path]:
        """Recipe files. Each is known by its stem, and described by its first comment."""
        raise NotImplementedError

    @hookspec
    def analogyzoo_models(self) -> Iterable[Path]:
        """Bundled model folders. Each is known by its name."""
        raise NotImplementedError

    @hookspec
    def analogyzoo_default_model(self) -> str:
        """The bundled model that `solve` uses when none is named. Only one plugin may give it."""
        raise NotImplementedError

    @hookspec
    def analogyzoo_formats(self) -> Iterable[FileFormat]:
        """The kinds of puzzle file that it lets `solve` read."""
        raise NotImplementedError

    @hookspec
    def analogyzoo_published(self) -> Iterable[Published]:
        """Published figures, which a leaderboard shows on request and never ranks."""
        raise NotImplementedError
