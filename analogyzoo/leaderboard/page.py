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
from analogyzoo.leaderboard.board import Leaderboard
from analogyzoo.leaderboard.layout import Spread, lay_out

MISTAKES, MOST_VALUES = 2, 15


def page(board: Leaderboard, spread: Spread) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    sections = [_section(board, place) for place in range(len(board.columns))]
    return template.render(layout=lay_out(board, spread), sections=sections, failures=board.failures())


def _section(board: Leaderboard, place: int) -> dict[str, Any]:
    """The charts and the mistakes of one column. Baselines have neither compute nor mistakes worth seeing."""
    column = board.columns[place]
    results = {row.name: result for row in board.rows if (result := row.cells[place].result)}
    models = {name: result for name, result in results.items() if result.model.training_data != "untrained"}
    costs = {name: log10(result.model.gflops) for name, result in models.items() if result.model.gflops}
    low, high = floor(min(costs.values(), default=0)) - 1, ceil(max(costs.values(), default=0)) + 1

    def slices() -> Iterator[tuple[str, dict[str, dict[str, float]]]]:
        for name in dict.fromkeys(name for result in models.values() for name in result.slices if result.predictions):
            scores = {model: result.slices.get(name, {}) for model, result in models.items()}
            if len(values := sorted({value for own in scores.values() for value in own})) <= MOST_VALUES:
                yield (
                    name,
                    {
                        value: {model: own[value].accuracy for model, own in scores.items() if value in own}
                        for value in values
                    },
                )

    return {
        "column": column,
        "models": list(models),
        "ticks": [((power - low) / (high - low), f"{10.0**power:g}") for power in range(low, high + 1)],
        "points": [(name, (cost - low) / (high - low), models[name]) for name, cost in costs.items()],
        "slices": list(slices()),
        "mistakes": [
            (name, _embedded(picture))
            for name, result in models.items()
            if column.benchmark
            for picture in mistakes(column.benchmark, result, MISTAKES)
        ],
    }


def _embedded(picture: Image) -> str:
    picture.save(buffer := io.BytesIO(), "WEBP", quality=85)
    return f"data:image/webp;base64,{base64.b64encode(buffer.getvalue()).decode()}"
