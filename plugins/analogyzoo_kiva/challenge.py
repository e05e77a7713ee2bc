"""The KiVA challenge: `<split>/<id>.jpg`, with the answers in `<split>.json`."""

import json
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from analogyzoo.data import IMAGE_SUFFIXES, Entry, FileBenchmark, Puzzle, open_image
from analogyzoo.plugin import ZooError
from analogyzoo_kiva.stitched import unstitch

SPLITS = {"train": "train", "val": "validation", "validation": "validation", "test": "test"}
LETTERS = ("(A)", "(B)", "(C)")
SLICES = {"level": "level", "domain": "transformation_domain"}


class ChallengeReader(FileBenchmark):
    expected = "pictures such as validation/0001.jpg, with validation.json beside their folder"

    def find(self) -> Iterator[Entry]:
        folders: dict[PurePosixPath, dict[str, str]] = {}
        for name in self.source.names:
            path = PurePosixPath(name)
            if path.suffix.lower() in IMAGE_SUFFIXES:
                folders.setdefault(path.parent, {})[path.stem] = name
        for folder, pictures in folders.items():
            called = folder.name or self.source.path.name.partition(".")[0]
            if split := SPLITS.get(called.lower()):
                records = self._records(folder, split)
                for id in sorted(pictures.keys() | (records or {}).keys()):
                    facts = None if records is None else records.get(id, {})
                    yield Entry(id, split, (pictures.get(id, str(folder / f"{id}.jpg")),), facts)

    def parse(self, entry: Entry, contents: list[bytes]) -> Puzzle:
        record = entry.facts
        if record is None and entry.split != "test":
            raise ZooError(f"its answer is in {entry.split}.json, which should lie beside the folder")
        if record is not None and record.get("correct") not in LETTERS:
            raise ZooError(f"{entry.split}.json should give `correct` as (A), (B) or (C), not {record.get('correct')}")
        answer = -1 if record is None else LETTERS.index(record["correct"])
        slices = {name: str(record[key]) for name, key in SLICES.items() if record and key in record}
        return Puzzle(unstitch(open_image(contents[0])), answer, slices, {})

    def _records(self, folder: PurePosixPath, split: str) -> dict[str, dict[str, Any]] | None:
        """The annotations beside or inside the folder, or beside the source itself, as they are downloaded."""
        stems = [stem for stem, meant in SPLITS.items() if meant == split]
        inside = {str(place / f"{stem}.json").lower() for place in (folder.parent, folder) for stem in stems}
        names = [name for name in self.source.names if name.lower() in inside]
        beside = [path for stem in stems if (path := self.source.path.with_name(f"{stem}.json")).is_file()]
        if not names and not beside:
            return None
        where = self.source.show(names[0]) if names else beside[0]
        try:
            records = json.loads(self.source.read_one(names[0]) if names else beside[0].read_bytes())
        except ValueError as error:
            raise ZooError(f"{where} is not valid JSON: {error}.") from None
        if not isinstance(records, dict) or not all(isinstance(record, dict) for record in records.values()):
            raise ZooError(f"{where} should be one JSON object that maps each trial's id to its record.")
        return records
