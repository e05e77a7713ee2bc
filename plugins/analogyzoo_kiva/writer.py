"""Writes generated trials as the challenge does: stitched JPEG pictures, and their records in one JSON file."""

import json
from collections.abc import Iterator
from pathlib import Path

from analogyzoo.data import to_images
from analogyzoo.plugin import PanelFormat
from analogyzoo_kiva import LETTERS
from analogyzoo_kiva.generator import KivaGenerator
from analogyzoo_kiva.stitched import PANEL, stitch

QUALITY = 75
"""That of the challenge's pictures."""


def write_challenge(
    generator: KivaGenerator, split: str, count: int, folder: Path, mark: dict[str, str]
) -> Iterator[None]:
    (folder / split).mkdir()
    records = {}
    first = sum(1 for _ in folder.glob("*/*.jpg"))  # ids run on through the splits
    for index in range(count):
        trial = generator.puzzle(split, index)
        id = f"{first + index:04}"
        picture = stitch(to_images(generator.draw([trial], PanelFormat(PANEL, 3))[0]))
        picture.save(folder / split / f"{id}.jpg", quality=QUALITY, comment=json.dumps(mark))
        wrong = [letter for place, letter in enumerate(LETTERS) if place != trial.answer]
        records[id] = {
            "level": trial.concept.level,
            "transformation_domain": trial.concept.domain,
            "concept": trial.concept.name,
            "correct": LETTERS[trial.answer],
            "incorrect1": wrong[0],
            "incorrect2": wrong[1],
            "train_object_name": Path(trial.objects[0]).stem,
            "test_object_name": Path(trial.objects[1]).stem,
            **mark,
        }
        yield
    (folder / f"{split}.json").write_text(json.dumps(records, indent=1), encoding="utf-8")
