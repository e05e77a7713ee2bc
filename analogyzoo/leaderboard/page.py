"""The leaderboard as one HTML page that needs no other file and no network."""

import base64
import io
from collections.abc import Iterator
from math import ceil, floor, log10
from pathlib import Path
from typing import Any

from jinja2 import Environment
from PIL.Image import Image

from analogyzoo.datatools.sheets import mistakes
from analogyzoo.evaluation.results import slice_title
from analogyzoo.leaderboard.board import Cell, Leaderboard
from analogyzoo.leaderboard.layout import lay_out

MISTAKES = 2
MOST_VALUES = 15


def page(board: Leaderboard) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    sections = [_section(board, place) for place in range(len(board.columns))]
    return template.render(layout=lay_out(board), sections=sections, failures=board.failures())


def _section(board: Leaderboard, place: int) -> dict[str, Any]:
    """The charts and the mistakes of one column. Baselines have neither compute nor mistakes worth seeing."""
    column = board.columns[place]
    cells = {row.name: row.cells[place] for row in board.rows}
    results = {name: cell.result for name, cell in cells.items() if cell.result}
    results = {name: result for name, result in results.items() if result.model.training_data != "untrained"}
    cells = {name: cells[name] for name in results}
    costs = {name: log10(result.model.gflops) for name, result in results.items() if result.model.gflops}
    low = floor(min(costs.values(), default=0)) - 1
    high = ceil(max(costs.values(), default=0)) + 1
    pictures = []
    if column.benchmark and not column.for_comparison:
        pictures = [
            (name, _embedded(picture))
            for name, result in results.items()
            for picture in mistakes(column.benchmark, result, MISTAKES)
        ]
    return {
        "column": column,
        "chance": next((result.chance for result in results.values()), 0),
        "models": list(results),
        "ticks": [((power - low) / (high - low), f"{10.0**power:g}") for power in range(low, high + 1)],
        "points": [(name, (cost - low) / (high - low), cells[name]) for name, cost in costs.items()],
        "slices": list(_slices(cells)),
        "mistakes": pictures,
    }


def _slices(cells: dict[str, Cell]) -> Iterator[tuple[str, dict[str, dict[str, float]]]]:
    """Each slice's name, with the accuracy by value and then by model."""
    results = [result for cell in cells.values() for result in cell.results if result.predictions]
    for name in dict.fromkeys(name for result in results for name in result.slices):
        values = sorted({value for result in results for value in result.slices.get(name, ())})
        if len(values) > MOST_VALUES:
            continue
        by_value = {}
        for value in values:
            narrowed = {model: cell.narrowed(name, value) for model, cell in cells.items()}
            by_value[slice_title(value)] = {model: cell.accuracy for model, cell in narrowed.items() if cell.results}
        yield name, by_value


def _embedded(picture: Image) -> str:
    buffer = io.BytesIO()
    picture.save(buffer, "WEBP", quality=85)
    return f"data:image/webp;base64,{base64.b64encode(buffer.getvalue()).decode()}"
