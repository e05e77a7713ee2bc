import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated, get_args

import typer

from analogyzoo.base.errors import RERUN, ZooError, unknown
from analogyzoo.base.task import Disturbance
from analogyzoo.cli.common import JsonOption, LimitOption, advising, output
lazy from analogyzoo.leaderboard import Leaderboard, build_leaderboard, formats
lazy from analogyzoo.leaderboard import sweep as run_sweep


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"
    latex = "latex"
    html = "html"


Repeated = list[str] | None
Seeds = Annotated[str | None, typer.Option(help="A number of seeds, such as 3, or a list, such as 4,7.")]
By = Annotated[str | None, typer.Option(metavar="SLICE", help="Break each column down, as by layout or domain.")]
Deviation = Annotated[
    bool, typer.Option("--deviation", help="Show the seeds' mean and deviation, not median and range.")
]
Detail = Annotated[
    bool, typer.Option("--detail", help="Show intervals, sizes and training times, and spell out the marks.")
]
Out = Annotated[Path | None, typer.Option(help="Keep runs and results in this folder, not in the cache.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what is left to do, and its time and disk.")]
Retrain = Annotated[bool, typer.Option("--retrain", help="Train again even a long run whose code or data changed.")]


def leaderboard(
    arguments: Annotated[
        Repeated,
        typer.Argument(
            metavar="[MODEL]... [KEY=VALUE]...",
            help="Models or files of answers, by default the bundled models; and changes to the recipes.",
        ),
    ] = None,
    recipe: Annotated[Repeated, typer.Option(help="Train this on each benchmark. Repeatable.")] = None,
    benchmark: Annotated[Repeated, typer.Option(help="By default the embedded ones. Repeatable.")] = None,
    track: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Show a fixed protocol's table, such as laptop. Add --recipe to join."),
    ] = None,
    results: Annotated[Repeated, typer.Option(help="Merge in a result file, or a folder of them. Repeatable.")] = None,
    published: Annotated[bool, typer.Option("--published", help="Add the papers' figures, unranked.")] = False,
    disturb: Annotated[
        Repeated, typer.Option(metavar="NAME", help="Add columns with this disturbance, or with `all`. Repeatable.")
    ] = None,
    seeds: Seeds = None,
    by: By = None,
    deviation: Deviation = False,
    detail: Detail = False,
    format: Format = Format.table,
    json: JsonOption = False,
    limit: LimitOption = None,
    out: Out = None,
    dry_run: DryRun = False,
    retrain: Retrain = False,
) -> None:
    """Compare models and recipes across benchmarks. Finished cells are reused."""
    models, overrides = _parted(arguments)
    with advising(RERUN):
        board = build_leaderboard(
            models,
            recipe or (),
            benchmark or (),
            overrides,
            track=track,
            seeds=_seeds(seeds),
            results=results or (),
            published=published,
            disturbances=get_args(Disturbance) if disturb == ["all"] else disturb or (),
            limit=limit,
            out=out,
            dry_run=dry_run,
            retrain=retrain,
        )
    _print(board, Format.json if json else format, by, deviation, detail)


def sweep(
    arguments: Annotated[
        list[str], typer.Argument(metavar="RECIPE... [KEY=A,B]...", help="Recipes, and the values to try for each key.")
    ],
    benchmark: Annotated[Repeated, typer.Option(help="Score on this, not on the recipe's own. Repeatable.")] = None,
    seeds: Seeds = None,
    by: By = None,
    deviation: Deviation = False,
    detail: Detail = False,
    format: Format = Format.table,
    json: JsonOption = False,
    limit: LimitOption = None,
    out: Out = None,
    dry_run: DryRun = False,
    retrain: Retrain = False,
) -> None:
    """Train every combination of values and seeds, and print one table. Run it again to resume."""
    recipes, grid = _parted(arguments)
    with advising(RERUN):
        board = run_sweep(
            recipes,
            grid,
            seeds=_seeds(seeds),
            benchmarks=benchmark or (),
            limit=limit,
            out=out,
            dry_run=dry_run,
            retrain=retrain,
        )
    _print(board, Format.json if json else format, by, deviation, detail)


def _parted(arguments: Repeated) -> tuple[list[str], list[str]]:
    """The names, and the overrides."""
    overrides = [each for each in arguments or () if "=" in each and not os.path.exists(each)]  # noqa: PTH110
    return [each for each in arguments or () if each not in overrides], overrides


def _seeds(text: str | None) -> list[int]:
    numbers = [part.strip() for part in (text or "").split(",") if part.strip()]
    if not all(number.isdecimal() for number in numbers):
        raise ZooError(f"--seeds takes a number of seeds, such as 3, or a list, such as 4,7; not '{text}'.")
    if len(numbers) == 1 and "," not in str(text):
        return list(range(int(numbers[0])))
    return list(dict.fromkeys(map(int, numbers)))


def _print(board: Leaderboard, format: Format, by: str | None, deviation: bool, detail: bool) -> None:
    board = board.centred_on("mean" if deviation else "median")
    shown = board.by_slice(by) if by else board
    if format == Format.table:
        output.print(formats.to_terminal(shown, output.width, detail))
    elif format in (Format.json, Format.csv):
        print(shown.to_json() if format == Format.json else shown.to_csv(), end="")
    else:
        writers = {Format.markdown: shown.to_markdown, Format.latex: shown.to_latex, Format.html: shown.to_html}
        print(writers[format](detail), end="")
    if failures := board.failures():
        raise ZooError("\n  ".join(["some cells have no score.", *failures]))
    if by and board.slice_names() and by not in board.slice_names():
        raise ZooError(f"--by: {unknown('slice', by, board.slice_names())}")
