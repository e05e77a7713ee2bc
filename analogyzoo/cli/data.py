import io
from pathlib import Path
from typing import Annotated

import typer
lazy from rich.filesize import decimal

from analogyzoo.base.progress import console
from analogyzoo.cli.common import (
    BenchmarkArgument,
    BenchmarkOptionsArgument,
    JsonOption,
    OverwriteOption,
    free_name,
    print_json,
)
lazy from analogyzoo import datatools
lazy from analogyzoo.base.cache import cache_folder
lazy from analogyzoo.base.outputs import Output
lazy from analogyzoo.datatools import Audit
lazy from analogyzoo.recipe import load_benchmark

PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".pdf": "PDF"}

app = typer.Typer(
    help="Prepare, generate, export, look at and audit benchmarks.", no_args_is_help=True, rich_markup_mode=None
)
Splits = Annotated[list[str] | None, typer.Option(help="By default every split. Repeatable.")]


@app.command()
def prepare(
    benchmark: BenchmarkArgument,
    options: BenchmarkOptionsArgument = None,
    split: Splits = None,
    recipe: Annotated[str | None, typer.Option(help="Convert to this recipe's panel size.")] = None,
    json: JsonOption = False,
) -> None:
    """Download a benchmark unless a path is given, check every file, and convert it into the cache."""
    prepared = datatools.prepare(load_benchmark(benchmark, options or ()), split or (), recipe)
    if json:
        return print_json([each._asdict() for each in prepared])
    for name, count, official_size in prepared:
        print(f"{name}: {_counted(count, official_size)}")
    return None


@app.command()
def generate(
    benchmark: BenchmarkArgument,
    out: Annotated[Path, typer.Option(help="A new folder.")],
    options: BenchmarkOptionsArgument = None,
    format: Annotated[
        str | None, typer.Option(help="npz for raven-synth, challenge for kiva-synth, or parquet.")
    ] = None,
    split: Splits = None,
    count: Annotated[int | None, typer.Option(min=1, help="Puzzles in each split.")] = None,
) -> None:
    """Write an embedded benchmark to files that other tools read."""
    counts = datatools.generate(load_benchmark(benchmark, options or ()), out, format, split or (), count)
    console.print(f"{out} holds {', '.join(f'{size:,} {name}' for name, size in counts.items())} puzzles.")


@app.command()
def export(
    benchmark: BenchmarkArgument,
    out: Annotated[Path, typer.Option(help="A new folder.")],
    options: BenchmarkOptionsArgument = None,
    split: Annotated[str | None, typer.Option(help="By default the one that is scored.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Write at most this many puzzles, across slices.")] = None,
    panels: Annotated[bool, typer.Option("--panels", help="One picture for each panel, and not one sheet.")] = False,
    prompt: Annotated[str | None, typer.Option(help="Your own prompt, which may use $letters and the like.")] = None,
) -> None:
    """Write any benchmark as pictures with ids and a prompt, for other harnesses."""
    resolved = load_benchmark(benchmark, options or ())
    count = datatools.export_pictures(resolved, out, split, limit, "panels" if panels else "sheet", prompt)
    console.print(f"{out} holds {count:,} puzzles, listed in metadata.jsonl.")


@app.command()
def show(
    benchmark: BenchmarkArgument,
    options: BenchmarkOptionsArgument = None,
    split: str | None = None,
    count: Annotated[int, typer.Option(min=1, max=200)] = 8,
    out: Annotated[Path | None, typer.Option(help="A picture file. By default, a new one in this folder.")] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Draw a contact sheet of puzzles, with their answers and rules."""
    resolved = load_benchmark(benchmark, options or ())
    out = out or Path()
    if out.suffix.lower() not in PICTURE_FORMATS:
        out = free_name(out, resolved.name.replace("/", "-"))
    file = Output(out, "data show", overwrite)
    picture = io.BytesIO()
    datatools.contact_sheet(resolved, split, count).save(picture, PICTURE_FORMATS[out.suffix.lower()])
    file.write(picture.getvalue())
    print(out)


@app.command()
def audit(
    benchmark: BenchmarkArgument,
    options: BenchmarkOptionsArgument = None,
    against: Annotated[list[str] | None, typer.Option(help="Look for its puzzles in this one. Repeatable.")] = None,
    json: JsonOption = False,
) -> None:
    """Report counts, answer balance, duplicate choices, shared puzzles, and what the choices alone give away."""
    report = datatools.audit(load_benchmark(benchmark, options or ()), against or ())
    if json:
        print_json(report.model_dump(mode="json"))
    else:
        _report(report)


@app.command()
def cache(
    clear: Annotated[
        bool, typer.Option("--clear", help="Remove converted data and scores. Trained runs and replies stay.")
    ] = False,
    downloads: Annotated[bool, typer.Option("--downloads", help="With --clear, remove the downloads too.")] = False,
) -> None:
    """Show where the cache is and what it holds. The variable ANALOGYZOO_CACHE moves it."""
    if clear:
        datatools.clear_cache(downloads)
    print(cache_folder(), *(f"  {name}: {decimal(size)}" for name, size in datatools.cache_sizes().items()), sep="\n")


def _counted(count: int | None, official_size: int | None) -> str:
    if count is None:
        return "endless"
    return (
        f"{count:,} of {official_size:,} puzzles (incomplete)" if count < (official_size or 0) else f"{count:,} puzzles"
    )


def _report(report: Audit) -> None:
    for name, split in report.splits.items():
        twins = split.duplicate_choices
        print(f"{report.benchmark} {name}: {_counted(split.count, split.official_size)}")
        print(f"  answers by place: {split.answers}, {'balanced' if split.balanced else 'NOT balanced'}")
        print(f"  without an answer: {split.unanswered:,}; repeating an earlier context: {split.repeated:,}")
        examples = f" (such as {', '.join(twins[:3])})" if twins else ""
        print(f"  with duplicate choices: {len(twins):,}{examples}")
        print(f"  with a duplicate of the answer: {len(split.duplicate_answers):,}")
    for overlap in report.overlaps:
        print(f"Shared by {' and '.join(overlap.between)}: {overlap.contexts:,} contexts, {overlap.puzzles:,} puzzles")
    if report.context_blind is None:
        print(f"No context-blind score: {report.probe_method}.")
        return
    accuracy, interval = report.context_blind.percent()
    print(f"Context-blind probe: {accuracy}% (95% interval {interval}; chance {report.chance:.1%})")
    print(f"  {report.probe_method}")
    if report.leaks:
        print("The choices LEAK the answer.")
    elif report.hints:
        print("The choices give a little away.")
    else:
        print("No leak found in the choices.")
