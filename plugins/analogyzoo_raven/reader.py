"""RAVEN, I-RAVEN and RAVEN-FAIR: one `<layout>/RAVEN_<id>_<split>.npz` for each puzzle."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from analogyzoo.data import Array, Entry, FileBenchmark, Puzzle, Question, read_arrays
from analogyzoo.plugin import ZooError
from analogyzoo_raven import TASK
from analogyzoo_raven.layouts import LAYOUTS

FILE_NAME = re.compile(r"RAVEN_(\d+)_(train|val|validation|test)\.npz", re.IGNORECASE)
LAYOUT_OF_FOLDER = {layout.folder: layout.name for layout in LAYOUTS.values()}


class RavenReader(FileBenchmark):
    expected = "files such as center_single/RAVEN_8_test.npz"

    def find(self) -> Iterator[Entry]:
        for name in self.source.names:
            path = PurePosixPath(name)
            if match := FILE_NAME.fullmatch(path.name):  # the split is never taken from a folder's name
                folder = path.parent.name or self.source.path.name
                layout = LAYOUT_OF_FOLDER.get(folder, folder)
                split = "validation" if match[2].lower() == "val" else match[2].lower()
                yield Entry(f"{layout}/{match[1]}", split, (name,), layout)

    def parse(self, entry: Entry, contents: list[bytes]) -> Puzzle:
        image, target, meta = read_arrays(contents[0], "image", "target", "meta_matrix")
        if target.size != 1 or target.item() not in range(8):
            raise ZooError(f"`target` should be a choice from 0 to 7, not {target}")
        return Puzzle(_panels(image), int(target.item()), {"layout": entry.facts}, {"rule": _rule_classes(meta)})


def read_question(path: Path) -> Question:
    return Question(TASK.grid, _panels(*read_arrays(path.read_bytes(), "image")))


def _panels(image: Array) -> list[Image.Image]:
    if image.ndim != 3 or image.shape != (TASK.panels, image.shape[1], image.shape[1]) or image.dtype != np.uint8:
        raise ZooError(f"`image` should be 16 square uint8 panels, not {image.dtype} {image.shape}")
    return [Image.fromarray(panel) for panel in image]


def _rule_classes(meta: Array) -> Array:
    """`[1, 8]`, from rows of 4 rule bits and then bits for number, position, type, size and colour."""
    if meta.ndim != 2 or meta.shape[0] < 8 or meta.shape[1] != 9:
        raise ZooError(f"`meta_matrix` should have the shape (8, 9), not {meta.shape}")
    rule, number, position = meta[:8, :4], meta[:8, 4], meta[:8, 5]
    return np.where(rule.any(axis=1), rule.argmax(axis=1) + 3 * (position > number), np.nan)[None]
