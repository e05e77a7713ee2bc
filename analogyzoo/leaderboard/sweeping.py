"""A grid of recipes, overrides and seeds."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from analogyzoo.base.errors import ZooError
from analogyzoo.leaderboard.board import Leaderboard, Row
from analogyzoo.leaderboard.building import columns_of, work_folder
from analogyzoo.leaderboard.work import Filler, Work
from analogyzoo.recipe import load_benchmark, load_recipe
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
    work = Work(work_folder(out), limit, registry)
    fillers: dict[str, Filler] = {}
    own: dict[str, BenchmarkOptions] = {}
    for given, values in product(recipes, product(*axes.values())):
        changes, stem = dict(zip(axes, values, strict=True)), Path(given).stem
        recipe = load_recipe(given, changes, registry)
        varied = [f"{key}={_short(value)}" for key, value in changes.items() if len(axes[key]) > 1]
        name = " ".join([str(given)] * (len(recipes) > 1 or not varied) + varied)
        fillers[name] = partial(work.over_seeds, stem, recipe, seeds, False)
        scored = recipe.benchmark.model_copy(update={"mix": [], "weight": 1.0})
        own[scored.model_dump_json(exclude={"train_size"})] = scored
    columns = columns_of([load_benchmark(each, registry=registry) for each in benchmarks] or list(own.values()))
    cells = work.fill(list(fillers.values()), columns, dry_run)
    return Leaderboard(columns, list(map(Row, fillers, cells)), chosen_on_validation=True).ranked()


def _short(value: Any) -> str:
    return json.dumps(value).replace('"', "")
