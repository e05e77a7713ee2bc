"""The leaderboard that users hold: its figures, and every form that it can be written in."""

from rich.console import Console
lazy import pandas as pd
lazy from pandas import DataFrame

from analogyzoo.leaderboard import formats
from analogyzoo.leaderboard.board import Board
lazy from analogyzoo.leaderboard.page import page, table

TEXT_WIDTH = 120


class Leaderboard(Board):
    """With `detail`, a table shows intervals, sizes and training times, and spells out its marks."""

    def to_pandas(self) -> DataFrame:
        """One row for each cell, and then for each published figure."""
        return pd.DataFrame(formats.records(self))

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
