from pathlib import Path
from typing import Annotated

import typer

from analogyzoo.cli.common import ModelArgument


def command(
    model: ModelArgument,
    out: Annotated[Path, typer.Option(help="A new folder.")],
    half: Annotated[bool, typer.Option("--half", help="Store the weights as float16.")] = False,
) -> None:
    """Copy a model into a folder to share, without its optimiser and without your paths."""
    from analogyzoo.sharing import export

    print(export(model, out, half))
