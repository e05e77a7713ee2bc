"""The `analogyzoo` command. Each subcommand is a thin call into a Python function."""

import sys
from argparse import ArgumentParser
from pathlib import Path

import typer

from analogyzoo.base.errors import ZooError
from analogyzoo.base.garbage import collect_rarely
from analogyzoo.base.progress import console
from analogyzoo.cli import (
    data,
    evaluate,
    explain,
    leaderboard,
    listing,
    plugin,
    predict,
    share,
    show,
    solve,
    speed,
    train,
)
lazy from analogyzoo.recipe.registry import installed

app = typer.Typer(
    help="A model zoo for visual analogy reasoning.",
    epilog="With any command, --plugin FILE.py loads one local file as a plugin.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("list")(listing.command)
app.command("show")(show.command)
app.command("train")(train.command)
app.command("eval")(evaluate.command)
app.command()(leaderboard.leaderboard)
app.command()(leaderboard.sweep)
app.command("solve")(solve.command)
app.command("predict")(predict.command)
app.command("explain")(explain.command)
app.command("speed")(speed.command)
app.command()(share.export)
app.command()(share.push)
app.add_typer(data.app, name="data")
app.add_typer(plugin.app, name="plugin")


def main() -> None:
    collect_rarely()
    anywhere = ArgumentParser(prog="analogyzoo", add_help=False, allow_abbrev=False)
    anywhere.add_argument("--plugin", action="append", default=[], type=Path)
    given, arguments = anywhere.parse_known_args()
    try:
        for file in given.plugin:
            installed().register_file(file.expanduser())
        app(arguments, prog_name="analogyzoo")
    except (ZooError, OSError, MemoryError) as error:
        console.print(f"Error: {_cause(error)}")
        sys.exit(1)


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "this needs more memory than the limit of this machine allows."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
