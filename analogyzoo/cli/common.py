"""Arguments and output that several commands share."""

import json
from typing import Annotated

import typer
from rich.console import Console

RecipeArgument = Annotated[str, typer.Argument(metavar="RECIPE", help="A shipped recipe's name, or a file.")]
ModelArgument = Annotated[str, typer.Argument(metavar="MODEL", help="A bundled model, or a folder that `train` wrote.")]
OverridesArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Changes such as train.steps=100.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
LimitOption = Annotated[int | None, typer.Option(min=1, help="Score at most this many puzzles, across slices.")]

output = Console(markup=False, highlight=False, emoji=False)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))
