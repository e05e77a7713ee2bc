"""Fills the cells: trains what is not yet trained, scores what is not yet scored, and reuses the rest."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from os import PathLike
from pathlib import Path

from analogyzoo.answers import Answers
from analogyzoo.benchmarks import BenchmarkOptions
from analogyzoo.data import Benchmark
from analogyzoo.errors import ZooError
from analogyzoo.evaluation import measure
from analogyzoo.folder import CARD, Card, ModelFolder
from analogyzoo.leaderboard.board import Cell, Column, Leaderboard, Row
from analogyzoo.progress import console
from analogyzoo.recipe import Recipe, load_benchmark, load_recipe
from analogyzoo.recipe.loading import Overrides
from analogyzoo.registry import Registry, installed
from analogyzoo.results import Result
from analogyzoo.solvers import BASELINES, SavedModel, Solver, find_solver
from analogyzoo.storage import cache_folder, code_digest, digest


def build_leaderboard(
    models: Sequence[str | PathLike[str]] = (),
    recipes: Sequence[str | PathLike[str]] = (),
    benchmarks: Sequence[str | BenchmarkOptions] = (),
    overrides: Overrides = (),
    limit: int | None = None,
    out: str | PathLike[str] | None = None,
    dry_run: bool = False,
    registry: Registry | None = None,
) -> Leaderboard:
    """Score `models`, `recipes` (with `overrides`) and the baselines on `benchmarks`.

    With neither models nor recipes the bundled models are scored, and with no benchmarks the embedded ones.
    Runs and results are kept in `out`, by default in the cache. `dry_run` only says what is left to do.
    """
    registry = registry or installed()
    if overrides and not recipes:
        raise ZooError("overrides change recipes, and none was given. Add --recipe.")
    embedded = [entry.name for entry in registry.entries("benchmark") if entry.value.generated]
    columns = [load_benchmark(benchmark, registry=registry) for benchmark in benchmarks or embedded]
    work = Work(Path(out).expanduser() if out else cache_folder() / "leaderboard", limit, dry_run, registry)

    fillers: list[tuple[str, str, Callable[[Benchmark], Cell]]] = []
    for model in dict.fromkeys([*(models if models or recipes else registry.models()), *BASELINES]):
        solver = find_solver(model, registry)
        if isinstance(solver, Answers) and len(columns) > 1 and not solver.names_benchmarks:
            raise ZooError(f"{model} does not say which benchmark it answers. Give it a column `benchmark`.")
        fillers.append((solver.name, str(model), partial(work.score, solver)))
    for recipe in recipes:
        name = Path(recipe).stem
        fillers.append(
            (name, str(recipe), partial(work.train_and_score, name, load_recipe(recipe, overrides, registry)))
        )

    opened: list[Benchmark] = [options.build() for options in columns]
    names = _told_apart([(name, given) for name, given, _ in fillers])
    rows = [
        Row(name, [_guarded(fill, each) for each in opened]) for name, (*_, fill) in zip(names, fillers, strict=True)
    ]
    titles = _told_apart([(options.title, f"{options.title} #{place}") for place, options in enumerate(columns, 1)])
    headings = [
        Column(title, each.generated, 1 / each.task.choices) for title, each in zip(titles, columns, strict=True)
    ]
    return Leaderboard(headings, rows).ranked()


@dataclass(frozen=True)
class Work:
    folder: Path
    limit: int | None
    dry_run: bool
    registry: Registry

    def score(self, solver: Solver, benchmark: Benchmark) -> Cell:
        options = benchmark.options
        if reason := solver.misfit(options):
            return Cell("n/a", reason=reason)
        code = [code_digest("analogyzoo"), code_digest(options.implementation)]
        key = digest(solver.stamp(), options.model_dump(mode="json"), _stamp(benchmark), self.limit, code)
        path = self.folder / "results" / f"{solver.name}--{options.name.replace('/', '-')}--{key}.json"
        if path.exists():
            with suppress(ZooError):  # a damaged result is measured again
                return Cell("scored", Result.read(path))
        if self.dry_run:
            return Cell("to score")
        result = measure(solver, benchmark, limit=self.limit)
        result.write(path)
        return Cell("scored", result)

    def train_and_score(self, name: str, recipe: Recipe, benchmark: Benchmark) -> Cell:
        """Train on the benchmark; or, if it has nothing to train on, on the recipe's own benchmark."""
        options, own = benchmark.options, recipe.benchmark
        benchmark.find_split(options.scored_split)  # fail before training, not after
        if not options.test_only and "train" in benchmark.splits():
            # The recipe's options for its own benchmark hold, apart from those that the column sets.
            given = options.model_dump(mode="json", exclude_defaults=True)
            recipe = load_recipe(recipe, {"benchmark": {"name": options.name, **given}}, self.registry)
        elif own.task.grid != options.task.grid:
            return Cell("n/a", reason=f"'{options.name}' has no training split, and '{name}' trains on another grid")
        parent = find_solver(recipe.train.start_from, self.registry).stamp() if recipe.train.start_from else None
        code = [code_digest(component.implementation) for component in recipe.components]
        key = digest(recipe.to_dict(), [source.build().stamp() for source in recipe.sources], parent, code)
        run = self.folder / "runs" / f"{recipe.benchmark.name.replace('/', '-')}--{key}" / name
        if not ((run / CARD).exists() and Card.read(run / CARD).finished):
            if self.dry_run:
                return Cell("to train")
            from analogyzoo.training import train

            console.print(f"Training {name} on {recipe.benchmark.name} for {recipe.train.steps:,} steps in {run}")
            train(recipe, run, resume=True, registry=self.registry)
        return self.score(SavedModel(ModelFolder.find(run, self.registry)), benchmark)


@cache
def _stamp(benchmark: Benchmark) -> str:
    return benchmark.stamp()


def _guarded(fill: Callable[[Benchmark], Cell], benchmark: Benchmark) -> Cell:
    """One cell's failure, even in a plugin's code, does not lose the others."""
    try:
        return fill(benchmark)
    except Exception as error:
        return Cell("failed", reason=str(error) if isinstance(error, ZooError) else repr(error))


def _told_apart(names: list[tuple[str, str]]) -> list[str]:
    """Each short name, or its long one where the short one is not unique."""
    counts = Counter(short for short, _ in names)
    return [short if counts[short] == 1 else long for short, long in names]
