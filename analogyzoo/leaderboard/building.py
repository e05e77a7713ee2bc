"""From the names of models, recipes and benchmarks to a leaderboard."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path

from analogyzoo.base.cache import cache_folder
from analogyzoo.base.errors import ZooError
from analogyzoo.base.trees import flatten
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.evaluation.answers import Answers
from analogyzoo.evaluation.finding import Scorable, find_solver
from analogyzoo.evaluation.solver import Solver
from analogyzoo.leaderboard.board import Cell, Column, Row
from analogyzoo.leaderboard.jobs import CellJob, Jobs
from analogyzoo.leaderboard.merging import merged
from analogyzoo.leaderboard.naming import told_apart
from analogyzoo.leaderboard.presenting import Leaderboard
from analogyzoo.leaderboard.tracks import Track
from analogyzoo.recipe import Recipe, load_benchmark, load_recipe
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.loading import Overrides
from analogyzoo.recipe.registry import Registry, installed

FIRST_LOOK = 280
"""With nothing named, so many puzzles of each benchmark are scored."""


def build_leaderboard(
    models: Sequence[Scorable] | Mapping[str, Scorable] = (),
    recipes: Sequence[str | PathLike[str]] = (),
    benchmarks: Sequence[str | BenchmarkOptions] = (),
    overrides: Overrides = (),
    *,
    track: str | None = None,
    seeds: Sequence[int] = (),
    results: Sequence[str | PathLike[str]] = (),
    published: bool = False,
    disturbances: Sequence[str] = (),
    limit: int | None = None,
    out: str | PathLike[str] | None = None,
    dry_run: bool = False,
    retrain: bool = False,
    registry: Registry | None = None,
) -> Leaderboard:
    """Score `models`, `recipes` (with `overrides`, once for each of `seeds`) and the baselines on `benchmarks`.

    `models` are whatever `evaluate` takes, and a mapping names their rows. `results` are files, or folders of them,
    measured elsewhere. With nothing to score the bundled models are, and with no benchmarks the embedded ones. Each of
    `disturbances` adds a column for each benchmark. A `track` brings its own results, and trains `recipes` by its
    protocol. Runs and results are kept in `out`, by default in the cache.
    """
    registry = registry or installed()
    if (overrides or seeds) and not recipes:
        raise ZooError("overrides and seeds apply to recipes, and none was given. Add --recipe.")
    protocol = Track.named(track, registry) if track else None
    remark = ""
    if protocol:
        if models or benchmarks or disturbances or limit:
            raise ZooError(f"the track '{track}' fixes its puzzles and trains every row itself. Give only --recipe.")
        benchmarks = protocol.benchmarks if recipes else ()
        results = [*protocol.results, *results]
        if not (recipes or results):
            raise ZooError(f"the track '{track}' comes with no results. Add --recipe to train a row.")
        remark = protocol.summary
    if not (models or recipes or results):
        models = list(registry.models())
        if not (benchmarks or limit):
            limit = FIRST_LOOK
            remark = "These are samples. Name the models or the benchmarks to score every puzzle."
    if not benchmarks and (models or recipes):
        benchmarks = [name for name, options in registry.components("benchmark").items() if options.generated]
    variants = [{}, *({"disturb": [name]} for name in disturbances)]
    built = [load_benchmark(each, changes, registry).build() for each in benchmarks for changes in variants]
    columns = columns_of(built)
    jobs = Jobs(work_folder(out), limit, registry, retrain, dry_run)

    names = []
    origins = []
    cell_jobs: list[CellJob] = []
    for origin, solver in _solvers(models, registry) if built else ():
        if isinstance(solver, Answers) and len(benchmarks) > 1 and not solver.names_benchmarks:
            raise ZooError(f"{origin} does not say which benchmark it answers. Give it a column `benchmark`.")
        names.append(solver.name)
        origins.append({"path": origin})
        cell_jobs.append(partial(jobs.score, solver))
    for recipe in dict.fromkeys(recipes):
        name = Path(recipe).stem
        names.append(name)
        origins.append({"path": f"{recipe}, trained here"})
        if protocol:
            cell_jobs.append(partial(jobs.over_seeds, name, protocol.entry(recipe, overrides), seeds))
        else:
            cell_jobs.append(partial(_recipe_cell, jobs, name, load_recipe(recipe, overrides, registry), seeds, built))

    rows = list(map(Row, told_apart(names, origins), jobs.run(cell_jobs, columns), strict=True))
    figures = [entry.value for entry in registry.entries("figure")] if published else []
    return merged(Leaderboard(columns, rows, figures, remark=remark), results, registry).ranked()


def _solvers(
    models: Sequence[Scorable] | Mapping[str, Scorable], registry: Registry
) -> Iterator[tuple[str | None, Solver]]:
    """Those of `models` and the baselines, once each, with the path or the name that found them."""
    if isinstance(models, Mapping):
        named: dict[Scorable, str | None] = {model: name for name, model in models.items()}
    else:
        named = dict.fromkeys(models if isinstance(models, Sequence) and not isinstance(models, str) else [models])
    baselines = [name for name, options in registry.components("solver").items() if options.baseline]
    for model in dict.fromkeys([*named, *baselines]):
        origin = str(model) if isinstance(model, str | PathLike) else None
        yield origin, find_solver(model, registry, named.get(model))


def work_folder(out: str | PathLike[str] | None) -> Path:
    return Path(out).expanduser() if out else cache_folder() / "leaderboard"


def columns_of(benchmarks: Sequence[Benchmark]) -> list[Column]:
    """A regime also gets a column for its validation split, because the gap between the two is its result."""
    options = [benchmark.options for benchmark in benchmarks]
    titles = told_apart(
        [" + ".join([each.title, *each.disturb]) for each in options],
        [flatten(each.model_dump(mode="json")) for each in options],
    )
    columns = []
    for title, benchmark in zip(titles, benchmarks, strict=True):
        if benchmark.options.withheld and _has_split(benchmark, "validation"):
            columns.append(Column(f"{title} (validation)", benchmark.options.generated, benchmark, for_comparison=True))
        columns.append(Column(title, benchmark.options.generated, benchmark))
    return columns


def _recipe_cell(
    jobs: Jobs, name: str, recipe: Recipe, seeds: Sequence[int], others: Sequence[Benchmark], column: Column
) -> Cell:
    """The recipe trains on the benchmark if it can. Else it trains on its own data, or on a column of that grid."""
    benchmark = column.live
    grid = benchmark.options.task.grid
    benchmark.find_split(benchmark.options.scored_split)
    source = benchmark if _can_train(benchmark) else None
    if not source and not (all(_can_train(each.build()) for each in recipe.sources) and grid in recipe.grids):
        source = next((each for each in others if each.options.task.grid == grid and _can_train(each)), None)
    if source:
        # The recipe's options for its own benchmark hold, apart from those that the column sets.
        stated = source.options.model_dump(mode="json", exclude={"disturb"}, exclude_defaults=True)
        try:
            recipe = load_recipe(recipe, {"benchmark": {"name": source.options.name, **stated}}, jobs.registry)
        except ZooError as error:  # such as a flip that would falsify this benchmark's labels
            return Cell("n/a", reason=str(error))
    return jobs.over_seeds(name, recipe, seeds, column)


def _can_train(benchmark: Benchmark) -> bool:
    return not benchmark.options.test_only and _has_split(benchmark, "train")


def _has_split(benchmark: Benchmark, split: str) -> bool:
    try:
        return split in benchmark.splits()
    except ZooError:  # its own cells will say what is wrong
        return False
