"""A solver's answers as a file, in the format that the file's name says."""

import csv
import io
import json
from collections.abc import Mapping, Sequence

from analogyzoo.base.escaping import as_csv

DELIMITERS = {".csv": ",", ".tsv": "\t"}


def format_answers(answers: Sequence[Mapping[str, str | int]], suffix: str = ".json") -> str:
    """CSV, TSV or JSON Lines for those suffixes, and else a JSON list."""
    suffix = suffix.lower()
    if suffix in DELIMITERS:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=DELIMITERS[suffix], lineterminator="\n")
        writer.writerow(answers[0] if answers else ["id", "answer"])
        writer.writerows(map(as_csv, answer.values()) for answer in answers)
        return text.getvalue()
    lines = list(map(json.dumps, answers))
    if suffix == ".jsonl":
        return "".join(f"{line}\n" for line in lines)
    return "[\n" + ",\n".join(lines) + "\n]\n"
