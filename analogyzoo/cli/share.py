from pathlib import Path
from typing import Annotated

import typer

from analogyzoo.cli.common import ModelArgument
lazy from analogyzoo.models import sharing

Half = Annotated[bool, typer.Option("--half", help="Store the weights as float16.")]


def export(
    model: ModelArgument,
    out: Annotated[Path, typer.Option(help="A new folder.")],
    half: Half = False,
) -> None:
    """Copy a model into a folder to share, without its optimiser and without your paths."""
    print(sharing.export(model, out, half))


def push(
    model: ModelArgument,
    hub_id: Annotated[str, typer.Argument(metavar="OWNER/NAME")],
    public: Annotated[bool, typer.Option("--public", help="Let everyone see it.")] = False,
    half: Half = False,
) -> None:
    """Upload a model to the Hugging Face Hub, privately unless told otherwise."""
    print(sharing.push(model, hub_id, public, half))
