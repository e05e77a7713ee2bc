"""Fills the cells: trains what is not yet trained, scores what is not yet scored, and reuses the rest."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path

from rich.filesize import decimal

from analogyzoo.base.errors import NoData, ZooError
from analogyzoo.base.progress import console
from analogyzoo.base.storage import code_digest, digest
from analogyzoo.data import Benchmark
from analogyzoo.evaluation import measure
from analogyzoo.evaluation.results import Result
from analogyzoo.evaluation.solvers import SavedModel, Solver, find_solver
from analogyzoo.leaderboard.board import Cell, Column
from analogyzoo.models.folder import CARD, Card, ModelFolder
from analogyzoo.recipe import Recipe, load_recipe
from analogyzoo.recipe.registry import Registry

Filler = Callable[[Benchmark], Cell]


@dataclass
class Work:
    folder: Path
    limit: int | None
    registry: Registry
    planning: bool = True
    """Nothing is trained or scored yet, and the runs that are left gather in `untrained`."""
    untrained: dict[Path, Recipe] = field(default_factory=dict)

    def fill(self, fillers: Sequence[Filler], columns: Sequence[Column], dry_run: bool) -> list[list[Cell]]:
        benchmarks = [column.benchmark for column in columns if column.benchmark]
        plan = [[_guarded(fill, each) for each in benchmarks] for fill in fillers]
        if self.untrained:
            self._announce()
        if dry_run:
            return plan
        self.planning = False
        return [
            [
                _guarded(fill, each) if cell.status.startswith("to ") else cell
                for each, cell in zip(benchmarks, cells, strict=True)
            ]
            for fill, cells in zip(fillers, plan, strict=True)
        ]

    def score(self, solver: Solver, benchmark: Benchmark) -> Cell:
        options = benchmark.options
        if reason := solver.misfit(options):
            return Cell("n/a", reason=reason)
        code = [code_digest("analogyzoo"), code_digest(options.implementation)]
        key = digest(solver.stamp(), options.model_dump(mode="json"), benchmark.stamp(), self.limit, code)
        path = self.folder / "results" / f"{solver.name[:80]}--{options.name.replace('/', '-')}--{key}.json"
        if path.exists():
            with suppress(ZooError):  # a damaged result is measured again
                return Cell("scored", [Result.read(path)])
        if self.planning:
            return Cell("to score")
        result = measure(solver, benchmark, limit=self.limit)
        result.write(path)
        return Cell("scored", [result])

    def over_seeds(self, name: str, recipe: Recipe, seeds: Iterable[int], adapt: bool, benchmark: Benchmark) -> Cell:
        """With `adapt`, the recipe trains on the benchmark if that has a training split, and not on its own."""
        options = benchmark.options
        benchmark.find_split(options.scored_split)  # fail before training, not after
        if adapt and not options.test_only and "train" in benchmark.splits():
            # The recipe's options for its own benchmark hold, apart from those that the column sets.
            changes = {"benchmark": {"name": options.name, **options.model_dump(mode="json", exclude_defaults=True)}}
            try:
                recipe = load_recipe(recipe, changes, self.registry)
            except ZooError as error:  # such as a loss on labels that this benchmark lacks
                return Cell("n/a", reason=str(error))
        elif recipe.benchmark.task.grid != options.task.grid:
            return Cell("n/a", reason=f"'{name}' trains on {recipe.benchmark.task.grid} puzzles")
        recipes = [load_recipe(recipe, {"train.seed": seed}, self.registry) for seed in seeds] or [recipe]
        cells = [_guarded(partial(self._train_and_score, name, each), benchmark) for each in recipes]
        unfinished = (cell for cell in cells if not cell.results)  # a median of the seeds that worked would flatter
        return next(unfinished, Cell("scored", [result for cell in cells for result in cell.results]))

    def _train_and_score(self, name: str, recipe: Recipe, benchmark: Benchmark) -> Cell:
        start = recipe.train.start_from
        parent = find_solver(start, self.registry).stamp() if start else None
        code = [code_digest(component.implementation) for component in recipe.components]
        key = digest(recipe.to_dict(), [source.build().stamp() for source in recipe.sources], parent, code)
        run = self.folder / "runs" / f"{recipe.benchmark.name.replace('/', '-')}--{key}" / name
        if not ((run / CARD).exists() and Card.read(run / CARD).finished):
            if self.planning:
                self.untrained[run] = recipe
                return Cell("to train")
            from analogyzoo.training import train

            console.print(f"Training {name} on {recipe.benchmark.title} for {recipe.train.steps:,} steps in {run}")
            train(recipe, run, resume=True, registry=self.registry)
        return self.score(SavedModel(ModelFolder.find(run, self.registry)), benchmark)

    def _announce(self) -> None:
        from analogyzoo.training.speed import estimate

        seconds, size, known = 0.0, 0, {}
        for run, recipe in self.untrained.items():
            with suppress(Exception):  # its own cell will say what is wrong
                alike = digest(load_recipe(recipe, {"train.seed": 0}, self.registry).to_dict())
                if alike not in known:
                    known[alike] = estimate(recipe, self.registry)
                done = Card.read(run / CARD).steps_trained / recipe.train.steps if (run / CARD).exists() else 0
                seconds, size = seconds + known[alike][0] * (1 - done), size + known[alike][1]
        console.print(
            f"Runs to train: {len(self.untrained)}. Estimated time: {timedelta(seconds=round(seconds))}, unless they "
            f"stop early. Estimated disk: {decimal(size)} in {self.folder}, beside any converted data."
        )


def _guarded(fill: Filler, benchmark: Benchmark) -> Cell:
    """One cell's failure, even in a plugin's code, does not lose the others."""
    try:
        return fill(benchmark)
    except ZooError as error:
        return Cell("no data" if isinstance(error, NoData) else "failed", reason=str(error))
    except Exception as error:
        return Cell("failed", reason=repr(error))
