"""A grid of recipes, overrides and seeds."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from analogyzoo.base.errors import ZooError
from analogyzoo.base.trees import as_typed
from analogyzoo.leaderboard.board import Row
from analogyzoo.leaderboard.building import columns_of, work_folder
from analogyzoo.leaderboard.jobs import CellJob, Jobs
from analogyzoo.leaderboard.presenting import Leaderboard
from analogyzoo.recipe import Recipe, load_benchmark, load_recipe
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.loading import parse_alternatives
from analogyzoo.recipe.registry import Registry, installed


def sweep(
    recipes: str | PathLike[str] | Sequence[str | PathLike[str]],
    grid: Mapping[str, Sequence[Any]] | Iterable[str] = (),
    *,
    seeds: Sequence[int] = (),
    benchmarks: Sequence[str | BenchmarkOptions] = (),
    limit: int | None = None,
    out: str | PathLike[str] | None = None,
    dry_run: bool = False,
    retrain: bool = False,
    registry: Registry | None = None,
) -> Leaderboard:
    """Train every combination in `grid`, given as `["train.steps=100,200"]` or `{"train.steps": [100, 200]}`.

    Each run trains on its recipe's own benchmark. It is scored there, or on `benchmarks`, and ranked by validation.
    """
    registry = registry or installed()
    recipes = [recipes] if isinstance(recipes, str | PathLike) else recipes
    axes = dict(grid if isinstance(grid, Mapping) else map(parse_alternatives, grid))
    if "train.seed" in axes:  # seeds are repeats of a row, never rows to choose from
        seeds = [*seeds, *axes.pop("train.seed")]
    if not recipes:
        raise ZooError("a sweep needs a recipe.")
    jobs = Jobs(work_folder(out), limit, registry, retrain, dry_run)
    cell_jobs: dict[str, CellJob] = {}
    own: dict[str, BenchmarkOptions] = {}
    for given, values in product(recipes, product(*axes.values())):
        changes = dict(zip(axes, values, strict=True))
        recipe = load_recipe(given, changes, registry)
        words = [f"{key}={as_typed(value)}" for key, value in changes.items() if len(axes[key]) > 1]
        if len(recipes) > 1 or not words:
            words.insert(0, str(given))
        cell_jobs[" ".join(words)] = partial(jobs.over_seeds, Path(given).stem, recipe, seeds)
        for source in _first_of_each_style(recipe):
            scored = source.model_copy(update={"mix": [], "weight": 1.0})
            own[scored.model_dump_json(exclude={"train_size"})] = scored
    built = [load_benchmark(each, registry=registry).build() for each in benchmarks or own.values()]
    columns = columns_of(built)
    cells = jobs.run(list(cell_jobs.values()), columns)
    return Leaderboard(columns, list(map(Row, cell_jobs, cells, strict=True)), chosen_on_validation=True).ranked()


def _first_of_each_style(recipe: Recipe) -> list[BenchmarkOptions]:
    firsts: dict[str, BenchmarkOptions] = {}
    for source in recipe.sources:
        firsts.setdefault(source.style or source.title, source)
    return list(firsts.values())
