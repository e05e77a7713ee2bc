from pathlib import Path
from typing import Annotated

import typer

from analogyzoo.cli.common import BenchmarkArgument, BenchmarkOptionsArgument, OverwriteOption, SolverArgument
lazy from analogyzoo.base.outputs import Output
lazy from analogyzoo.evaluation.predictions import format_answers
lazy from analogyzoo.evaluation.scoring import predict
lazy from analogyzoo.recipe import load_benchmark


def command(
    model: SolverArgument,
    benchmark: BenchmarkArgument,
    options: BenchmarkOptionsArgument = None,
    split: str = "test",
    out: Annotated[Path | None, typer.Option(help="A .json, .jsonl, .csv or .tsv file, not standard output.")] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Answer every puzzle of a split. For kiva-challenge, the JSON is a submission file."""
    file = Output(out, "predict", overwrite) if out else None
    answers = predict(model, load_benchmark(benchmark, options or ()), split)
    if file:
        file.write(format_answers(answers, file.path.suffix).encode())
    else:
        print(format_answers(answers), end="")
