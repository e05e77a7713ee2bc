from enum import StrEnum
from typing import Annotated

import typer
from rich.table import Table

from analogyzoo.base.progress import console
from analogyzoo.cli.common import JsonOption, output, print_json
lazy from analogyzoo.recipe.registry import installed


class What(StrEnum):
    encoder = "encoders"
    reasoner = "reasoners"
    loss = "losses"
    benchmark = "benchmarks"
    solver = "solvers"
    recipe = "recipes"
    model = "models"
    plugin = "plugins"


def command(what: Annotated[What | None, typer.Argument()] = None, json: JsonOption = False) -> None:
    """List what the installed plugins provide."""
    registry = installed()
    kinds = {kind: registry.describe(kind.name) for kind in ([what] if what else What)}
    for failure in registry.failures():
        console.print(failure)
    if json:
        return print_json([item for items in kinds.values() for item in items])
    for kind, items in kinds.items():
        table = Table(kind.value, "", box=None, pad_edge=False)
        table.columns[0].no_wrap = True
        table.columns[0].min_width = 20
        for item in items:
            table.add_row(f"  {item['name']}", item["summary"])
        output.print(table)
    return None
