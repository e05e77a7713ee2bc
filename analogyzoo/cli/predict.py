import json
from pathlib import Path
from typing import Annotated

import typer

from analogyzoo.cli.common import BenchmarkArgument, BenchmarkOptionsArgument, ModelArgument


def command(
    model: ModelArgument,
    benchmark: BenchmarkArgument,
    options: BenchmarkOptionsArgument = None,
    split: str = "test",
    out: Annotated[Path | None, typer.Option(help="Write to this file, not to standard output.")] = None,
) -> None:
    """Answer every puzzle of a split, as JSON. For kiva-challenge, that is a submission file."""
    from analogyzoo.base.storage import write_text
    from analogyzoo.evaluation import predict
    from analogyzoo.recipe import load_benchmark

    answers = predict(model, load_benchmark(benchmark, options or ()), split)
    text = "[\n" + ",\n".join(map(json.dumps, answers)) + "\n]\n"
    if out:
        write_text(out, text)
    else:
        print(text, end="")
