"""The leaderboard as data."""

from statistics import fmean
from typing import Literal, NamedTuple

from analogyzoo.results import Result


class Cell(NamedTuple):
    status: Literal["scored", "n/a", "failed", "to train", "to score"]
    result: Result | None = None
    reason: str = ""


class Column(NamedTuple):
    title: str
    generated: bool
    chance: float


class Row(NamedTuple):
    name: str
    cells: list[Cell]

    @property
    def results(self) -> list[Result]:
        return [cell.result for cell in self.cells if cell.result]


class Leaderboard(NamedTuple):
    columns: list[Column]
    rows: list[Row]

    def ranked(self) -> "Leaderboard":
        """Best first. Rows may cover different columns, so each is ranked by its mean lead over chance."""

        def lead(row: Row) -> float:
            leads = [(result.accuracy - result.chance) / (1 - result.chance) for result in row.results]
            return fmean(leads) if leads else -1

        return self._replace(rows=sorted(self.rows, key=lead, reverse=True))

    def failures(self) -> list[str]:
        return [
            f"{row.name} on {column.title}: {cell.reason}"
            for row in self.rows
            for column, cell in zip(self.columns, row.cells, strict=True)
            if cell.status == "failed"
        ]
