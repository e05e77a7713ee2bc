"""What the leaderboard says, as lines of plain text that every format then lays out."""

from collections import defaultdict
from statistics import mode
from typing import NamedTuple

from analogyzoo.leaderboard.board import SIGNIFICANCE, Cell, Leaderboard, Row

Lines = list[str]
"""The first is a cell's main content."""


class Layout(NamedTuple):
    heading: list[Lines]
    rows: list[list[Lines]]
    published: list[list[Lines]]
    notes: list[str]


def lay_out(board: Leaderboard) -> Layout:
    heading = [["model"]]
    rows = [[_describe_model(row)] for row in board.rows]
    tested = False
    for place, column in enumerate(board.columns):
        coverage = mode([result.coverage for row in board.rows for result in row.cells[place].results] or [""])
        heading.append([column.title, "generated" if column.generated else "from files", coverage])
        p_values = board.p_values(place)
        tested |= bool(p_values)
        for lines, row in zip(rows, board.rows, strict=True):
            leads = p_values.get(row.name, 0) >= SIGNIFICANCE
            lines.append(_describe_cell(row, row.cells[place], coverage, leads))
    summaries = _summaries(board)
    for title, values in summaries.items():
        heading.append([title])
        for lines, value in zip(rows, values, strict=True):
            lines.append([percent(value)])
    published, sources = _published(board, blanks=len(summaries))
    return Layout(heading, rows, published, _notes(board, tested) + sources)


def percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:.1f}"


def _summaries(board: Leaderboard) -> dict[str, list[float | None]]:
    """The columns after the benchmarks'."""
    summaries = {}
    if board.chosen_on_validation:
        summaries["validation"] = [row.validation for row in board.rows]
    has_full_row = any(row.mean is not None and row.model and row.model.weights for row in board.rows)
    if len(board.columns) > 1 and has_full_row:
        summaries["mean"] = [row.mean for row in board.rows]
    return summaries


def _describe_model(row: Row) -> Lines:
    model = row.model
    if model is None:
        return [row.name]
    built_in = [f"built in: {knowledge}" for knowledge in model.built_in or ()]
    if model.weights is None:
        return [row.name, *built_in]
    minutes = model.training_seconds / 60
    time = f"{minutes / 60:.1f} h" if minutes > 100 else f"{minutes:.1f} min"
    if model.pretrained:
        time += ", pretrained"
    return [row.name, model.supervision, *built_in, f"{model.parameters / 1e6:.2f}M, {model.gflops:.3g} GFLOP", time]


def _describe_cell(row: Row, cell: Cell, usual_coverage: str, leads: bool) -> Lines:
    result = cell.result
    if result is None:
        return [cell.status]
    lines = [f"*{percent(cell.accuracy)}" if leads else percent(cell.accuracy)]
    if len(cell.results) == 1:
        lines.append("-".join(map(percent, cell.interval)))
    elif cell.centre == "mean":
        lines += [f"± {percent(cell.deviation)}", f"{len(cell.results)} seeds"]
    else:
        lines += [f"{percent(min(cell.accuracies))}-{percent(max(cell.accuracies))}", f"{len(cell.results)} seeds"]
    if result.model.training_data != "untrained":
        lines.append(result.model.training_data)
    if row.model and row.model.supervision != result.model.supervision:
        lines.append(result.model.supervision)
    if result.coverage != usual_coverage:
        lines.append(result.coverage)
    return lines if cell.for_comparison else lines + result.caveats()


def _notes(board: Leaderboard, tested: bool) -> list[str]:
    cells = [cell for row in board.rows for cell in row.cells if cell.results]
    several = [cell for cell in cells if len(cell.results) > 1]
    notes = ["Measured accuracy in %. Below it, a cell says what the model trained on."]
    if len(several) < len(cells):
        notes.append("One seed shows its 95% interval, which leaves out the variance of training.")
    if several:
        shown = "mean and deviation" if several[0].centre == "mean" else "median and range"
        notes.append(f"Several seeds show their {shown}.")
    if tested:
        notes.append("* leads its column, or a paired test cannot tell it from the leader at 5%.")
    if any(cell.for_comparison for cell in cells):
        notes.append("A regime's validation puzzles follow its training rules, and may have chosen the weights.")
    if not all(cell.competes or cell.for_comparison for cell in cells):
        notes.append("A score that is not held out cannot lead, and does not count towards its row's rank.")
    if board.chosen_on_validation:
        notes.append("Rows are ranked by validation accuracy.")
    return notes


def _published(board: Leaderboard, blanks: int) -> tuple[list[list[Lines]], list[str]]:
    """Its rows, and its notes."""
    if not board.published:
        return [], []
    sources = list(dict.fromkeys(figure.source for figure in board.published))
    by_model: dict[tuple[str, str], dict[str, Lines]] = defaultdict(dict)
    for model, benchmark, accuracy, supervision, source in board.published:
        by_model[model, supervision][benchmark] = [f"{100 * accuracy:g}", f"source {sources.index(source) + 1}"]
    rows = []
    for (model, supervision), figures in by_model.items():
        cells = [figures.get(column.title, [""]) for column in board.columns]
        rows.append([[model, f"published, {supervision}"], *cells, *([""] for _ in range(blanks))])
    notes = [f"Source {number}: {source}." for number, source in enumerate(sources, 1)]
    return rows, ["Published figures are on the official splits, and are not ranked.", *notes]
