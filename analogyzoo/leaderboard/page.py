"""The leaderboard as one HTML page that needs no other file and no network."""

import base64
import io
from collections.abc import Iterator
from math import ceil, floor, log10
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader
from PIL.Image import Image

from analogyzoo.datatools.sheets import mistakes
from analogyzoo.evaluation.results import slice_title
from analogyzoo.leaderboard.board import Board, Cell
from analogyzoo.leaderboard.layout import lay_out

MISTAKES = 2
MOST_VALUES = 15
LABEL_HEIGHT = 13


class Point(NamedTuple):
    """A model on the chart of accuracy against compute."""

    name: str
    x: float
    """From 0 to 1."""
    cell: Cell
    label_y: float


def page(board: Board, detail: bool = False) -> str:
    sections = [_section(board, place) for place in range(len(board.columns))]
    models = list(dict.fromkeys(name for section in sections for name in section["models"]))  # each keeps one colour
    return _render("page.html", board, detail, sections=sections, models=models, sortable=True)


def table(board: Board) -> str:
    """The table alone, for a notebook."""
    return _render("table.html", board, detail=False)


def _render(template: str, board: Board, detail: bool, **values: Any) -> str:
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template(template).render(layout=lay_out(board, detail), failures=board.failures(), **values)


def _section(board: Board, place: int) -> dict[str, Any]:
    """The charts and the mistakes of one column. Baselines have neither compute nor mistakes worth seeing."""
    column = board.columns[place]
    cells = {row.name: row.cells[place] for row in board.rows}
    results = {name: cell.result for name, cell in cells.items() if cell.result}
    results = {name: result for name, result in results.items() if not result.model.is_baseline}
    cells = {name: cells[name] for name in results}
    costs = {name: log10(result.model.gflops) for name, result in results.items() if result.model.gflops}
    low = floor(min(costs.values(), default=0) - 0.05)
    high = ceil(max(costs.values(), default=0) + 0.05)
    points = _points({name: (cost - low) / (high - low) for name, cost in costs.items()}, cells)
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
        "points": points,
        "height": max([250, *(point.label_y + LABEL_HEIGHT for point in points)]),
        "slices": list(_slices(cells)),
        "mistakes": pictures,
    }


def _points(places: dict[str, float], cells: dict[str, Cell]) -> list[Point]:
    """Each label stands level with its point, or as far below it as the labels above require."""
    points = []
    lowest = 0.0
    for name in sorted(places, key=lambda name: -cells[name].accuracy):
        label_y = max(lowest, 210 - 200 * cells[name].accuracy)
        points.append(Point(name, places[name], cells[name], label_y))
        lowest = label_y + LABEL_HEIGHT
    return points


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
