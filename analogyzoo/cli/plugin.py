from pathlib import Path
from typing import Annotated

import typer

from analogyzoo.base.errors import ZooError
lazy from analogyzoo.recipe.registry import installed
lazy from analogyzoo.scaffold import new_plugin
lazy from analogyzoo.scaffold.checks import check_plugin

app = typer.Typer(help="Start a plugin, and check one.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="Lower-case letters, digits and hyphens.")],
    out: Annotated[Path | None, typer.Option(help="A new folder, by default ./NAME.")] = None,
) -> None:
    """Write an installable package with an encoder, a recipe and a test."""
    print(new_plugin(name, out))


@app.command()
def check(name: Annotated[str, typer.Argument(help="An installed plugin, one component, or a .py file.")]) -> None:
    """Check components against their contracts, and recipes against the schema."""
    outcomes = check_plugin(installed().register_file(Path(name)) if name.endswith(".py") else name)
    for what, fault in outcomes.items():
        print(f"FAILED {what}: {fault}" if fault else f"ok     {what}")
    if failed := sum(map(bool, outcomes.values())):
        raise ZooError(f"{failed} of {len(outcomes)} checks failed.")
