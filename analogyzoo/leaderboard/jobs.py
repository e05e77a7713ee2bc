"""Fills the cells: trains what is not yet trained, scores what is not yet scored, and reuses the rest."""

import re
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path

from rich.filesize import decimal

from analogyzoo.base.cache import make_writable
from analogyzoo.base.code import code_digest
from analogyzoo.base.errors import RERUN, NoData, Stopped, ZooError
from analogyzoo.base.progress import console
from analogyzoo.base.storage import digest
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.evaluation.answers import Answers
from analogyzoo.evaluation.gradebook import Gradebook
from analogyzoo.evaluation.results import Result
from analogyzoo.evaluation.saved import SavedModel
from analogyzoo.evaluation.scoring import measure, rehearse
from analogyzoo.evaluation.solver import Solver
from analogyzoo.leaderboard.board import Cell, Column
from analogyzoo.leaderboard.runs import card_of, long_outdated_run, run_folder
from analogyzoo.models.folder import ModelFolder
from analogyzoo.recipe import Recipe, load_recipe
from analogyzoo.recipe.options import SHARED
from analogyzoo.recipe.registry import Registry
lazy from analogyzoo.training import train
lazy from analogyzoo.training.speed import estimate

CellJob = Callable[[Column], Cell]


@dataclass
class Jobs:
    folder: Path
    limit: int | None
    registry: Registry
    retrain: bool = False
    """Whether to train again even a long run that is outdated."""
    dry_run: bool = False
    planning: bool = True
    """Nothing is trained or scored yet, and the runs that are left gather in `untrained`."""
    untrained: dict[Path, Recipe] = field(default_factory=dict)

    def run(self, cell_jobs: Sequence[CellJob], columns: Sequence[Column]) -> list[list[Cell]]:
        rows = [[_guarded(job, column) for column in columns] for job in cell_jobs]
        if self.untrained:
            self._announce()
        if self.dry_run:
            return rows
        self.planning = False
        for job, cells in zip(cell_jobs, rows, strict=True):
            for place, column in enumerate(columns):
                if cells[place].status in ("to train", "to score"):
                    cells[place] = _guarded(job, column)
        return rows

    def score(self, solver: Solver, column: Column) -> Cell:
        benchmark = column.live
        options = benchmark.options
        if column.for_comparison and isinstance(solver, Answers | Gradebook):
            return Cell("n/a", reason="a file of answers is scored on one split")
        if reason := solver.objection(options):
            return Cell("n/a", reason=reason)
        split = "validation" if column.for_comparison else options.scored_split
        if not solver.is_reusable:
            if self.planning:
                return self._to_score(solver, benchmark, split)
            return Cell("scored", [measure(solver, benchmark, split, self.limit)])
        split = benchmark.find_split(split)
        data = benchmark.stamp(), split, benchmark.split_stamp(split)
        shown = options.model_dump(mode="json", context=SHARED)
        key = digest(solver.name, solver.stamp(), shown, data, self.limit, code_digest(measure.__module__))
        stem = re.sub(r"[^\w.=+-]+", "-", f"{solver.name[:80]}--{options.name}")
        path = self.folder / "results" / f"{stem}--{key}.json"
        if path.exists():
            with suppress(ZooError):  # a damaged result is measured again
                return Cell("scored", [Result.read(path)])
        if self.planning:
            return self._to_score(solver, benchmark, split)
        make_writable(path.parent)
        result = measure(solver, benchmark, split, self.limit)
        result.write(path)
        return Cell("scored", [result])

    def over_seeds(self, name: str, recipe: Recipe, seeds: Iterable[int], column: Column) -> Cell:
        options = column.live.options
        column.live.find_split(options.scored_split)  # fail before training, not after
        if options.task.grid not in recipe.grids:
            return Cell("n/a", reason=f"'{name}' trains on {' and '.join(map(str, recipe.grids))} puzzles")
        recipes = [load_recipe(recipe, {"train.seed": seed}, self.registry) for seed in seeds] or [recipe]
        cells = [_guarded(partial(self._train_and_score, name, each.settled()), column) for each in recipes]
        unfinished = (cell for cell in cells if not cell.results)  # a median of the seeds that worked would flatter
        return next(unfinished, Cell("scored", [result for cell in cells for result in cell.results]))

    def _to_score(self, solver: Solver, benchmark: Benchmark, split: str) -> Cell:
        if self.dry_run and solver.is_metered:
            rehearse(solver, benchmark, split, self.limit)
        return Cell("to score")

    def _train_and_score(self, name: str, recipe: Recipe, column: Column) -> Cell:
        run = run_folder(self.folder / "runs", name, recipe, self.registry)
        card = card_of(run)
        if (
            card is None
            and not self.retrain
            and (old := long_outdated_run(self.folder / "runs", recipe, self.registry))
        ):
            path, old_card = old
            reason = (
                f"its code or data has changed since {old_card.training_seconds / 3600:.1f} hours of training. "
                f"Add --retrain to train it again, or score that run as it is by giving {path} as a model."
            )
            return Cell("outdated", reason=reason)
        if card is None or not card.finished:
            if self.planning:
                self.untrained[run] = recipe
                return Cell("to train")
            console.print(f"Training {name} on {recipe.benchmark.title} in {run}")
            train(recipe, run, resume=True, registry=self.registry)
        return self.score(SavedModel(ModelFolder.find(run, self.registry)), column)

    def _announce(self) -> None:
        estimates = {}
        seconds = 0.0
        size = 0
        for run, recipe in self.untrained.items():
            with suppress(Exception):  # its own cell will say what is wrong
                alike = digest(load_recipe(recipe, {"train.seed": 0}, self.registry).to_dict())
                if alike not in estimates:
                    estimates[alike] = estimate(recipe, self.registry)
                whole_seconds, run_size = estimates[alike]
                card = card_of(run)
                seconds += max(0, whole_seconds - (card.training_seconds if card else 0))
                size += run_size
        console.print(
            f"Runs to train: {len(self.untrained)}. Estimated time: {timedelta(seconds=round(seconds))}, unless they "
            f"stop early. Estimated disk: {decimal(size)} in {self.folder}, beside any converted data."
        )


def _guarded(job: CellJob, column: Column) -> Cell:
    """One cell's failure, even in a plugin's code, does not lose the others."""
    try:
        cell = job(column)
    except NoData as error:
        cell = Cell("no data", reason=str(error))
    except Stopped as error:
        cell = Cell("failed", reason=f"{error} {RERUN}")
    except ZooError as error:
        cell = Cell("failed", reason=str(error))
    except Exception as error:
        console.print(traceback.format_exc())
        cell = Cell("failed", reason=repr(error))
    return cell._replace(for_comparison=column.for_comparison)
