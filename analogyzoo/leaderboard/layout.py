"""What the leaderboard says, as lines of plain text that every format then lays out."""

from collections import defaultdict
from statistics import fmean, stdev
from typing import Literal, NamedTuple

from analogyzoo.leaderboard.board import SIGNIFICANCE, Cell, Leaderboard, Row

Spread = Literal["range", "deviation"]
Lines = list[str]
"""The first is a cell's main content."""


class Layout(NamedTuple):
    heading: list[Lines]
    rows: list[list[Lines]]
    published: list[list[Lines]]
    notes: list[str]


def lay_out(board: Leaderboard, spread: Spread = "range") -> Layout:
    places = range(len(board.columns))
    usual, p_values = [_usual_coverage(board, place) for place in places], list(map(board.p_values, places))
    extras = {"validation": [row.validation for row in board.rows]} if board.chosen_on_validation else {}
    if len(places) > 1 and any(row.mean is not None and row.model and row.model.weights for row in board.rows):
        extras["mean"] = [_mean(row, spread) for row in board.rows]
    titles = [
        [column.title, "generated" if column.generated else "from files", coverage]
        for column, coverage in zip(board.columns, usual, strict=True)
    ]
    rows = [
        [
            _stub(row),
            *(_lines(row.cells[at], usual[at], p_values[at].get(row.name, 0) >= SIGNIFICANCE, spread) for at in places),
            *([_percent(values[number])] for values in extras.values()),
        ]
        for number, row in enumerate(board.rows)
    ]
    published, sources = _published(board, len(extras))
    notes = _notes(board, spread, tested=any(p_values)) + sources
    return Layout([["model"], *titles, *([name] for name in extras)], rows, published, notes)


def centre(cell: Cell, spread: Spread) -> float:
    return fmean(result.accuracy for result in cell.results) if spread == "deviation" else cell.accuracy


def _mean(row: Row, spread: Spread) -> float | None:
    return None if row.mean is None else fmean(centre(cell, spread) for cell in row.cells)


def _percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:.1f}"


def _usual_coverage(board: Leaderboard, place: int) -> str:
    counts = [result.coverage for row in board.rows for result in row.cells[place].results]
    return max(counts, key=counts.count, default="")


def _stub(row: Row) -> Lines:
    model = row.model
    if model is None or model.weights is None:
        return [row.name]
    minutes = model.training_seconds / 60
    time = f"{minutes / 60:.1f} h" if minutes > 100 else f"{minutes:.1f} min"
    size = f"{model.parameters / 1e6:.2f}M, {model.gflops:.3g} GFLOP"
    return [row.name, model.supervision, size, f"{time}{', pretrained' * bool(model.pretrained)}"]


def _lines(cell: Cell, usual_coverage: str, level_with_leader: bool, spread: Spread) -> Lines:
    if (result := cell.result) is None:
        return [cell.status]
    seeds = [each.accuracy for each in cell.results]
    if len(seeds) == 1:
        detail = [result.percent()[1]]
    else:
        width = (
            f"± {_percent(stdev(seeds))}" if spread == "deviation" else f"{_percent(min(seeds))}-{_percent(max(seeds))}"
        )
        detail = [width, f"{len(seeds)} seeds"]
    source = [] if result.model.training_data == "untrained" else [result.model.training_data]
    coverage = [] if result.coverage == usual_coverage else [result.coverage]
    coverage += [f"{result.unanswered:,} unanswered"] if result.unanswered and result.predictions else []
    return ["*" * level_with_leader + _percent(centre(cell, spread)), *detail, *source, *coverage]


def _notes(board: Leaderboard, spread: Spread, tested: bool) -> list[str]:
    counts = {len(cell.results) for row in board.rows for cell in row.cells}
    notes = ["Measured accuracy in %. Below it, a cell says what the model trained on."]
    if 1 in counts:
        notes.append("One seed shows its 95% interval, which leaves out the variance of training.")
    if max(counts, default=0) > 1:
        notes.append(
            f"Several seeds show their {'mean and deviation' if spread == 'deviation' else 'median and range'}."
        )
    if tested:
        notes.append("* leads its column, or a paired test cannot tell it from the leader at 5%.")
    return notes + ["Rows are ranked by validation accuracy."] * board.chosen_on_validation


def _published(board: Leaderboard, blanks: int) -> tuple[list[list[Lines]], list[str]]:
    sources = list(dict.fromkeys(figure.source for figure in board.published))
    by_model: dict[tuple[str, str], dict[str, Lines]] = defaultdict(dict)
    for model, benchmark, accuracy, supervision, source in board.published:
        by_model[model, supervision][benchmark] = [f"{100 * accuracy:g}", f"source {sources.index(source) + 1}"]
    rows = [
        [
            [model, f"published, {supervision}"],
            *(cells.get(each.title, [""]) for each in board.columns),
            *[[""]] * blanks,
        ]
        for (model, supervision), cells in by_model.items()
    ]
    notes = [f"Source {number}: {source}." for number, source in enumerate(sources, 1)]
    return rows, ["Published figures are on the official splits, and are not ranked."] * bool(rows) + notes
