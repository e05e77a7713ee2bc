"""The leaderboard for a terminal, and as Markdown, LaTeX, JSON and CSV."""

import csv
import io
import json
from collections.abc import Callable
from typing import Any

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from analogyzoo.base.escaping import as_csv, as_latex, as_markdown
from analogyzoo.leaderboard.board import Cell, Leaderboard
from analogyzoo.leaderboard.layout import Lines, lay_out

STUB_WIDTH = 24


def to_terminal(board: Leaderboard, width: int = 80) -> Group:
    """Columns that do not fit in `width` go on in a further table."""
    heading, rows, published, notes = lay_out(board)
    widths = [
        max(len(line) for row in (heading, *rows, *published) for line in row[at]) + 2 for at in range(len(heading))
    ]
    room = width - min(widths[0], STUB_WIDTH + 2)
    pages = [[0]]  # each has the models' names, and some of the other columns
    for place in range(1, len(heading)):
        if len(pages[-1]) > 1 and sum(widths[at] for at in pages[-1][1:]) + widths[place] > room:
            pages.append([0])
        pages[-1].append(place)
    tables: list[Table | Text] = []
    for page in pages:
        table = Table(box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1), pad_edge=False, show_edge=False, leading=1)
        for at in page:
            table.add_column(
                Text("\n".join(heading[at])), justify="right" if at else "left", overflow="fold", no_wrap=at > 0
            )
        for row in (*rows, *published):
            if len(pages) == 1 or any(row[at][0] not in ("not run", "") for at in page[1:]):
                table.add_row(*(_stacked(row[at]) for at in page))
        tables += [table, Text()]
    return Group(*tables, *(Text(note, "dim") for note in notes))


def to_markdown(board: Leaderboard) -> str:
    heading, rows, published, notes = lay_out(board)

    def line(cells: list[Lines]) -> str:
        return "| " + " | ".join("<br>".join(map(as_markdown, cell)) for cell in cells) + " |"

    rule = "|---|" + "---:|" * (len(heading) - 1)
    return "\n".join([line(heading), rule, *map(line, rows + published), "", *map(as_markdown, notes), ""])


def to_latex(board: Leaderboard) -> str:
    """It needs the package `booktabs`."""
    heading, rows, published, notes = lay_out(board)

    def stack(cell: Lines, side: str) -> str:
        content = r" \\ \scriptsize ".join(as_latex(line) for line in cell if line)
        return rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{content}\end{{tabular}}"

    def line(cells: list[Lines]) -> str:
        return " & ".join([stack(cells[0], "l"), *(stack(cell, "r") for cell in cells[1:])]) + r" \\"

    lines = [r"\begin{table}\centering", rf"\begin{{tabular}}{{l{'r' * (len(heading) - 1)}}}"]
    lines += [r"\toprule", line(heading), r"\midrule", *map(line, rows)]
    if published:
        lines += [r"\midrule", *map(line, published)]
    lines += [r"\bottomrule\end{tabular}", rf"\caption{{{as_latex(' '.join(notes))}}}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def to_json(board: Leaderboard) -> str:
    return json.dumps(records(board), indent=2) + "\n"


def to_csv(board: Leaderboard) -> str:
    rows = records(board)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: as_csv(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def to_html(board: Leaderboard) -> str:
    from analogyzoo.leaderboard.page import page

    return page(board)


WRITERS: dict[str, Callable[[Leaderboard], str]] = {
    "json": to_json,
    "csv": to_csv,
    "markdown": to_markdown,
    "latex": to_latex,
    "html": to_html,
}


def records(board: Leaderboard) -> list[dict[str, Any]]:
    """One flat record for each cell, and then for each published figure."""
    found = []
    p_values = list(map(board.p_values, range(len(board.columns))))
    for row in board.rows:
        for column, cell, tests in zip(board.columns, row.cells, p_values, strict=True):
            record = {"model": row.name, "benchmark": column.title, "status": cell.status, **_figures(cell)}
            if cell.results:
                record |= {"p_against_leader": tests.get(row.name), "row_mean": row.mean}
            found.append(record | {"reason": cell.reason})
    return found + [figure._asdict() | {"status": "published", "origin": "published"} for figure in board.published]


def _figures(cell: Cell) -> dict[str, Any]:
    result = cell.result
    if result is None:
        return {}
    low, high = cell.interval
    about_puzzles = {"count", "total", "unanswered", "unreadable", "seen", "chance", "split", "held_out"}
    return {
        "accuracy": cell.accuracy,
        "low": low,
        "high": high,
        "seeds": len(cell.results),
        "min": min(cell.accuracies),
        "max": max(cell.accuracies),
        "deviation": cell.deviation,
        **result.model_dump(include={*about_puzzles, "origin", "generated"}),
        **result.model.model_dump(exclude={"name", "recipe", "seed", "weights", "code"}),
        "pretrained": ", ".join(result.model.pretrained),
        "built_in": "; ".join(result.model.built_in or ()),
    }


def _stacked(lines: Lines) -> Text:
    return Text.assemble((lines[0], "bold"), *((f"\n{line}", "dim") for line in lines[1:]))
