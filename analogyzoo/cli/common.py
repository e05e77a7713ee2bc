"""Arguments and output that several commands share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from analogyzoo.base.errors import Interrupted, Stopped, ZooError
from analogyzoo.base.progress import console

RecipeArgument = Annotated[str, typer.Argument(metavar="RECIPE", help="A shipped recipe's name, or a file.")]
ModelArgument = Annotated[
    str, typer.Argument(metavar="MODEL", help="A bundled model, a folder that `train` wrote, or a Hub id.")
]
SolverArgument = Annotated[
    str,
    typer.Argument(metavar="MODEL", help="A saved model, a file of answers, or a solver's name or YAML file."),
]
BenchmarkArgument = Annotated[
    str, typer.Argument(metavar="BENCHMARK", help="NAME, NAME=PATH, or a YAML file of its options.")
]
BenchmarkOptionsArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="The benchmark's options.")
]
OverridesArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Changes such as train.steps=100.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
LimitOption = Annotated[int | None, typer.Option(min=1, help="Score at most this many puzzles, across slices.")]

OverwriteOption = Annotated[
    bool, typer.Option("--overwrite", help="Let --out replace a file that this command did not write.")
]

output = Console(markup=False, highlight=False, emoji=False)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


@contextmanager
def advising(how_to_resume: str) -> Iterator[None]:
    """Tells how this command goes on after training has stopped."""
    try:
        yield
    except Stopped as error:
        raise ZooError(f"{error} {how_to_resume}") from None
    except Interrupted as interruption:
        console.print(f"{interruption} {how_to_resume}")
        raise


def free_name(folder: Path, stem: str) -> Path:
    """Never the name of an existing file, which may be a puzzle or another puzzle's drawing."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{stem}.png"
    copy = 1
    while path.exists():
        copy += 1
        path = folder / f"{stem}-{copy}.png"
    return path
