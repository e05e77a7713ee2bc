from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table
from rich.text import Text

from analogyzoo.base.errors import ZooError
from analogyzoo.cli.common import (
    BenchmarkArgument,
    BenchmarkOptionsArgument,
    JsonOption,
    LimitOption,
    OverwriteOption,
    SolverArgument,
    output,
    print_json,
)
lazy from analogyzoo.base.outputs import Output
lazy from analogyzoo.evaluation.results import Result, slice_title
lazy from analogyzoo.evaluation.scoring import evaluate
lazy from analogyzoo.recipe import load_benchmark


def command(
    model: SolverArgument,
    benchmark: BenchmarkArgument,
    options: BenchmarkOptionsArgument = None,
    split: Annotated[str | None, typer.Option(help="By default the test split, if its answers are public.")] = None,
    limit: LimitOption = None,
    out: Annotated[
        Path | None, typer.Option(help="Also write the result, with every prediction, to this file.")
    ] = None,
    overwrite: OverwriteOption = False,
    json: JsonOption = False,
) -> None:
    """Score a model, or a file of answers, on a benchmark."""
    if out and out.suffix.lower() in (".csv", ".tsv", ".jsonl"):
        raise ZooError(f"a result is JSON, so name it {out.stem}.json. `analogyzoo predict` writes answers as a table.")
    file = Output(out, "eval", overwrite) if out else None
    result = evaluate(model, load_benchmark(benchmark, options or ()), split, limit)
    if file:
        file.write(f"{result.model_dump_json()}\n".encode())
    if json:
        print_json(result.model_dump(mode="json", exclude={"predictions"}))
    else:
        _report(result)


def _report(result: Result) -> None:
    print(result)
    for name, scores in result.slices.items():
        table = Table(Column(Text(name)), "accuracy", "interval", "count", box=None, pad_edge=False)
        for column in table.columns[1:]:
            column.justify = "right"
        for value, score in scores.items():
            table.add_row(slice_title(value), *score.percent(), f"{score.count:,}")
        output.print()
        output.print(table)
    if result.official:
        print("\nThe official metric:", *(f"  {key}: {value:.4f}" for key, value in result.official.items()), sep="\n")
