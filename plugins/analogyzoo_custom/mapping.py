"""Reads a puzzle's parts from one record of a table, whatever its columns are called."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePath
from typing import Any

from analogyzoo.data import Question, read_choice
from analogyzoo.plugin import ZooError
from analogyzoo_custom import Columns, Custom

Cells = Mapping[str, Any]
"""One record, by column."""
ALSO_CALLED = {
    "context": ("panel",),
    "choice": ("option",),
    "answer": ("target", "label", "correct"),
    "puzzle": ("picture", "image", "folder", "file", "path"),
}
MOST_SLICE_VALUES = 30
UNLABELLED = -1


class Mapper:
    def __init__(self, options: Columns, columns: Collection[str], where: str, whole: str | None = None) -> None:
        """`whole` is the column that holds all of a puzzle, if there is one."""
        self.options = options
        self.where = where
        self.columns = {_plain(column): column for column in columns}
        self.context = [whole] if whole else self._find("context", options.context)
        self.choices = [] if whole else self._find("choices", options.choices)
        self.answer = self._find("answer", options.answer)[0]
        self.id = self.columns.get(_plain(options.id))
        self.split = self.columns.get("split")
        self.first = self._stated_first() if options.first_choice is None else options.first_choice
        """The number of the first choice. None until `infer_first` has seen the answers, if nothing states it."""

    @property
    def left_over(self) -> list[str]:
        taken = {*self.context, *self.choices, self.answer, self.id, self.split}
        return [column for column in self.columns.values() if column not in taken]

    def slice_columns(self, records: Iterable[Cells]) -> list[str]:
        if self.options.slices is not None:
            return [self._find("slices", name)[0] for name in self.options.slices]
        values: dict[str, set[str]] = {column: set() for column in self.left_over}
        for record in records:
            for column in list(values):
                value = record.get(column)
                values[column].add(str(value))
                if isinstance(value, list | dict | bytes) or len(values[column]) > MOST_SLICE_VALUES:
                    del values[column]
        return list(values)

    def slices(self, record: Cells, columns: Iterable[str]) -> dict[str, str]:
        return {column: "" if record.get(column) is None else str(record[column]) for column in columns}

    def pictures(self, record: Cells) -> tuple[list[Any], list[Any]]:
        """Those of the context, and those of the choices."""
        return _filled(record, self.context), _filled(record, self.choices)

    def infer_first(self, answers: Iterable[Any]) -> None:
        """Only numbers from 0 hold a 0, and only those from 1 reach the number of choices."""
        if self.first is not None:
            return
        count = self.options.choice_count or len(self.choices)
        numbers = {read_choice(answer) for answer in answers if _is_number(answer)} - {UNLABELLED}
        if numbers and (0 in numbers) == (count in numbers):
            raise ZooError(
                f"the answers in {self.where} may count choices from 0 or from 1. "
                "Set first_choice=0 or first_choice=1, or use letters."
            )
        self.first = int(count in numbers)

    def right_choice(self, record: Cells) -> int:
        """From a choice's file or column, its letter, or its number. An empty cell or -1 means unlabelled."""
        given = record.get(self.answer)
        choices = _filled(record, self.choices)
        if given is None or given == "" or read_choice(given) == UNLABELLED:
            return UNLABELLED
        if isinstance(given, str) and given in choices:
            return choices.index(given)
        first = self.first or 0
        column = self.columns.get(_plain(str(given)))
        choice = self.choices.index(column) if column in self.choices else read_choice(given, first)
        if choice is None or not 0 <= choice < len(choices):
            raise ZooError(
                f"the answer {given!r} is none of the choices {first} to {first + len(choices) - 1}. "
                "If they are counted otherwise, set first_choice"
            )
        return choice

    def _stated_first(self) -> int | None:
        """A list counts from 0, and numbered columns as they are numbered. Other columns do not say."""
        if len(self.choices) < 2:
            return 0
        numbered = re.search(r"\d+$", self.choices[0])
        return int(numbered[0]) if numbered else None

    def _find(self, option: str, wanted: str | list[str]) -> list[str]:
        if isinstance(wanted, list):
            return [self._find(option, name)[0] for name in wanted]
        for stem in (_plain(wanted), *ALSO_CALLED.get(wanted, ())):
            if whole := self.columns.get(stem) or self.columns.get(f"{stem}s"):
                return [whole]
            series = {
                (len(match[1]), match[1]): column
                for plain, column in self.columns.items()
                if (match := re.fullmatch(rf"{re.escape(stem)}_?(\d+|[a-z])", plain))
            }
            if series:
                return [series[suffix] for suffix in sorted(series)]
        raise ZooError(
            f"{self.where} has no column '{wanted}', only: {', '.join(self.columns.values())}. "
            f"Rename a column, or set the option `{option}`."
        )


def whole_column(columns: Collection[str], options: Custom) -> str | None:
    """The one that holds all of a puzzle, in a table that has no columns of choices."""
    plain = {_plain(column): column for column in columns}
    wanted = options.puzzle
    if options.choices != "choice" or any(name.startswith(("choice", "option")) for name in plain):
        return None
    return next((plain[name] for name in (_plain(wanted), *ALSO_CALLED.get(wanted, ())) if name in plain), None)


def named_choice(given: Any, question: Question, first: int | None) -> int:
    """For choices that no column lists: from the label or the file of one, its letter, or its number."""
    if given is None or given == "" or read_choice(given) == UNLABELLED:
        return UNLABELLED
    typed = str(read_choice(given) if _is_number(given) else given).strip(" ().").casefold()
    for place, name in enumerate(question.names):
        if typed in (name.casefold(), PurePath(name).stem.casefold()):
            return place
    if _is_number(given) and first is None:
        raise ZooError(f"no choice is labelled {typed}. Use letters, or set first_choice=0 or first_choice=1")
    choice = read_choice(given, first or 0)
    if choice is None or choice < 0:
        raise ZooError(f"the answer {given!r} names none of its choices")
    return choice


def _filled(record: Cells, columns: list[str]) -> list[Any]:
    """A puzzle with fewer choices leaves its last cells empty. A gap would shift the rest, and so is refused."""
    cells: list[Any] = []
    for column in columns:
        cell = record.get(column)
        cells += cell if isinstance(cell, list) else [cell]
    while cells and cells[-1] in (None, ""):
        cells.pop()
    if None in cells or "" in cells:
        raise ZooError(f"has an empty cell among the pictures of {columns[0]}")
    return cells


def _is_number(value: Any) -> bool:
    return read_choice(value, first=0) != read_choice(value, first=1)


def _plain(column: str) -> str:
    return "_".join(column.lower().replace("-", " ").split())
