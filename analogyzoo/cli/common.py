"""Arguments and output that several commands share."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

RecipeArgument = Annotated[str, typer.Argument(metavar="RECIPE", help="A shipped recipe's name, or a file.")]
ModelArgument = Annotated[
    str, typer.Argument(metavar="MODEL", help="A bundled model, a folder that `train` wrote, or a Hub id.")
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

output = Console(markup=False, highlight=False, emoji=False)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def free_name(folder: Path, stem: str) -> Path:
    """Never the name of an existing file, which may be a puzzle or another puzzle's drawing."""
    folder.mkdir(parents=True, exist_ok=True)
    path, copy = folder / f"{stem}.png", 1
    while path.exists():
        copy += 1
        path = folder / f"{stem}-{copy}.png"
    return path
