"""The leaderboard as data. Every figure that a format shows is computed here, once."""

import math
from collections.abc import Sequence
from statistics import fmean, median, stdev
from typing import Literal, NamedTuple, Self

from analogyzoo.base.statistics import lead_over_chance, paired_p_value, wilson_interval
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.evaluation.results import Result, Subject, slice_title
from analogyzoo.recipe.hooks import Published

SIGNIFICANCE = 0.05
Status = Literal["scored", "n/a", "no data", "failed", "outdated", "not run", "to train", "to score"]
Centre = Literal["median", "mean"]


class Cell(NamedTuple):
    status: Status
    results: Sequence[Result] = ()
    """One for each seed."""
    reason: str = ""
    centre: Centre = "median"
    """How the seeds become one accuracy."""
    for_comparison: bool = False
    """It is a regime's validation score, which counts towards nothing."""

    @property
    def result(self) -> Result | None:
        """That of the middle seed, for what all the seeds have in common."""
        ordered = sorted(self.results, key=lambda result: result.accuracy)
        return ordered[(len(ordered) - 1) // 2] if ordered else None

    @property
    def accuracies(self) -> list[float]:
        return [result.accuracy for result in self.results]

    @property
    def accuracy(self) -> float:
        return median(self.accuracies) if self.centre == "median" else fmean(self.accuracies)

    @property
    def interval(self) -> tuple[float, float]:
        """Around `accuracy`, for the choice of puzzles."""
        return wilson_interval(self.accuracy, self.results[0].count)

    @property
    def deviation(self) -> float | None:
        return stdev(self.accuracies) if len(self.results) > 1 else None

    @property
    def competes(self) -> bool:
        """A score on puzzles or rules that the model has seen is shown, but leads nothing and earns no rank."""
        return bool(self.results) and not self.for_comparison and all(result.held_out for result in self.results)

    @property
    def has_answers(self) -> bool:
        return bool(self.results and self.results[0].predictions)

    def credits(self) -> list[float]:
        """Each puzzle's, averaged over the seeds."""
        return list(map(fmean, zip(*(result.credits() for result in self.results), strict=True)))

    def gaps_to(self, other: Cell) -> list[float] | None:
        """Each puzzle's credit less the other cell's. None unless both hold answers to the same puzzles."""
        if not (self.has_answers and other.has_answers) or self.results[0].fingerprint != other.results[0].fingerprint:
            return None
        return [own - theirs for own, theirs in zip(self.credits(), other.credits(), strict=True)]

    def narrowed(self, name: str, value: str) -> Cell:
        """The same, for one value of one slice."""
        results = [
            result.model_copy(update={**dict(result.slices[name][value]), "total": 0, "predictions": {}, "shares": {}})
            for result in self.results
            if value in result.slices.get(name, {})
        ]
        return (
            self._replace(results=results) if results or not self.results else self._replace(status="n/a", results=())
        )


class Column(NamedTuple):
    title: str
    generated: bool
    benchmark: Benchmark | None = None
    """None if it is known only from result files."""
    for_comparison: bool = False
    """It is a regime's validation split, shown beside its test split."""

    @property
    def live(self) -> Benchmark:
        assert self.benchmark, "a column from result files cannot be scored"
        return self.benchmark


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
        cells = [cell for cell in self.cells if not cell.for_comparison]
        return fmean(cell.accuracy for cell in cells) if all(cell.results for cell in cells) else None

    @property
    def lead(self) -> float | None:
        """The mean lead over chance, which compares rows that cover different columns."""
        leads = [lead_over_chance(cell.accuracy, cell.results[0].chance) for cell in self.cells if cell.competes]
        return fmean(leads) if leads else None

    @property
    def validation(self) -> float | None:
        accuracies = (result.model.validation_accuracy for result in self.results)
        known = [accuracy for accuracy in accuracies if accuracy is not None]
        if not known:
            return None
        return median(known) if self.cells[0].centre == "median" else fmean(known)


class Board(NamedTuple):
    columns: list[Column]
    rows: list[Row]
    published: Sequence[Published] = ()
    chosen_on_validation: bool = False
    """A sweep's rows are ranked by validation, so that its winner is not chosen on what is scored."""
    remark: str = ""
    """What a reader should know of the whole table, such as its protocol."""

    def ranked(self) -> Self:
        def merit(row: Row) -> float:
            value = row.validation if self.chosen_on_validation else row.lead
            return -math.inf if value is None else value

        return self._replace(rows=sorted(self.rows, key=merit, reverse=True))

    def centred_on(self, centre: Centre) -> Self:
        rows = [Row(row.name, [cell._replace(centre=centre) for cell in row.cells]) for row in self.rows]
        return self._replace(rows=rows).ranked()

    def by_slice(self, name: str) -> Self:
        """Each column that has this slice becomes one column for each of its values."""
        columns = []
        rows = [Row(row.name, []) for row in self.rows]
        for place, column in enumerate(self.columns):
            cells = [row.cells[place] for row in self.rows]
            values = sorted(
                {value for cell in cells for result in cell.results for value in result.slices.get(name, ())}
            )
            columns += [Column(f"{column.title} {slice_title(value)}", column.generated) for value in values] or [
                column
            ]
            for row, cell in zip(rows, cells, strict=True):
                row.cells.extend([cell.narrowed(name, value) for value in values] or [cell])
        return self._replace(columns=columns, rows=rows)

    def published_figures(self) -> list[Published]:
        """Those that have a column."""
        titles = {column.title for column in self.columns}
        return [figure for figure in self.published if figure.benchmark in titles]

    def slice_names(self) -> set[str]:
        return {name for row in self.rows for result in row.results for name in result.slices}

    def p_values(self, place: int) -> dict[str, float]:
        """By row, for its difference from the column's leader. Rows scored on other puzzles are left out."""
        cells = {row.name: row.cells[place] for row in self.rows}
        cells = {name: cell for name, cell in cells.items() if cell.competes and cell.has_answers}
        if len(cells) < 2:
            return {}
        leader = max(cells.values(), key=lambda cell: cell.accuracy)
        return {name: paired_p_value(gaps) for name, cell in cells.items() if (gaps := leader.gaps_to(cell))}

    def failures(self) -> list[str]:
        return [
            f"{row.name} on {column.title}: {cell.reason}"
            for row in self.rows
            for column, cell in zip(self.columns, row.cells, strict=True)
            if cell.status in ("failed", "no data", "outdated")
        ]
