from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Column, Table
from rich.text import Text

from analogyzoo.cli.common import (
    BenchmarkArgument,
    BenchmarkOptionsArgument,
    JsonOption,
    LimitOption,
    ModelArgument,
    output,
    print_json,
)

if TYPE_CHECKING:
    from analogyzoo.evaluation.results import Result


def command(
    model: ModelArgument,
    benchmark: BenchmarkArgument,
    options: BenchmarkOptionsArgument = None,
    split: Annotated[str | None, typer.Option(help="By default the test split, if its answers are public.")] = None,
    limit: LimitOption = None,
    out: Annotated[
        Path | None, typer.Option(help="Also write the result, with every prediction, to this file.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Score a model, or a file of answers, on a benchmark."""
    from analogyzoo.evaluation import evaluate
    from analogyzoo.recipe import load_benchmark

    result = evaluate(model, load_benchmark(benchmark, options or ()), split, limit)
    if out:
        result.write(out)
    if json:
        print_json(result.model_dump(mode="json", exclude={"predictions"}))
    else:
        _report(result)


def _report(result: "Result") -> None:
    model, (accuracy, interval) = result.model, result.percent()
    kind = "generated " if result.generated else ""
    print(
        f"{model.name} on {result.benchmark['name']}: {accuracy}% (95% interval {interval}; chance {result.chance:.1%})"
    )
    print(f"Measured on {result.coverage} {kind}{result.split} puzzles.")
    pretrained = f" Pretrained backbone: {', '.join(model.pretrained)}." if model.pretrained else ""
    print(f"Training data: {model.training_data}. Supervision: {model.supervision}.{pretrained}")
    if result.unanswered:
        print(f"{result.unanswered:,} puzzles have no usable answer in the file, and count as wrong.")
    if not result.held_out:
        print("This split is not held out: it may have trained the model or chosen its weights.")
    for name, scores in result.slices.items():
        table = Table(Column(Text(name)), "accuracy", "interval", "count", box=None, pad_edge=False)
        for column in table.columns[1:]:
            column.justify = "right"
        for value, score in scores.items():
            table.add_row(value, *score.percent(), f"{score.count:,}")
        output.print()
        output.print(table)
    if result.official:
        print("\nThe official metric:", *(f"  {key}: {value:.4f}" for key, value in result.official.items()), sep="\n")
