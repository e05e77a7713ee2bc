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
from analogyzoo.leaderboard.board import Leaderboard
from analogyzoo.leaderboard.layout import Lines, Spread, centre, lay_out

STUB_WIDTH = 24


def to_terminal(board: Leaderboard, spread: Spread = "range", width: int = 80) -> Group:
    """Columns that do not fit in `width` go on in a further table."""
    heading, rows, published, notes = lay_out(board, spread)
    widths = [
        max(len(line) for row in (heading, *rows, *published) for line in row[at]) + 2 for at in range(len(heading))
    ]
    room, pages = width - min(widths[0], STUB_WIDTH + 2), [[0]]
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


def to_markdown(board: Leaderboard, spread: Spread = "range") -> str:
    heading, rows, published, notes = lay_out(board, spread)

    def line(cells: list[Lines]) -> str:
        return "| " + " | ".join("<br>".join(map(as_markdown, cell)) for cell in cells) + " |"

    rule = "|---|" + "---:|" * (len(heading) - 1)
    return "\n".join([line(heading), rule, *map(line, rows + published), "", *map(as_markdown, notes), ""])


def to_latex(board: Leaderboard, spread: Spread = "range") -> str:
    """It needs the package `booktabs`."""
    heading, rows, published, notes = lay_out(board, spread)

    def line(cells: list[Lines]) -> str:
        stacks = (
            r" \\ \scriptsize ".join(map(as_latex, filter(None, cell))).join(
                [rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}", r"\end{tabular}"]
            )
            for side, cell in zip("l" + "r" * len(cells), cells, strict=False)
        )
        return " & ".join(stacks) + r" \\"

    return "\n".join(
        [
            r"\begin{table}\centering",
            rf"\begin{{tabular}}{{l{'r' * (len(heading) - 1)}}}",
            *(r"\toprule", line(heading), r"\midrule", *map(line, rows)),
            *([r"\midrule", *map(line, published)] if published else []),
            r"\bottomrule\end{tabular}",
            rf"\caption{{{as_latex(' '.join(notes))}}}",
            "\\end{table}\n",
        ]
    )


def to_json(board: Leaderboard, spread: Spread = "range") -> str:
    return json.dumps(records(board, spread), indent=2) + "\n"


def to_csv(board: Leaderboard, spread: Spread = "range") -> str:
    rows, text = records(board, spread), io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: as_csv(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def to_html(board: Leaderboard, spread: Spread = "range") -> str:
    from analogyzoo.leaderboard.page import page

    return page(board, spread)


WRITERS: dict[str, Callable[[Leaderboard, Spread], str]] = {
    "json": to_json,
    "csv": to_csv,
    "markdown": to_markdown,
    "latex": to_latex,
    "html": to_html,
}


def records(board: Leaderboard, spread: Spread = "range") -> list[dict[str, Any]]:
    """One flat record for each cell, and then for each published figure."""
    found, p_values = [], list(map(board.p_values, range(len(board.columns))))
    for row in board.rows:
        for column, cell, tests in zip(board.columns, row.cells, p_values, strict=True):
            record: dict[str, Any] = {"model": row.name, "benchmark": column.title, "status": cell.status}
            if result := cell.result:
                seeds = [each.accuracy for each in cell.results]
                record |= {"accuracy": centre(cell, spread), "low": result.interval[0], "high": result.interval[1]}
                record |= {
                    "seeds": len(seeds),
                    "min": min(seeds),
                    "max": max(seeds),
                    "p_against_leader": tests.get(row.name),
                }
                record |= result.model_dump(include={"count", "total", "chance", "split", "origin", "generated"})
                record |= result.model.model_dump(exclude={"name", "recipe", "seed", "weights"})
                record |= {"pretrained": ", ".join(result.model.pretrained), "row_mean": row.mean}
            found.append(record | {"reason": cell.reason})
    return found + [figure._asdict() | {"status": "published", "origin": "published"} for figure in board.published]


def _stacked(lines: Lines) -> Text:
    return Text.assemble((lines[0], "bold"), *((f"\n{line}", "dim") for line in lines[1:]))
