from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from analogyzoo.cli.common import JsonOption, LimitOption, output
from analogyzoo.errors import ZooError


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"


def command(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MODEL]... [KEY=VALUE]...",
            help="Models, by default the bundled ones; and changes to the recipes.",
        ),
    ] = None,
    recipe: Annotated[list[str] | None, typer.Option(help="Train this on each benchmark. Repeatable.")] = None,
    benchmark: Annotated[
        list[str] | None, typer.Option(help="NAME or NAME=PATH; by default the embedded ones. Repeatable.")
    ] = None,
    format: Format = Format.table,
    json: JsonOption = False,
    limit: LimitOption = None,
    out: Annotated[Path | None, typer.Option(help="Keep runs and results here, not in the cache.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what is left to train and to score.")] = False,
) -> None:
    """Compare models and recipes across benchmarks. Finished cells are reused."""
    from analogyzoo.leaderboard import build_leaderboard, formats

    overrides = [each for each in arguments or () if "=" in each and not Path(each).expanduser().is_dir()]
    models = [each for each in arguments or () if each not in overrides]
    board = build_leaderboard(models, recipe or (), benchmark or (), overrides, limit, out, dry_run)
    writers = {Format.json: formats.to_json, Format.csv: formats.to_csv, Format.markdown: formats.to_markdown}
    if writer := writers.get(Format.json if json else format):
        print(writer(board), end="")
    else:
        output.print(formats.to_table(board))
    if failures := board.failures():
        raise ZooError("\n  ".join(["some cells failed.", *failures]))
