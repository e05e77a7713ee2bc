"""What a leaderboard says, as plain text that every format then lays out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, product
from statistics import mode
from string import ascii_lowercase
from typing import NamedTuple

from analogyzoo.evaluation.results import Subject
from analogyzoo.leaderboard.board import SIGNIFICANCE, Board, Cell, Row

TRAINING_DATA = {
    "generated": "trained on generated puzzles",
    "own split": "trained on this benchmark's training split",
    "transfer": "trained on another benchmark",
    "mix": "trained on several benchmarks",
    "unverified": "its training data is unverified",
    "outside answers": "answers that were recorded elsewhere",
}
SUPERVISION = {
    "none": "no supervision",
    "answers only": "learnt from answers only",
    "answers + labels": "learnt from answers and labels",
}


class Entry(NamedTuple):
    """One place in the table."""

    text: str
    facts: Sequence[str] = ()
    """What qualifies it. These always show, as marks or in full."""
    details: Sequence[str] = ()
    """What shows only on request."""
    marks: str = ""
    is_score: bool = False
    is_best: bool = False
    is_empty: bool = False

    @property
    def lines(self) -> list[str]:
        """Those below its text."""
        return [line for line in (*self.details, *self.facts) if line]


class Layout(NamedTuple):
    heading: list[Entry]
    rows: list[list[Entry]]
    published: list[list[Entry]]
    legend: dict[str, str]
    """What each mark stands for."""
    notes: list[str]


BLANK = Entry("", is_empty=True)


def lay_out(board: Board, detail: bool = False) -> Layout:
    """By default a row takes one line, and marks refer to a legend. With `detail`, everything stands in its cell."""
    heading = [Entry("model")]
    rows = [[_model_entry(row)] for row in board.rows]
    for place, column in enumerate(board.columns):
        results = [result for row in board.rows for result in row.cells[place].results]
        coverage = mode(result.coverage for result in results) if results else ""
        origin = "generated" if column.generated else "from files"
        heading.append(Entry(column.title, details=[origin, coverage.replace(" of ", "/")]))
        for entries, entry in zip(rows, _column_entries(board, place, coverage), strict=True):
            entries.append(entry)
    summaries = _summaries(board)
    for title, values in summaries.items():
        heading.append(Entry(title))
        for entries, value in zip(rows, values, strict=True):
            entries.append(BLANK if value is None else Entry(percent(value)))
    rows = list(map(_common_facts_first, rows))
    published = [_common_facts_first(entries) + [BLANK] * len(summaries) for entries in _published(board)]

    legend = {}
    if any(entry.marks for entries in rows for entry in entries):
        legend["*"] = "leads its column, or a paired test cannot tell it from the leader at 5%"
    if not detail:
        facts = dict.fromkeys(fact for entries in rows + published for entry in entries for fact in entry.facts)
        marks = dict(zip(facts, _letters(), strict=False))
        legend |= {mark: fact for fact, mark in marks.items()}
        rows = [[_marked(entry, marks) for entry in entries] for entries in rows]
        published = [[_marked(entry, marks) for entry in entries] for entries in published]
    return Layout(heading, rows, published, legend, _notes(board, detail))


def percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:.1f}"


def _summaries(board: Board) -> dict[str, list[float | None]]:
    """The columns after the benchmarks'."""
    summaries = {}
    if board.chosen_on_validation:
        summaries["validation"] = [row.validation for row in board.rows]
    has_full_row = any(row.mean is not None and row.model and not row.model.is_baseline for row in board.rows)
    if len(board.columns) > 1 and has_full_row:
        summaries["mean"] = [row.mean for row in board.rows]
    return summaries


def _model_entry(row: Row) -> Entry:
    model = row.model
    details = []
    if model and model.parameters:
        details.append(f"{model.parameters / 1e6:.2f}M" + (f", {model.gflops:.3g} GFLOP" if model.gflops else ""))
    if model and model.training_seconds:
        minutes = model.training_seconds / 60
        details.append(f"{minutes / 60:.1f} h" if minutes > 100 else f"{minutes:.1f} min")
    return Entry(row.name, details=details)


def _facts_of(model: Subject) -> list[str]:
    """The distinctions that go with every score. A baseline has none."""
    facts = [
        TRAINING_DATA.get(model.training_data),
        None if model.is_baseline else SUPERVISION.get(model.supervision),
        "pretrained elsewhere" if model.pretrained else None,
        f"built in: {'; '.join(model.built_in)}" if model.built_in else None,
    ]
    return list(filter(None, facts))


def _column_entries(board: Board, place: int, usual_coverage: str) -> Iterator[Entry]:
    p_values = board.p_values(place)
    cells = [row.cells[place] for row in board.rows]
    best = max((cell.accuracy for cell in cells if cell.competes), default=None)
    for row, cell in zip(board.rows, cells, strict=True):
        result = cell.result
        if result is None:
            yield Entry(cell.status, is_empty=cell.status in ("n/a", "not run"))
            continue
        facts = _facts_of(result.model)
        if result.coverage != usual_coverage:
            facts.append(f"scored on {result.coverage} puzzles")
        if not cell.for_comparison:
            facts += result.caveats()
        seeds = len(cell.results)
        yield Entry(
            _score(cell),
            facts + ([f"{seeds} seeds"] if seeds > 1 else []),
            details=["-".join(map(percent, cell.interval))] if seeds == 1 else [],
            marks="*" if p_values.get(row.name, 0) >= SIGNIFICANCE else "",
            is_score=True,
            is_best=cell.competes and percent(cell.accuracy) == percent(best),
        )


def _score(cell: Cell) -> str:
    accuracy = percent(cell.accuracy)
    if len(cell.results) == 1:
        return accuracy
    if cell.centre == "mean":
        return f"{accuracy} ± {percent(cell.deviation)}"
    return f"{accuracy} ({percent(min(cell.accuracies))}-{percent(max(cell.accuracies))})"


def _common_facts_first(entries: list[Entry]) -> list[Entry]:
    """What holds for every score of a row is said once, beside its name."""
    name, *others = entries
    qualified = [entry.facts for entry in others if entry.is_score] or [()]
    common = [fact for fact in qualified[0] if all(fact in facts for facts in qualified)]
    rest = (entry._replace(facts=[fact for fact in entry.facts if fact not in common]) for entry in others)
    return [name._replace(facts=[*name.facts, *common]), *rest]


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_lowercase, repeat=length))


def _marked(entry: Entry, marks: dict[str, str]) -> Entry:
    letters = [mark for fact, mark in marks.items() if fact in entry.facts]
    separator = "," if len(marks) > len(ascii_lowercase) else ""
    return entry._replace(facts=(), details=(), marks=entry.marks + separator.join(letters))


def _notes(board: Board, detail: bool) -> list[str]:
    cells = [cell for row in board.rows for cell in row.cells if cell.results]
    several = [cell for cell in cells if len(cell.results) > 1]
    notes = ["Measured accuracy in %. A heading gives the number of puzzles.", board.remark]
    if single := [cell for cell in cells if len(cell.results) == 1]:
        reach = max(abs(end - cell.accuracy) for cell in single for end in cell.interval)
        intervals = "stand below the scores" if detail else f"reach up to {percent(reach)} points either way"
        notes.append(f"The 95% intervals {intervals}, and leave out the variance of training.")
    if several:
        shown = "mean and deviation" if several[0].centre == "mean" else "median and range"
        notes.append(f"Several seeds show their {shown}.")
    if any(cell.for_comparison for cell in cells):
        notes.append("A regime's validation puzzles follow its training rules, and may have chosen the weights.")
    if not all(cell.competes or cell.for_comparison for cell in cells):
        notes.append("A score that is not held out cannot lead, and does not count towards its row's rank.")
    if board.chosen_on_validation:
        notes.append("Rows are ranked by validation accuracy.")
    if board.published_figures():
        notes.append("Published figures are on the official splits, and are not ranked.")
    return list(filter(None, notes))


def _published(board: Board) -> Iterator[list[Entry]]:
    by_model: dict[tuple[str, str], dict[str, Entry]] = defaultdict(dict)
    for model, benchmark, accuracy, supervision, source in board.published_figures():
        by_model[model, supervision][benchmark] = Entry(f"{100 * accuracy:g}", [f"published: {source}"], is_score=True)
    for (model, supervision), figures in by_model.items():
        name = Entry(model, [SUPERVISION.get(supervision, supervision)])
        yield [name, *(figures.get(column.title, BLANK) for column in board.columns)]
