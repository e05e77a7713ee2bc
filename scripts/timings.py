"""Times every public command and function on a small and a large input, and prints the table of docs/speed.md.

Each call has an empty cache and a new folder. A command's time includes starting Python, and a function's does not.
"""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import chdir
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

import analogyzoo as zoo
from analogyzoo import datatools
from analogyzoo.data.generated import GENERATED
from analogyzoo.explain import explain
from analogyzoo.recipe.registry import installed
from analogyzoo.scaffold import new_plugin
from analogyzoo.scaffold.checks import check_plugin
from analogyzoo.training.speed import measure_speed

RESULTS = Path(__file__).parents[1] / "results"
SHORT = ["benchmark.validation_size=14", "train.batch_size=16"]
SHORT_BLIND = ["benchmark=raven-synth", "encoder.size=32", "train.steps=5", *SHORT]


class Case(NamedTuple):
    title: str
    inputs: tuple[Any, ...]
    unit: str
    command: str | None
    function: Callable[[Any], object]
    setup: Callable[[Any], object] = lambda _: None


def matrices(count: int) -> Any:
    return zoo.load_benchmark("raven-synth", {"test_size": count, "validation_size": count})


def write_sheets(count: int) -> None:
    zoo.export_pictures("figures-synth", "sheets", limit=count)


def write_files(count: int) -> None:
    datatools.generate("raven-synth", "files", splits=["test"], count=count)


def write_own_files(count: int) -> None:
    """RAVEN's arrays, without the stamp that keeps generated files from passing for RAVEN's."""
    write_files(count)
    for path in Path().glob("files/*/*.npz"):
        with np.load(path) as arrays:
            kept = {name: arrays[name] for name in arrays if name != GENERATED}
        np.savez(path, **kept)


def solve_sheets(_: int) -> object:
    return list(map(zoo.load_model().solve, Path().glob("sheets/*.png")))


def read_rows(count: int) -> object:
    return sum(1 for _ in zoo.load_dataset(matrices(count), "test"))


def read_batches(count: int) -> object:
    loader = zoo.create_loader(zoo.load_dataset("raven-synth", "train"), (80, 1), batch_size=50)
    return sum(1 for _ in islice(loader, count // 50))


def every_format(folder: str) -> object:
    board = zoo.build_leaderboard(results=[folder])
    return board.to_pandas(), board.to_latex(), board.to_markdown(), board.to_csv(), board.to_json(), board.to_html()


CASES = [
    Case(
        "`list`, `Registry.describe`", ("recipe",), "", "list {}s", lambda kind: zoo.Registry.discover().describe(kind)
    ),
    Case("`show`, `load_recipe`", ("scl", "generalist"), "", "show {}", zoo.load_recipe),
    Case("`load_benchmark`", ("raven-synth",), "", None, zoo.load_benchmark),
    Case("`create_solver`", ("chance", "zero-shot"), "", None, zoo.create_solver),
    Case("`create_model`", ("scl", "drnet"), "", None, zoo.create_model),
    Case("`load_model`", ("compact-kiva", "paired-vit-small"), "", None, zoo.load_model),
    Case("`solve`", (1, 100), "pictures", "solve sheets/*.png", solve_sheets, write_sheets),
    Case("`load_dataset`, reading each row", (14, 5000), "matrices", None, read_rows),
    Case("`create_loader`, endless", (50, 20000), "matrices", None, read_batches),
    Case(
        "`train` of `compact-raven`",
        (2, 40),
        "steps",
        f"train compact-raven train.steps={{}} {' '.join(SHORT)} --out run",
        lambda steps: zoo.train("compact-raven", "run", [f"train.steps={steps}", *SHORT]),
    ),
    Case(
        "`eval`, `evaluate` of `drnet-small`",
        (14, 5000),
        "matrices",
        "eval drnet-small raven-synth test_size={}",
        lambda count: zoo.evaluate("drnet-small", matrices(count)),
    ),
    Case(
        "`predict` of `drnet-small`",
        (14, 1000),
        "matrices",
        "predict drnet-small raven-synth test_size={}",
        lambda count: zoo.predict("drnet-small", matrices(count)),
    ),
    Case(
        "`leaderboard`, `build_leaderboard` of `compact-kiva`",
        (43, 1376),
        "trials",
        "leaderboard compact-kiva --benchmark kiva-synth --limit {}",
        lambda count: zoo.build_leaderboard(["compact-kiva"], benchmarks=["kiva-synth"], limit=count),
    ),
    Case(
        "A table from result files, as HTML; in Python, in every format",
        (RESULTS / "compact-kiva", RESULTS),
        "",
        "leaderboard --results {} --format html",
        every_format,
    ),
    Case(
        "`sweep` of five-step runs",
        (2, 8),
        "seeds",
        f"sweep blind-cnn {' '.join(SHORT_BLIND)} --limit 14 --seeds {{}}",
        lambda count: zoo.sweep("blind-cnn", SHORT_BLIND, seeds=range(count), limit=14),
    ),
    Case(
        "`explain` of `drnet-small`",
        (14, 500),
        "matrices",
        "explain drnet-small raven-synth --out out --limit {}",
        lambda count: explain("drnet-small", "raven-synth", "out", limit=count),
    ),
    Case(
        "`speed`, `measure_speed`, for one step",
        ("compact-kiva", "generalist"),
        "",
        "speed {} --seconds 0",
        lambda recipe: measure_speed(recipe, seconds=0),
    ),
    Case(
        "`export`",
        ("compact-kiva", "paired-vit-small"),
        "",
        "export {} --out out",
        lambda name: zoo.export(name, "out"),
    ),
    Case(
        "`data generate`",
        (7, 1000),
        "matrices",
        "data generate raven-synth --split test --count {} --out files",
        write_files,
    ),
    Case(
        "`data prepare`",
        (7, 1000),
        "matrices",
        "data prepare i-raven=files",
        lambda _: datatools.prepare("i-raven=files"),
        write_own_files,
    ),
    Case(
        "`data audit`",
        (7, 1000),
        "matrices",
        "data audit i-raven=files",
        lambda _: datatools.audit("i-raven=files"),
        write_own_files,
    ),
    Case(
        "`data export`, `export_pictures`",
        (7, 300),
        "pictures",
        "data export figures-synth --limit {} --out sheets",
        write_sheets,
    ),
    Case(
        "`data show`",
        (2, 100),
        "matrices",
        "data show raven-synth --count {}",
        lambda count: datatools.contact_sheet("raven-synth", count=count).save("sheet.png"),
    ),
    Case("`data cache`", ("empty",), "", "data cache", lambda _: datatools.cache_sizes()),
    Case("`plugin new`", ("mine",), "", "plugin new {}", new_plugin),
    Case("`plugin check`", ("losses", "generalist"), "", "plugin check {}", check_plugin),
]


def seconds(case: Case, given: Any, action: Callable[[Case, Any], object]) -> str:
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ["ANALOGYZOO_CACHE"] = f"{folder}/cache"
        case.setup(given)
        began = perf_counter()
        action(case, given)
        return f"{perf_counter() - began:.2f}"


def run_command(case: Case, given: Any) -> None:
    line = f"{shlex.quote(sys.executable)} -m analogyzoo {case.command.format(shlex.quote(str(given)))}"
    subprocess.run(line, shell=True, check=True, capture_output=True)


def call_function(case: Case, given: Any) -> None:
    case.function(given)


def main(
    words: Annotated[list[str] | None, typer.Argument(help="Time only the rows with these words.")] = None,
) -> None:
    installed()
    print("| Work | Small; large input | Command, seconds | Python, seconds |\n|---|---|---|---|")
    for case in CASES:
        if words and not any(word in case.title for word in words):
            continue
        seconds(case, case.inputs[0], call_function)  # for its imports
        commands = [seconds(case, each, run_command) for each in case.inputs if case.command]
        functions = [seconds(case, each, call_function) for each in case.inputs]
        inputs = "; ".join(getattr(each, "name", str(each)) for each in case.inputs)
        print(
            f"| {case.title} | {f'{inputs} {case.unit}'.strip()} | {'; '.join(commands)} | {'; '.join(functions)} |",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
