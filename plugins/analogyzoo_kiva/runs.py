"""The runs in KiVA's own `model_data`: one CSV for each concept, with a row for each repeat of each trial."""

import re
from collections.abc import Iterator
from pathlib import Path

from analogyzoo.data import read_index
from analogyzoo.evaluation import Grade, Grades
from analogyzoo.plugin import ZooError
from analogyzoo_kiva.trial_names import CHILDREN_CONCEPT, CONCEPT

HEADING = re.compile(rb"(?im)^(?=.*\bvariation\b).*\bregeneration\b")
GRADE_COLUMNS = ("mcresponse#3", "score")
"""The third question is the analogy. Runs that ask only that one call its grade `Score`."""
GRADES = {"1": True, "1.0": True, "0": False, "0.0": False, "null": None, "": None}


def read_run(path: Path) -> Grades | None:
    """One run's folder, or a part of it."""
    found = [*path.glob("[!.]*.csv"), *path.glob("*/[!.]*.csv")] if path.is_dir() else [path]
    files = sorted(filter(_is_of_a_run, found))
    if not files:
        return None
    folders = [folder.name for folder in files[0].resolve().parents[:3]]
    if any(folder.endswith("no_change") for folder in folders[:2]):
        raise ZooError(f"{path} is a control run, on trials in which nothing changes. They are not in the benchmark.")
    grades = [grade for file in files for grade in _grades(file)]
    if not grades:
        raise ZooError(f"{path} has headings and no trials.")
    is_for_adults = not all(CHILDREN_CONCEPT.fullmatch(grade.slices["concept"]) for grade in grades)
    if is_for_adults or folders[2:] == ["KiVA-adults"]:
        return Grades(["kiva-adults"], grades)
    return Grades(["kiva"] if folders[2:] == ["KiVA"] else ["kiva", "kiva-adults"], grades)


def _is_of_a_run(file: Path) -> bool:
    with file.open("rb") as opened:
        return bool(HEADING.search(opened.read(1024)))


def _grades(file: Path) -> Iterator[Grade]:
    concept = re.fullmatch(CONCEPT, file.stem)
    if not concept or not re.fullmatch(r"[\w.+-]+", file.stem):
        raise ZooError(f"{file} should be named for its concept, as ReflectX.csv is.")
    for place, row in read_index(file.read_bytes(), str(file)).items():
        column = next((name for name in GRADE_COLUMNS if name in row), None)
        if column is None:
            raise ZooError(f"{file} has no column MCResponse#3 or Score: that run did not ask for the analogy.")
        trial = row.get("variation", "").removesuffix(".0")
        grade = row[column].lower()
        if grade not in GRADES or not trial.isdecimal():
            raise ZooError(f"{file}, {place}: expected a trial's number, and 1, 0 or Null as its grade.")
        yield Grade(f"{file.stem}_{int(trial)}", {"domain": concept["domain"], "concept": file.stem}, GRADES[grade])
