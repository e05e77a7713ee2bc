"""From the names of models, recipes and benchmarks to a leaderboard."""

from collections.abc import Sequence
from functools import partial
from os import PathLike
from pathlib import Path

from analogyzoo.base.cache import cache_folder
from analogyzoo.base.errors import NoData, ZooError
from analogyzoo.base.trees import flatten
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.evaluation.answers import Answers
from analogyzoo.evaluation.scoring import find_solver
from analogyzoo.leaderboard.board import Cell, Column, Leaderboard, Row
from analogyzoo.leaderboard.jobs import CellJob, Jobs
from analogyzoo.leaderboard.merging import merged
from analogyzoo.leaderboard.naming import told_apart
from analogyzoo.recipe import Recipe, load_benchmark, load_recipe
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
    retrain: bool = False,
    registry: Registry | None = None,
) -> Leaderboard:
    """Score `models`, `recipes` (with `overrides`, once for each of `seeds`) and the baselines on `benchmarks`.

    `results` are files, or folders of them, measured elsewhere. With nothing to score the bundled models are, and
    with no benchmarks the embedded ones. Runs and results are kept in `out`, by default in the cache.
    """
    registry = registry or installed()
    if (overrides or seeds) and not recipes:
        raise ZooError("overrides and seeds apply to recipes, and none was given. Add --recipe.")
    if not benchmarks and (models or recipes or not results):
        benchmarks = [name for name, options in registry.components("benchmark").items() if options.generated]
    if not (models or recipes or results):
        models = list(registry.models())
    baselines = [name for name, options in registry.components("solver").items() if options.baseline]
    built = [load_benchmark(benchmark, registry=registry).build() for benchmark in benchmarks]
    jobs = Jobs(work_folder(out), limit, registry, retrain)

    names = []
    origins = []
    cell_jobs: list[CellJob] = []
    for model in dict.fromkeys([*models, *baselines] if built else ()):
        solver = find_solver(model, registry)
        if isinstance(solver, Answers) and len(built) > 1 and not solver.names_benchmarks:
            raise ZooError(f"{model} does not say which benchmark it answers. Give it a column `benchmark`.")
        names.append(solver.name)
        origins.append({"path": str(model)})
        cell_jobs.append(partial(jobs.score, solver))
    for recipe in dict.fromkeys(recipes):
        name = Path(recipe).stem
        names.append(name)
        origins.append({"path": f"{recipe}, trained here"})
        cell_jobs.append(partial(_recipe_cell, jobs, name, load_recipe(recipe, overrides, registry), seeds, built))

    rows = list(map(Row, told_apart(names, origins), jobs.run(cell_jobs, built, dry_run)))
    board = merged(Leaderboard(columns_of(built), rows), results, registry)
    titles = {column.title for column in board.columns}
    figures = [entry.value for entry in registry.entries("figure") if published and entry.value.benchmark in titles]
    return board._replace(published=figures).ranked()


def work_folder(out: str | PathLike[str] | None) -> Path:
    return Path(out).expanduser() if out else cache_folder() / "leaderboard"


def columns_of(benchmarks: Sequence[Benchmark]) -> list[Column]:
    options = [benchmark.options for benchmark in benchmarks]
    titles = told_apart([each.title for each in options], [flatten(each.model_dump(mode="json")) for each in options])
    return [Column(title, each.options.generated, each) for title, each in zip(titles, benchmarks, strict=True)]


def _recipe_cell(
    jobs: Jobs, name: str, recipe: Recipe, seeds: Sequence[int], columns: Sequence[Benchmark], benchmark: Benchmark
) -> Cell:
    """The recipe trains on the benchmark if it can. Else it trains on its own data, or on a column of that grid."""
    grid = benchmark.options.task.grid
    benchmark.find_split(benchmark.options.scored_split)
    source = benchmark if _can_train(benchmark) else None
    if not source and not (all(_can_train(each.build()) for each in recipe.sources) and grid in recipe.grids):
        source = next((each for each in columns if each.options.task.grid == grid and _can_train(each)), None)
    if source:
        # The recipe's options for its own benchmark hold, apart from those that the column sets.
        stated = source.options.model_dump(mode="json", exclude_defaults=True)
        try:
            recipe = load_recipe(recipe, {"benchmark": {"name": source.options.name, **stated}}, jobs.registry)
        except ZooError as error:  # such as a flip that would falsify this benchmark's labels
            return Cell("n/a", reason=str(error))
    return jobs.over_seeds(name, recipe, seeds, benchmark)


def _can_train(benchmark: Benchmark) -> bool:
    try:
        return not benchmark.options.test_only and "train" in benchmark.splits()
    except NoData:
        return False
