"""The `analogyzoo` command. Each subcommand is a thin call into a Python function."""

import sys

import typer

from analogyzoo.cli import data, evaluate, export, leaderboard, listing, predict, show, solve, train
from analogyzoo.errors import ZooError
from analogyzoo.progress import console

app = typer.Typer(
    help="A model zoo for visual analogy reasoning.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("list")(listing.command)
app.command("show")(show.command)
app.command("train")(train.command)
app.command("eval")(evaluate.command)
app.command("leaderboard")(leaderboard.command)
app.command("solve")(solve.command)
app.command("predict")(predict.command)
app.command("export")(export.command)
app.add_typer(data.app, name="data")


def main() -> None:
    try:
        app(prog_name="analogyzoo")
    except (ZooError, OSError) as error:
        console.print(f"Error: {error}")
        sys.exit(1)
