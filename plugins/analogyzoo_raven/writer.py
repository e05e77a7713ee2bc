"""Writes generated puzzles as RAVEN's generator does, with all its keys and without its XML."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from analogyzoo.data import Array
from analogyzoo.plugin import PanelFormat
from analogyzoo_raven.generator import Matrix, RavenGenerator
from analogyzoo_raven.layouts import LAYOUTS
from analogyzoo_raven.render import SIDE
from analogyzoo_raven.rules import RULE_NAMES

LAST_DIGITS = {"train": range(6), "validation": range(6, 8), "test": range(8, 10)}
FILE_SPLITS = {"train": "train", "validation": "val", "test": "test"}
NODES = (
    "Singleton Left_Right Up_Down Out_In Left Right Up Down Out In Grid Center_Single Distribute_Four Distribute_Nine "
    "Left_Center_Single Right_Center_Single Up_Center_Single Down_Center_Single Out_Center_Single In_Center_Single "
    "In_Distribute_Four"
)
STRUCTURES = {
    "Center": "Singleton Grid Center_Single",
    "2x2Grid": "Singleton Grid Distribute_Four",
    "3x3Grid": "Singleton Grid Distribute_Nine",
    "L-R": "Left_Right Left Left_Center_Single / / Right Right_Center_Single",
    "U-D": "Up_Down Up Up_Center_Single / / Down Down_Center_Single",
    "O-IC": "Out_In Out Out_Center_Single / / In In_Center_Single",
    "O-IG": "Out_In Out Out_Center_Single / / In In_Distribute_Four",
}


def write_npz(generator: RavenGenerator, split: str, count: int, folder: Path, mark: dict[str, str]) -> Iterator[None]:
    written = Counter[str]()
    digits = LAST_DIGITS[split]
    for index in range(count):
        puzzle = generator.puzzle(split, index)
        tens, place = divmod(written[puzzle.layout], len(digits))
        written[puzzle.layout] += 1
        path = folder / LAYOUTS[puzzle.layout].folder
        path.mkdir(exist_ok=True)
        structure = f"Scene {STRUCTURES[puzzle.layout]} / / / /".split()
        meta = _meta_matrix(puzzle)
        np.savez_compressed(
            path / f"RAVEN_{10 * tens + digits[place]}_{FILE_SPLITS[split]}.npz",
            image=generator.draw([puzzle], PanelFormat(SIDE, 1))[0, :, 0],
            target=puzzle.answer,
            predict=puzzle.answer,
            meta_matrix=meta,
            meta_target=meta.max(axis=0),
            structure=np.array(structure, dtype=bytes),
            meta_structure=np.isin(NODES.split(), structure).astype(np.uint8),
            **mark,  # type: ignore[arg-type]
        )
        yield


def _meta_matrix(puzzle: Matrix) -> Array:
    """A row for each rule: 4 bits for its kind, then number, position, type, size and colour."""
    meta = np.zeros((8, 9), np.uint8)
    for component, rules in enumerate(puzzle.rules):
        rows = meta[4 * component :]
        rows[range(4), [RULE_NAMES.index(rule.name) for rule in (rules.layout, *rules.looks)]] = 1
        rows[0, 4:6] = not rules.layout.on_position, not rules.layout.on_count
        rows[range(1, 4), range(6, 9)] = 1
    return meta
