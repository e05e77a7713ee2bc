from pathlib import Path
from typing import Annotated

import typer

from analogyzoo.cli.common import BenchmarkArgument, BenchmarkOptionsArgument, ModelArgument
lazy from analogyzoo.explain import explain
lazy from analogyzoo.recipe import load_benchmark


def command(
    model: ModelArgument,
    benchmark: BenchmarkArgument,
    out: Annotated[Path, typer.Option(help="A new folder for the figures.")],
    options: BenchmarkOptionsArgument = None,
    split: str | None = None,
    limit: Annotated[int, typer.Option(min=1, help="Sample this many puzzles, across slices.")] = 1000,
) -> None:
    """Draw the papers' figures, as far as the model has the parts for them."""
    print(*explain(model, load_benchmark(benchmark, options or ()), out, split, limit), sep="\n")
