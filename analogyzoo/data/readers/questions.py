"""Reads one puzzle from a user's file or folder."""

import re
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

from analogyzoo.base.errors import ZooError
from analogyzoo.base.task import Task
from analogyzoo.data.images import IMAGE_SUFFIXES, open_images
from analogyzoo.data.readers.arrays import read_arrays
from analogyzoo.data.readers.sources import check_size
from analogyzoo.data.split import Question
from analogyzoo.recipe.registry import Registry

CHOICE_WORD = re.compile("choice|option|answer|candidate", re.IGNORECASE)
NAMING = "Name them in reading order, such as 1.png, 2.png, ... and then choice_1.png, choice_2.png, ..."


def read_question(path: Path, tasks: Sequence[Task], registry: Registry) -> Question:
    """Offer `path` to each registered format. A folder that none takes is read as the panels of one of `tasks`."""
    if not path.exists():
        raise ZooError("there is no such file or folder")
    check_size(path.stat().st_size)
    suffix = "/" if path.is_dir() else path.suffix.lower()
    formats = [entry.value for entry in registry.entries("format")]
    for format in formats:
        if suffix in format.suffixes and (question := resolve_name(format.reader)(path)):
            return question
    if path.is_dir():
        return _read_folder(path, tasks)
    if suffix == ".npz":
        needed = " or ".join(dict.fromkeys(str(task.panels) for task in tasks))
        shape = read_arrays(path.read_bytes(), ["image"])["image"].shape
        raise ZooError(f"has {min(shape)} panels, in an array of {shape}, and the model needs {needed}")
    known = ", ".join(format.name for format in formats)
    raise ZooError(f"not a puzzle in a known form: {known}, or a folder of panels")


def _read_folder(path: Path, tasks: Sequence[Task]) -> Question:
    files = sorted((file for file in path.glob("[!.]*") if file.suffix.lower() in IMAGE_SUFFIXES), key=_natural)
    choices = [file for file in files if CHOICE_WORD.search(file.stem)]
    context = [file for file in files if file not in choices]
    for group in (context, choices):  # only numbers and single letters may tell the names of a group apart
        if len({re.sub(r"(?<![a-z])[a-z](?![a-z])|[^a-z]", "", file.stem.lower()) for file in group}) > 1:
            raise ZooError(f"the order of {', '.join(file.name for file in group)} is unclear. {NAMING}")
    grids = {task.grid.context: task.grid for task in tasks}
    if not choices or not context:  # the names do not say where the context ends
        fitting = {task.grid.context for task in tasks if len(grids) == 1 or task.panels == len(files)}
        if len(fitting) != 1:
            raise ZooError(f"its {len(files)} pictures could form several grids. {NAMING}")
        count = fitting.pop()
        context = files[:count]
        choices = files[count:]
    if len(context) not in grids or len(choices) < 2:
        needs = ", and ".join(f"a {grid} puzzle needs {grid.context}" for grid in grids.values())
        raise ZooError(
            f"has {len(context)} context pictures and {len(choices)} choices, but {needs} and at least 2. {NAMING}"
        )
    grid = grids[len(context)]
    files = context + choices
    return Question(grid, open_images([file.name for file in files], [file.read_bytes() for file in files]))


def _natural(file: Path) -> list[tuple[int, str]]:
    """Orders 2 before 10."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d+)", file.stem.lower())]
