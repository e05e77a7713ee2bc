"""Result files from elsewhere, placed on a leaderboard."""

from collections.abc import Iterator, Sequence
from itertools import count
from os import PathLike
from pathlib import Path

from analogyzoo.base.errors import ZooError
from analogyzoo.evaluation.results import Result, Subject
from analogyzoo.leaderboard.board import Cell, Column, Leaderboard, Row


def merged(board: Leaderboard, paths: Sequence[str | PathLike[str]]) -> Leaderboard:
    """A result joins the column that was scored on the very same puzzles, and the row of the same model or recipe."""
    for result in _read(paths):
        place = _column(board, result)
        row = _row(board, result.model, place)
        known = row.cells[place].results
        if all((other.model.weights, other.accuracy) != (result.model.weights, result.accuracy) for other in known):
            row.cells[place] = Cell("scored", [*known, result])
    return board


def _read(paths: Sequence[str | PathLike[str]]) -> Iterator[Result]:
    for path in (Path(each).expanduser() for each in paths):
        files = sorted(path.rglob("*.json")) if path.is_dir() else [path]
        results = [Result.read(file) for file in files if file == path or b'"fingerprint"' in file.read_bytes()]
        if not results:
            raise ZooError(f"{path} holds no result file. `analogyzoo eval --out FILE` writes one.")
        yield from results


def _column(board: Leaderboard, result: Result) -> int:
    for place in range(len(board.columns)):
        if any(other.fingerprint == result.fingerprint for row in board.rows for other in row.cells[place].results):
            return place
    title = result.benchmark["name"] + ("" if result.held_out else f" ({result.split}, not held out)")
    title = _unused(title, [column.title for column in board.columns])
    board.columns.append(Column(title, result.generated, result.chance))
    for row in board.rows:
        row.cells.append(Cell("not run"))
    return len(board.columns) - 1


def _row(board: Leaderboard, model: Subject, place: int) -> Row:
    """A recipe's row may hold runs on several benchmarks, but one cell holds only runs that differ by seed."""
    for row in board.rows:
        rivals = row.cells[place].results
        ignored = () if rivals else ("benchmark",)
        if any(_identity(other.model, ignored) == _identity(model, ignored) for other in rivals or row.results):
            return row
    name = _unused(model.name, [row.name for row in board.rows])
    board.rows.append(Row(name, [Cell("not run")] * len(board.columns)))
    return board.rows[-1]


def _identity(model: Subject, ignored: Sequence[str]) -> object:
    """Whatever its seed, and whatever its folder was called."""
    if model.recipe is None:
        return model.name
    return model.recipe | dict.fromkeys(ignored) | {"train": model.recipe["train"] | {"seed": 0}}


def _unused(name: str, taken: list[str]) -> str:
    return next(each for number in count(1) if (each := f"{name} #{number}".removesuffix(" #1")) not in taken)
