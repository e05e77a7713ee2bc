"""Tables that people type or export: CSV, JSON and JSON Lines."""

import csv
import io
import json
import re
from itertools import product
from pathlib import PurePath
from typing import Any

from analogyzoo.base.errors import ZooError

INDEX_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl")
DELIMITERS = ",;\t"
TITLE_LINES = 20
"""A table's heading may lie this far down."""
USUAL_COLUMN = re.compile(r"id|answer|prediction|(context|choice|option|panel)s?_?(\d+|[a-z])?")


def read_json(content: bytes, name: str) -> Any:
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except ValueError as error:
        raise ZooError(f"{name} is not valid JSON: {error}.") from None
    except RecursionError:
        raise ZooError(f"{name} is nested deeper than the limit of JSON's reader.") from None


def read_index(content: bytes, name: str) -> dict[str, dict[str, Any]]:
    """Each record under its place in the file, such as "line 3". Keys are in lower case, with `_` for spaces.

    A JSON object is read as records with its keys as `id`, and as `answer` whatever is not a record itself.
    """
    suffix = PurePath(name).suffix.lower()
    if suffix == ".json":
        records = _json_records(read_json(content, name), name)
    else:
        try:
            text = content.decode(json.detect_encoding(content))
        except UnicodeDecodeError as error:
            line = content[: error.start].count(b"\n") + 1
            raise ZooError(f'{name}, line {line}: not UTF-8 text. Save it as "CSV UTF-8" or as UTF-8.') from None
        records = _json_lines(text, name) if suffix == ".jsonl" else _csv_records(text, name)
    for place, record in records.items():
        if not isinstance(record, dict):
            raise ZooError(f"{name}, {place}: expected a record with keys, got {record!r}.")
    return {place: {_key(key): value for key, value in record.items()} for place, record in records.items()}


def _key(text: str) -> str:
    return "_".join(text.lower().split())


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the key '{key}' comes twice")
        members[key] = value
    return members


def _json_records(parsed: Any, name: str) -> dict[str, Any]:
    if isinstance(parsed, list):
        return {f"record {number}": record for number, record in enumerate(parsed, 1)}
    if not isinstance(parsed, dict):
        raise ZooError(f"{name} should hold a list of records, or an object with one for each id.")
    return {
        f"id {id}": {"id": id} | (value if isinstance(value, dict) else {"answer": value})
        for id, value in parsed.items()
    }


def _json_lines(text: str, name: str) -> dict[str, Any]:
    lines = {f"line {number}": line for number, line in enumerate(io.StringIO(text, None), 1) if line.strip()}
    return {place: read_json(line.encode(), f"{name}, {place},") for place, line in lines.items()}


def _find_heading(lines: list[str]) -> tuple[int, str]:
    """Its line and its delimiter. It has the most usual column names, or else is the first of the widest lines."""

    def merit(candidate: tuple[int, str]) -> tuple[int, int]:
        place, delimiter = candidate
        cells = next(csv.reader([lines[place][:10_000]], delimiter=delimiter, skipinitialspace=True), [])
        names = {_key(cell) for cell in cells} - {""}
        usual = sum(bool(USUAL_COLUMN.fullmatch(name)) for name in names)
        return (usual, len(names)) if len(names) > 1 else (0, len(names))

    candidates = product(range(min(len(lines), TITLE_LINES)), DELIMITERS)
    return max(candidates, key=merit, default=(0, ","))


def _csv_records(text: str, name: str) -> dict[str, Any]:
    lines = io.StringIO(text, None).readlines()
    if lines and lines[0].lower().startswith("sep="):  # Excel's own hint
        lines[0] = "\n"
    heading, delimiter = _find_heading(lines)
    lines[:heading] = ["\n"] * heading
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # a model's reply may be long
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = {f"line {reader.line_num}": [cell.strip() for cell in row] for row in reader if "".join(row).strip()}
    except csv.Error as error:
        raise ZooError(f"{name}, line {reader.line_num}: not valid CSV: {error}.") from None
    columns = list(map(_key, rows.pop(next(iter(rows), ""), [])))
    if repeated := [column for column in columns if column and columns.count(column) > 1]:
        raise ZooError(f"{name} has the column '{repeated[0]}' twice.")
    for place, row in rows.items():
        if any(row[len(columns) :]):
            raise ZooError(f"{name}, {place}: has more cells than the heading. Quote a cell that holds a separator.")
    return {
        place: {column: cell for column, cell in zip(columns, row + [""] * len(columns), strict=False) if column}
        for place, row in rows.items()
    }
