"""Reads one puzzle from a user's file or folder."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

from analogyzoo.base.errors import ZooError
from analogyzoo.base.task import Grid, Task
from analogyzoo.data.images import IMAGE_SUFFIXES
from analogyzoo.data.pictures.reading import PictureReader
from analogyzoo.data.readers.arrays import read_arrays
from analogyzoo.data.readers.sources import check_size
from analogyzoo.data.split import Question
from analogyzoo.recipe.registry import Registry

MOST_PICTURES = 100


def read_question(path: Path, tasks: Sequence[Task], registry: Registry, grid: Grid | None = None) -> Question:
    """Offer `path` to each registered format. What none takes is read as pictures, of `grid` if that is known."""
    if not path.exists():
        raise ZooError("there is no such file or folder")
    check_size(path.stat().st_size)
    suffix = "/" if path.is_dir() else path.suffix.lower()
    formats = [entry.value for entry in registry.entries("format")]
    for format in formats:
        if suffix in format.suffixes and (question := resolve_name(format.reader)(path)):
            return question
    if path.is_dir() or suffix in IMAGE_SUFFIXES:
        return PictureReader(_pictures(path), [task.grid for task in tasks], grid).read_folder()
    if suffix == ".npz":
        needed = " or ".join(dict.fromkeys(str(task.panels) for task in tasks))
        shape = read_arrays(path.read_bytes(), ["image"])["image"].shape
        raise ZooError(f"has {min(shape)} panels, in an array of {shape}, and the model needs {needed}")
    known = ", ".join(format.name for format in formats)
    raise ZooError(f"not a puzzle in a known form: a picture, a folder of pictures, {known}")


def _pictures(path: Path) -> dict[str, bytes]:
    files = [file for file in path.glob("[!.]*") if file.suffix.lower() in IMAGE_SUFFIXES] if path.is_dir() else [path]
    if len(files) > MOST_PICTURES:
        raise ZooError(f"has {len(files):,} pictures, past the limit of {MOST_PICTURES} for one puzzle")
    for file in files:
        check_size(file.stat().st_size, f"{file.name}: ")
    return {file.name: file.read_bytes() for file in files}
