"""The leaderboard as data."""

from collections.abc import Sequence
from statistics import fmean, median
from typing import Literal, NamedTuple

from analogyzoo.base.statistics import paired_p_value
from analogyzoo.data import Benchmark
from analogyzoo.evaluation.results import Result, Score, Subject
from analogyzoo.recipe.hooks import Published

SIGNIFICANCE = 0.05


class Cell(NamedTuple):
    status: Literal["scored", "n/a", "no data", "failed", "not run", "to train", "to score"]
    results: Sequence[Result] = ()
    """One for each seed."""
    reason: str = ""

    @property
    def result(self) -> Result | None:
        """That of the middle seed."""
        ordered = sorted(self.results, key=lambda result: result.accuracy)
        return ordered[(len(ordered) - 1) // 2] if ordered else None

    @property
    def accuracy(self) -> float:
        return median(result.accuracy for result in self.results)

    def credits(self) -> list[float]:
        """Each puzzle's, averaged over the seeds."""
        return list(map(fmean, zip(*(result.credits() for result in self.results), strict=True)))

    def narrowed(self, name: str, value: str) -> "Cell":
        """The same, for one value of one slice."""
        scores: list[tuple[Result, Score]] = [
            (result, score) for result in self.results if (score := result.slices.get(name, {}).get(value))
        ]
        results = [result.model_copy(update={**dict(score), "total": 0, "predictions": {}}) for result, score in scores]
        return self._replace(results=results) if results or not self.results else Cell("n/a")


class Column(NamedTuple):
    title: str
    generated: bool
    chance: float
    benchmark: Benchmark | None = None
    """None if it is known only from result files."""


class Row(NamedTuple):
    name: str
    cells: list[Cell]

    @property
    def results(self) -> list[Result]:
        return [result for cell in self.cells for result in cell.results]

    @property
    def model(self) -> Subject | None:
        """The costliest one, for a recipe is trained anew on each benchmark."""
        return max((result.model for result in self.results), key=lambda model: model.training_seconds, default=None)

    @property
    def mean(self) -> float | None:
        return fmean(cell.accuracy for cell in self.cells) if all(cell.results for cell in self.cells) else None

    @property
    def validation(self) -> float | None:
        known = [result.model.validation_accuracy for result in self.results]
        return median(value for value in known if value is not None) if any(known) else None


class Leaderboard(NamedTuple):
    columns: list[Column]
    rows: list[Row]
    published: Sequence[Published] = ()
    chosen_on_validation: bool = False
    """A sweep's rows are ranked by validation, so that its winner is not chosen on what is scored."""

    def ranked(self) -> "Leaderboard":
        """Best first. Rows may cover different columns, so each is ranked by its mean lead over chance."""

        def merit(row: Row) -> float:
            if self.chosen_on_validation:
                return row.validation or -1
            pairs = zip(self.columns, row.cells, strict=True)
            leads = [(cell.accuracy - each.chance) / (1 - each.chance) for each, cell in pairs if cell.results]
            return fmean(leads) if leads else -1

        return self._replace(rows=sorted(self.rows, key=merit, reverse=True))

    def by_slice(self, name: str) -> "Leaderboard":
        """Each column that has this slice becomes one column for each of its values."""
        parts: list[tuple[int, str | None]] = []
        for place in range(len(self.columns)):
            results = (result for row in self.rows for result in row.cells[place].results)
            values = sorted({value for result in results for value in result.slices.get(name, ())})
            parts += [(place, value) for value in values] or [(place, None)]
        columns = [
            self.columns[place]._replace(title=f"{self.columns[place].title} {value or ''}".strip(), benchmark=None)
            for place, value in parts
        ]
        rows = [
            Row(
                row.name,
                [row.cells[place].narrowed(name, value) if value else row.cells[place] for place, value in parts],
            )
            for row in self.rows
        ]
        titles = {column.title for column in columns}
        published = [figure for figure in self.published if figure.benchmark in titles]
        return self._replace(columns=columns, rows=rows, published=published)

    def slice_names(self) -> set[str]:
        return {name for row in self.rows for result in row.results for name in result.slices}

    def p_values(self, place: int) -> dict[str, float]:
        """By row, for its difference from the column's leader. Rows scored on other puzzles are left out."""
        cells = {
            row.name: cell for row in self.rows if (cell := row.cells[place]).results and cell.results[0].predictions
        }
        if len(cells) < 2:
            return {}
        leader = max(cells.values(), key=lambda cell: cell.accuracy)
        best = leader.credits()
        return {
            name: paired_p_value([theirs - own for theirs, own in zip(best, cell.credits(), strict=True)])
            for name, cell in cells.items()
            if cell.results[0].fingerprint == leader.results[0].fingerprint
        }

    def failures(self) -> list[str]:
        return [
            f"{row.name} on {column.title}: {cell.reason}"
            for row in self.rows
            for column, cell in zip(self.columns, row.cells, strict=True)
            if cell.status in ("failed", "no data")
        ]
