"""Reads a puzzle's parts from one record of a table, whatever its columns are called."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from analogyzoo.data import lettered, whole_number
from analogyzoo.plugin import ZooError
from analogyzoo_custom import Columns

Record = Mapping[str, Any]
ALSO_CALLED = {"context": ("panel",), "choice": ("option",), "answer": ("target", "label", "correct")}
MOST_SLICE_VALUES = 30


class Mapper:
    def __init__(self, options: Columns, columns: Collection[str], where: str) -> None:
        self.options, self.columns, self.where = options, {_plain(column): column for column in columns}, where
        self.context, self.choices = self._find("context", options.context), self._find("choices", options.choices)
        self.answer = self._find("answer", options.answer)[0]
        self.id, self.split = self.columns.get(_plain(options.id)), self.columns.get("split")
        numbered = re.search(r"\d+$", self.choices[0]) if len(self.choices) > 1 else None
        self.first = int(numbered[0]) if numbered and options.first_choice is None else options.first_choice or 0

    def slice_columns(self, records: Iterable[Record]) -> list[str]:
        if self.options.slices is not None:
            return [self._find("slices", name)[0] for name in self.options.slices]
        values: dict[str, set[str]] = {column: set() for column in self.left_over}
        for record in records:
            for column in list(values):
                values[column].add(str(value := record.get(column)))
                if isinstance(value, list | dict | bytes) or len(values[column]) > MOST_SLICE_VALUES:
                    del values[column]
        return list(values)

    @property
    def left_over(self) -> list[str]:
        taken = {*self.context, *self.choices, self.answer, self.id, self.split}
        return [column for column in self.columns.values() if column not in taken]

    def pictures(self, record: Record) -> tuple[list[Any], list[Any]]:
        """Those of the context, and those of the choices."""
        return _cells(record, self.context), _cells(record, self.choices)

    def right_choice(self, record: Record) -> int:
        """From a choice's file or column, its letter, or its number. -1 if the cell is empty."""
        given, choices = record.get(self.answer), _cells(record, self.choices)
        if given is None or given == "":
            return -1
        if isinstance(given, str) and given in choices:
            return choices.index(given)
        if (column := self.columns.get(_plain(str(given)))) in self.choices and len(self.choices) > 1:
            return self.choices.index(str(column))
        number = whole_number(given)
        choice = lettered(given) if number is None else number - self.first
        if choice not in range(len(choices)):
            raise ZooError(
                f"the answer {given!r} is none of the choices {self.first} to {self.first + len(choices) - 1}. "
                "If they are counted otherwise, set first_choice"
            )
        return choice or 0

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


def _cells(record: Record, columns: list[str]) -> list[Any]:
    cells = [record.get(column) for column in columns]
    return [each for cell in cells for each in (cell if isinstance(cell, list) else [cell]) if each not in (None, "")]


def _plain(column: str) -> str:
    return "_".join(column.lower().replace("-", " ").split())
