"""Result files from elsewhere, placed on a leaderboard."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from analogyzoo.base.errors import ZooError
from analogyzoo.base.trees import flatten
from analogyzoo.evaluation.results import Result, Subject
from analogyzoo.leaderboard.board import Board, Cell, Column, Row
from analogyzoo.leaderboard.naming import told_apart
from analogyzoo.recipe.identity import effective_settings
from analogyzoo.recipe.loading import recipe_as_stated
from analogyzoo.recipe.registry import Registry


def merged[B: Board](board: B, paths: Sequence[str | PathLike[str]], registry: Registry) -> B:
    """A result joins the column that was scored on the very same puzzles, and the row of its model or its seeds."""
    files: list[Path | None] = [None] * len(board.rows)  # the one that opened each row
    for file, result in _read(paths):
        if result.model.built_in is None:
            result.model.built_in = _built_in(result.model, registry)
        place = _column(board, result)
        if any(_is_repeat(result, other) for row in board.rows for other in row.cells[place].results):
            continue
        row = next((row for row in board.rows if _belongs(result.model, row, place)), None)
        if row is None:
            row = Row(result.model.name, [Cell("not run")] * len(board.columns))
            board.rows.append(row)
            files.append(file)
        row.cells[place] = Cell("scored", [*row.cells[place].results, result])
    return board._replace(columns=_named_columns(board), rows=_named_rows(board.rows, files))


def _read(paths: Sequence[str | PathLike[str]]) -> Iterator[tuple[Path, Result]]:
    for path in (Path(each).expanduser() for each in paths):
        found = sorted(path.rglob("*.json")) if path.is_dir() else [path]
        files = [file for file in found if file == path or b'"fingerprint"' in file.read_bytes()]
        if not files:
            raise ZooError(f"{path} holds no result file. `analogyzoo eval --out FILE` writes one.")
        yield from ((file, Result.read(file)) for file in files)


def _built_in(model: Subject, registry: Registry) -> list[str]:
    """For a file that does not say, from its recipe."""
    try:
        return recipe_as_stated(model.recipe, model.name, registry).built_in if model.recipe else []
    except ZooError:
        return ["unknown"]


def _column(board: Board, result: Result) -> int:
    for place in range(len(board.columns)):
        if any(other.fingerprint == result.fingerprint for row in board.rows for other in row.cells[place].results):
            return place
    for place, column in enumerate(board.columns):  # as in a dry run, where nothing is scored yet
        is_unscored = not any(row.cells[place].results for row in board.rows)
        if is_unscored and column.benchmark and column.title == result.heading and result.count >= result.total:
            return place
    board.columns.append(Column(result.heading, result.generated))
    for row in board.rows:
        row.cells.append(Cell("not run"))
    return len(board.columns) - 1


def _is_repeat(result: Result, other: Result) -> bool:
    """The same weights, or the same name, and the very same answers."""
    who = [each.model.weights or each.model.name for each in (result, other)]
    return who[0] == who[1] and list(result.predictions.values()) == list(other.predictions.values())


def _belongs(model: Subject, row: Row, place: int) -> bool:
    """A recipe's row may hold runs on several benchmarks, but one cell holds only runs that differ by seed alone."""
    rivals = [result.model for result in row.cells[place].results]
    members = [result.model for result in row.results]
    if model.recipe is None:  # a baseline or a file of answers, which has no seeds
        return not rivals and any((other.name, other.code) == (model.name, model.code) for other in members)
    if rivals:
        return all(_design(other) == _design(model) and other.seed != model.seed for other in rivals)
    if any(other.weights == model.weights for other in members):
        return True
    seeds = {other.seed for other in members if _design(other) == _design(model)}
    if seeds:
        return model.seed not in seeds
    namesakes = [other for other in members if other.name == model.name]
    return any(_design(other, "benchmark") == _design(model, "benchmark") for other in namesakes)


def _design(model: Subject, *ignored: str) -> object:
    """All that decides a model but its seed: its recipe, its code and its size."""
    if model.recipe is None:
        return None
    return _settings(model, ignored), model.code, model.parameters if not ignored else None


def _settings(model: Subject | None, ignored: Sequence[str] = ()) -> dict[str, Any]:
    if model is None or model.recipe is None:
        return {}
    recipe = {key: value for key, value in effective_settings(model.recipe).items() if key not in ignored}
    return {key: value for key, value in flatten(recipe).items() if key != "train.seed"}


def _named_columns(board: Board) -> list[Column]:
    results = [
        next((row.cells[place].results[0] for row in board.rows if row.cells[place].results), None)
        for place in range(len(board.columns))
    ]
    titles = told_apart(
        [column.title for column in board.columns],
        [{"split": result.split} if result else {} for result in results],
        [flatten(result.benchmark) if result else {} for result in results],
        [{"count": result.count} if result else {} for result in results],
        [{"puzzles": result.fingerprint[:6]} if result else {} for result in results],
    )
    return [column._replace(title=title) for column, title in zip(board.columns, titles, strict=True)]


def _named_rows(rows: list[Row], files: list[Path | None]) -> list[Row]:
    names = told_apart(
        [row.name for row in rows],
        [_settings(row.model) for row in rows],
        [{"path": str(file.with_suffix(""))} if file else {} for file in files],
    )
    return [row._replace(name=name) for row, name in zip(rows, names, strict=True)]
