"""The hooks that a plugin may implement. Each is optional."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pluggy
from pydantic import BaseModel

hookspec = pluggy.HookspecMarker("analogyzoo")
hookimpl = pluggy.HookimplMarker("analogyzoo")


class FileFormat(NamedTuple):
    """A kind of file that holds one puzzle, or one run's grades."""

    name: str
    suffixes: tuple[str, ...]
    """In lower case, with the dot. A folder's is `/`."""
    reader: str
    """`package.module:function`, from a `Path` to what it holds, or to None if the file is of another kind."""


class Published(NamedTuple):
    """A figure from a paper, on the split that the benchmark scores."""

    model: str
    benchmark: str
    accuracy: float
    """From 0 to 1."""
    supervision: str
    source: str

    @classmethod
    def read(cls, path: Path) -> Iterator[Published]:
        """From a CSV with `model`, `supervision`, `source`, and a column of percentages for each benchmark."""
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                model, supervision, source = (row.pop(key) for key in ("model", "supervision", "source"))
                for benchmark, percent in row.items():
                    if percent:
                        yield cls(model, benchmark, float(percent) / 100, supervision, source)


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
    def analogyzoo_tracks(self) -> Iterable[Path]:
        """Folders of fixed protocols. Each holds `track.yaml`, recipes in `designs`, and their `results`."""
        raise NotImplementedError

    @hookspec
    def analogyzoo_formats(self) -> Iterable[FileFormat]:
        """The kinds of puzzle file that it lets `solve` read."""
        raise NotImplementedError

    @hookspec
    def analogyzoo_grade_formats(self) -> Iterable[FileFormat]:
        """The kinds of file in which others have recorded a run's grades. Such a reader gives `Grades`, or None."""
        raise NotImplementedError

    @hookspec
    def analogyzoo_published(self) -> Iterable[Published]:
        """Published figures, which a leaderboard shows on request and never ranks."""
        raise NotImplementedError
