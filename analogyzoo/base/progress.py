"""Progress and remarks, always on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
LOG_SECONDS = 30


class Meter:
    """Counts finished work, and shows its rate and the time left. In a log file it prints a line at times."""

    def __init__(self, bar: Progress, title: str, total: int, done: int, puzzles_each: int, logs: bool) -> None:
        self._bar = bar
        self._task = bar.add_task(title, total=total, completed=done, status="")
        self._title = title
        self._total = total
        self._puzzles_each = puzzles_each
        self._logs = logs
        self._first = self._done = done
        self._start = self._logged = monotonic()

    def advance(self, amount: int = 1, note: str = "") -> None:
        self._done += amount
        now = monotonic()
        rate = (self._done - self._first) / max(now - self._start, 1e-9)
        left = timedelta(seconds=round((self._total - self._done) / rate))
        status = f"{rate * self._puzzles_each:.1f} puzzles/s, {left} left {note}"
        self._bar.update(self._task, completed=self._done, status=status)
        if self._logs and now - self._logged > LOG_SECONDS:
            self._logged = now
            console.print(f"{self._title} {self._done}/{self._total}: {status}")


@contextmanager
def meter(title: str, total: int, done: int = 0, puzzles_each: int = 1, shown: bool = True) -> Iterator[Meter]:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[status]}", markup=False),
    )
    with Progress(*columns, console=console, transient=True, disable=not (shown and console.is_terminal)) as bar:
        yield Meter(bar, title, total, done, puzzles_each, logs=shown and not console.is_terminal)
