"""Tables that people type or export: CSV, JSON and JSON Lines."""

import csv
import io
import json
import re
from pathlib import PurePath
from typing import Any

from analogyzoo.base.errors import ZooError

INDEX_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl")
DELIMITERS = ",;\t"


def read_json(content: bytes, name: str) -> Any:
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except ValueError as error:
        raise ZooError(f"{name} is not valid JSON: {error}.") from None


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


def whole_number(value: Any) -> int | None:
    """Spreadsheets and data frames write 3 as 3.0, as 3,0 or as 3E+00."""
    match = re.fullmatch(r"(-?\d{1,30})([.,]0{1,2}|\.0*)?(e\+00?)?", str(value).strip(), re.IGNORECASE)
    return int(match[1]) if match else None


def lettered(value: Any) -> int | None:
    """The choice that `B`, `b` or `(B)` names, counted from 0."""
    letter = str(value).strip(" ().").upper()
    return ord(letter) - ord("A") if len(letter) == 1 and "A" <= letter <= "Z" else None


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


def _csv_records(text: str, name: str) -> dict[str, Any]:
    lines = io.StringIO(text, None).readlines()
    if lines and lines[0].lower().startswith("sep="):  # Excel's own hint
        lines[0] = "\n"
    heading = next((line for line in lines if line.strip()), "")
    reader = csv.reader(lines, delimiter=max(DELIMITERS, key=heading.count), skipinitialspace=True, strict=True)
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
