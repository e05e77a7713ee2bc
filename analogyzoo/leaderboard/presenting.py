"""The leaderboard that users hold: its figures, and every form that it can be written in."""

from statistics import fmean

from rich.console import Console
lazy import pandas as pd
lazy from pandas import DataFrame

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.base.statistics import paired_interval, paired_p_value
from analogyzoo.leaderboard import formats
from analogyzoo.leaderboard.board import Board
lazy from analogyzoo.leaderboard.page import page, table

TEXT_WIDTH = 120


class Leaderboard(Board):
    """With `detail`, a table shows intervals, sizes and training times, and spells out its marks."""

    def to_pandas(self) -> DataFrame:
        """One row for each cell, and then for each published figure."""
        return pd.DataFrame(formats.records(self))

    def compare(self, first: str, second: str) -> DataFrame:
        """By how much one row beats another, in each column where both answered the same puzzles."""
        cells = {row.name: row.cells for row in self.rows}
        for name in (first, second):
            if name not in cells:
                raise ZooError(unknown("row", name, cells))
        found = [
            (column.title, fmean(gaps), *paired_interval(gaps), paired_p_value(gaps))
            for column, own, other in zip(self.columns, cells[first], cells[second], strict=True)
            if (gaps := own.gaps_to(other))
        ]
        if not found:
            raise ZooError(f"no column holds the answers of both '{first}' and '{second}' to the same puzzles.")
        return pd.DataFrame(found, columns=["benchmark", "difference", "low", "high", "p"])

    def to_csv(self) -> str:
        return formats.to_csv(self)

    def to_json(self) -> str:
        return formats.to_json(self)

    def to_markdown(self, detail: bool = False) -> str:
        return formats.to_markdown(self, detail)

    def to_latex(self, detail: bool = False) -> str:
        return formats.to_latex(self, detail)

    def to_html(self, detail: bool = False) -> str:
        """A whole page, with charts and example mistakes."""
        return page(self, detail)

    def __str__(self) -> str:
        console = Console(width=TEXT_WIDTH, color_system=None, force_jupyter=False)
        with console.capture() as captured:
            console.print(formats.to_terminal(self, TEXT_WIDTH))
        return "\n".join(line.rstrip() for line in captured.get().splitlines())

    def __repr__(self) -> str:
        return f"<Leaderboard of {len(self.rows)} rows and {len(self.columns)} columns>"

    def _repr_html_(self) -> str:
        return table(self)
