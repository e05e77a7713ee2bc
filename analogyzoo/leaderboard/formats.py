"""The leaderboard as text. Names that users chose stay text in every format."""

import csv
import io
import json
import re
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from analogyzoo.leaderboard.board import Cell, Column, Leaderboard, Row

CAPTION = (
    "Accuracy in %, measured here; its 95% interval, which leaves out the variance of training; "
    "and what the model was trained on."
)


def to_table(board: Leaderboard) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        caption=CAPTION,
        caption_justify="left",
        pad_edge=False,
        collapse_padding=True,
        leading=1,
    )
    table.add_column("model", overflow="fold")
    for place, column in enumerate(board.columns):
        table.add_column(Text("\n".join(_heading(board, place, column))), justify="right", overflow="fold")
    for row in board.rows:
        table.add_row(
            _stacked(_stub(row)),
            *(_stacked(_lines(board, place, cell)) for place, cell in enumerate(row.cells)),
        )
    return table


def to_markdown(board: Leaderboard) -> str:
    def line(cells: list[list[str]]) -> str:
        escaped = (
            [re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split())) for text in cell] for cell in cells
        )
        return "| " + " | ".join("<br>".join(cell) for cell in escaped) + " |"

    heading = line([["model"], *(_heading(board, place, column) for place, column in enumerate(board.columns))])
    rows = [line([_stub(row), *(_lines(board, *placed) for placed in enumerate(row.cells))]) for row in board.rows]
    return "\n".join([heading, "|---|" + "---:|" * len(board.columns), *rows, "", CAPTION, ""])


def to_json(board: Leaderboard) -> str:
    return json.dumps(_records(board), indent=2) + "\n"


def to_csv(board: Leaderboard) -> str:
    records, text = _records(board), io.StringIO()
    writer = csv.DictWriter(text, list(max(records, key=len)), lineterminator="\n")
    writer.writeheader()
    for record in records:  # a spreadsheet would run a name such as `=1+1`
        writer.writerow(
            {key: f"'{value}" if re.match(r"[=+\-@\t\r]", str(value)) else value for key, value in record.items()}
        )
    return text.getvalue()


def _records(board: Leaderboard) -> list[dict[str, Any]]:
    """One flat record for each cell."""
    records = []
    for row in board.rows:
        for column, (status, result, reason) in zip(board.columns, row.cells, strict=True):
            record: dict[str, Any] = {
                "model": row.name,
                "benchmark": column.title,
                "status": status,
                "reason": reason,
            }
            if result:
                record |= result.model_dump(
                    include={"accuracy", "count", "total", "chance", "split", "origin", "generated"}
                )
                record |= dict(zip(("low", "high"), result.interval, strict=True))
                record |= result.model.model_dump(
                    include={"training_data", "supervision", "parameters", "training_seconds"}
                )
                record["pretrained"] = ", ".join(result.model.pretrained)
            records.append(record)
    return records


def _coverage(board: Leaderboard, place: int) -> str | None:
    """How many puzzles most of the column's cells were scored on."""
    counts = [result.coverage for row in board.rows if (result := row.cells[place].result)]
    return max(counts, key=counts.count, default=None)


def _heading(board: Leaderboard, place: int, column: Column) -> list[str]:
    return [column.title, "generated" if column.generated else "from files", _coverage(board, place) or ""]


def _stub(row: Row) -> list[str]:
    if not row.results or row.results[0].model.weights is None:
        return [row.name]
    model = row.results[0].model
    return [row.name, model.supervision, *(["pretrained"] if model.pretrained else [])]


def _lines(board: Leaderboard, place: int, cell: Cell) -> list[str]:
    result = cell.result
    if result is None:
        return [cell.status]
    own_count = [] if result.coverage == _coverage(board, place) else [result.coverage]
    return [
        *result.percent(),
        *([] if result.model.training_data == "untrained" else [result.model.training_data]),
        *own_count,
    ]


def _stacked(lines: list[str]) -> Text:
    return Text.assemble((lines[0], "bold"), *((f"\n{line}", "dim") for line in lines[1:]))
