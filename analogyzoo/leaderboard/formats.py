"""The leaderboard for a terminal, and as Markdown, LaTeX, JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from analogyzoo.base.escaping import as_csv, as_latex, as_markdown
from analogyzoo.leaderboard.board import Board, Cell
from analogyzoo.leaderboard.layout import Entry, lay_out

STUB_WIDTH = 28


def to_terminal(board: Board, width: int = 80, detail: bool = False) -> Group:
    """Columns that do not fit in `width` go on in a further table."""
    heading, rows, published, legend, notes = lay_out(board, detail)
    columns = [
        _terminal_column(entries, at > 0) for at, entries in enumerate(zip(heading, *rows, *published, strict=True))
    ]
    widths = [max(len(line) for text in column for line in text.plain.split("\n")) + 2 for column in columns]
    room = width - min(widths[0], STUB_WIDTH + 2) + 2
    pages = [[0]]  # each has the models' names, and some of the other columns
    for place in range(1, len(heading)):
        if len(pages[-1]) > 1 and sum(widths[at] for at in pages[-1][1:]) + widths[place] > room:
            pages.append([0])
        pages[-1].append(place)
    tables: list[Table | Text] = []
    for page in pages:
        table = Table(box=box.HORIZONTALS, padding=(0, 0, 0, 1), pad_edge=False, show_edge=False, show_lines=detail)
        for at in page:
            table.add_column(columns[at][0], overflow="fold", no_wrap=at > 0)
        for number, row in enumerate((*rows, *published), 1):
            if len(pages) == 1 or not all(row[at].is_empty for at in page[1:]):
                table.add_row(*(columns[at][number] for at in page))
            if number == len(rows):
                table.add_section()
        tables += [table, Text()]
    return Group(*tables, *(Text(line, "dim") for line in (*_legend_lines(legend), *notes)))


def _terminal_column(entries: Sequence[Entry], is_numeric: bool) -> list[Text]:
    """Figures end at one place, and their marks hang beyond it."""
    room = max(len(entry.marks) for entry in entries)
    hang = room + 1 if room and is_numeric else 0
    width = max(max(map(len, [entry.text + " " * (hang if entry.is_score else 0), *entry.lines])) for entry in entries)
    texts = []
    for place, entry in enumerate(entries):
        end = (width - hang if place else width) if is_numeric else 0
        style = "bold" if entry.is_best or not place else "dim" if entry.is_empty else ""
        marks = f" {entry.marks}" if entry.marks else ""
        below = ((f"\n{line.rjust(end)}", "dim not bold") for line in entry.lines)
        texts.append(Text.assemble((entry.text.rjust(end), style), (marks, "dim"), *below))
    return texts


def to_markdown(board: Board, detail: bool = False) -> str:
    heading, rows, published, legend, notes = lay_out(board, detail)

    def cell(entry: Entry) -> str:
        text = f"**{as_markdown(entry.text)}**" if entry.is_best else as_markdown(entry.text)
        marks = f"<sup>{as_markdown(entry.marks)}</sup>" if entry.marks else ""
        return "<br>".join([text + marks, *map(as_markdown, entry.lines)])

    def line(entries: list[Entry]) -> str:
        return f"| {' | '.join(map(cell, entries))} |"

    rule = "|---|" + "---:|" * (len(heading) - 1)
    keys = [f"<sup>{as_markdown(mark)}</sup> {as_markdown(meaning)}." for mark, meaning in legend.items()]
    return "\n".join([line(heading), rule, *map(line, rows + published), "", *map(as_markdown, notes), *keys, ""])


def to_latex(board: Board, detail: bool = False) -> str:
    """It needs the package `booktabs`, and no other."""
    heading, rows, published, legend, notes = lay_out(board, detail)

    def raised(marks: str) -> str:
        return rf"\textsuperscript{{{marks}}}" if marks else ""

    def cell(entry: Entry) -> str:
        text = "--" if entry.is_empty else as_latex(entry.text)
        marks = raised(entry.marks)
        if marks and entry.is_score:  # they take no room, so that the digits stay in line
            marks = rf"\rlap{{{marks}}}"
        return (rf"\textbf{{{text}}}" if entry.is_best else text) + marks

    def lines(entries: list[Entry]) -> Iterator[str]:
        yield " & ".join(map(cell, entries)) + r" \\"
        for below in zip_longest(*(entry.lines for entry in entries), fillvalue=""):
            yield " & ".join(text and rf"\scriptsize {as_latex(text)}" for text in below) + r" \\"

    keys = [f"{raised(mark)}{as_latex(meaning)}." for mark, meaning in legend.items()]
    table = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{l{'r' * (len(heading) - 1)}}}", r"\toprule"]
    table += lines(heading)
    for section in filter(None, (rows, published)):
        table += [r"\midrule", *(line for entries in section for line in lines(entries))]
    table += [r"\bottomrule", r"\end{tabular}", rf"\caption{{{' '.join([*map(as_latex, notes), *keys])}}}"]
    return "\n".join([*table, r"\end{table}", ""])


def to_json(board: Board) -> str:
    return json.dumps(records(board), indent=2) + "\n"


def to_csv(board: Board) -> str:
    rows = records(board)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: as_csv(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def records(board: Board) -> list[dict[str, Any]]:
    """One flat record for each cell, and then for each published figure."""
    found = []
    p_values = list(map(board.p_values, range(len(board.columns))))
    for row in board.rows:
        for column, cell, tests in zip(board.columns, row.cells, p_values, strict=True):
            record = {"model": row.name, "benchmark": column.title, "status": cell.status, **_figures(cell)}
            if cell.results:
                record |= {"p_against_leader": tests.get(row.name), "row_mean": row.mean}
            found.append(record | {"reason": cell.reason})
    return found + [
        figure._asdict() | {"status": "published", "origin": "published"} for figure in board.published_figures()
    ]


def _figures(cell: Cell) -> dict[str, Any]:
    result = cell.result
    if result is None:
        return {}
    low, high = cell.interval
    about_puzzles = {
        "count",
        "total",
        "unanswered",
        "unreadable",
        "cut_off",
        "refused",
        "seen",
        "chance",
        "split",
        "held_out",
    }
    return {
        "accuracy": cell.accuracy,
        "low": low,
        "high": high,
        "seeds": len(cell.results),
        "min": min(cell.accuracies),
        "max": max(cell.accuracies),
        "deviation": cell.deviation,
        **result.model_dump(include={*about_puzzles, "origin", "generated"}),
        **result.model.model_dump(exclude={"name", "recipe", "seed", "weights", "code", "options"}),
        **result.tokens,
        "pretrained": ", ".join(result.model.pretrained),
        "built_in": "; ".join(result.model.built_in or ()),
    }


def _legend_lines(legend: dict[str, str]) -> list[str]:
    return [f"{mark}  {meaning}" for mark, meaning in legend.items()]
