"""From the names of models, recipes and benchmarks to a leaderboard."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from os import PathLike
from pathlib import Path

from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import cache_folder
from analogyzoo.evaluation.answers import Answers
from analogyzoo.evaluation.solvers import BASELINES, find_solver
from analogyzoo.leaderboard.board import Column, Leaderboard, Row
from analogyzoo.leaderboard.merging import merged
from analogyzoo.leaderboard.work import Filler, Work
from analogyzoo.recipe import load_benchmark, load_recipe
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.loading import Overrides
from analogyzoo.recipe.registry import Registry, installed


def build_leaderboard(
    models: Sequence[str | PathLike[str]] = (),
    recipes: Sequence[str | PathLike[str]] = (),
    benchmarks: Sequence[str | BenchmarkOptions] = (),
    overrides: Overrides = (),
    *,
    seeds: Sequence[int] = (),
    results: Sequence[str | PathLike[str]] = (),
    published: bool = False,
    limit: int | None = None,
    out: str | PathLike[str] | None = None,
    dry_run: bool = False,
    registry: Registry | None = None,
) -> Leaderboard:
    """Score `models`, `recipes` (with `overrides`, once for each of `seeds`) and the baselines on `benchmarks`.

    `results` are files, or folders of them, measured elsewhere. With nothing to score the bundled models are, and
    with no benchmarks the embedded ones. Runs and results are kept in `out`, by default in the cache.
    """
    registry = registry or installed()
    if (overrides or seeds) and not recipes:
        raise ZooError("overrides and seeds apply to recipes, and none was given. Add --recipe.")
    only_merging = results and not (models or recipes or benchmarks)
    embedded = [entry.name for entry in registry.entries("benchmark") if entry.value.generated and not only_merging]
    columns = columns_of([load_benchmark(benchmark, registry=registry) for benchmark in benchmarks or embedded])
    work = Work(work_folder(out), limit, registry)

    entrants: list[tuple[str, str, Filler]] = []
    for model in dict.fromkeys([*(models if models or recipes or results else registry.models()), *BASELINES]):
        solver = find_solver(model, registry)
        if isinstance(solver, Answers) and len(columns) > 1 and not solver.names_benchmarks:
            raise ZooError(f"{model} does not say which benchmark it answers. Give it a column `benchmark`.")
        entrants.append((solver.name, str(model), partial(work.score, solver)))
    for recipe in dict.fromkeys(recipes):
        name, resolved = Path(recipe).stem, load_recipe(recipe, overrides, registry)
        entrants.append((name, f"{recipe} (recipe)", partial(work.over_seeds, name, resolved, seeds, True)))

    cells = work.fill([fill for *_, fill in entrants], columns, dry_run)
    rows = list(map(Row, _told_apart([(name, given) for name, given, _ in entrants]), cells))
    board = merged(Leaderboard(columns, rows if columns else []), results)
    titles = {column.title for column in board.columns}
    figures = [entry.value for entry in registry.entries("figure") if published and entry.value.benchmark in titles]
    return board._replace(published=figures).ranked()


def work_folder(out: str | PathLike[str] | None) -> Path:
    return Path(out).expanduser() if out else cache_folder() / "leaderboard"


def columns_of(benchmarks: Sequence[BenchmarkOptions]) -> list[Column]:
    titles = _told_apart([(each.title, f"{each.title} #{place}") for place, each in enumerate(benchmarks, 1)])
    return [
        Column(title, each.generated, 1 / each.task.choices, each.build())
        for title, each in zip(titles, benchmarks, strict=True)
    ]


def _told_apart(names: list[tuple[str, str]]) -> list[str]:
    """Each short name, or its long one where the short one is not unique."""
    counts = Counter(short for short, _ in names)
    return [short if counts[short] == 1 else long for short, long in names]
