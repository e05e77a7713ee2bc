"""The KiVA challenge: `<split>/<id>.jpg`, with the answers in `<split>.json`."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from analogyzoo.data import Entry, FileBenchmark, Puzzle, open_images, read_index, split_named
from analogyzoo.plugin import ZooError
from analogyzoo_kiva import LETTERS
from analogyzoo_kiva.stitched import unstitch

ANNOTATIONS = "annotations.json"
"""With this inside it, a folder of any name is read as the scored split."""
SLICES = {"level": "level", "domain": "transformation_domain"}


class ChallengeReader(FileBenchmark):
    expected = "pictures such as validation/0001.jpg, with validation.json beside their folder"

    def find(self) -> Iterator[Entry]:
        folders: dict[PurePosixPath, dict[str, str]] = {}
        for name in self.source.pictures():
            path = PurePosixPath(name)
            folders.setdefault(path.parent, {})[path.stem] = name
        for folder, pictures in folders.items():
            named = split_named((folder.name or self.source.path.name).partition(".")[0])
            if split := named or ("validation" if not folder.name and ANNOTATIONS in self.source else None):
                records = self._records(folder, split)
                for id in sorted(pictures.keys() | (records or {}).keys()):
                    facts = None if records is None else records.get(id, {})
                    yield Entry(id, split, (pictures.get(id, str(folder / f"{id}.jpg")),), facts)

    def parse(self, entry: Entry, contents: list[bytes]) -> Puzzle:
        record = entry.facts
        [picture] = open_images(entry.files, contents)
        self.refuse_if_generated(record or {})
        self.refuse_if_generated(contents[0][:1024])
        if record is None and entry.split != "test":
            raise ZooError(f"its answer is in {entry.split}.json, which should lie beside the folder")
        if record is not None and record.get("correct") not in LETTERS:
            raise ZooError(f"{entry.split}.json should give `correct` as (A), (B) or (C), not {record.get('correct')}")
        answer = -1 if record is None else LETTERS.index(record["correct"])
        slices = {name: str(record[key]) for name, key in SLICES.items() if record and key in record}
        return Puzzle(unstitch(picture), answer, slices, {})

    def _records(self, folder: PurePosixPath, split: str) -> dict[str, dict[str, Any]] | None:
        """The annotations in the folder or the nearest above it, or beside the source, as they are downloaded."""
        files = [f"{split}.json", *(["val.json", ANNOTATIONS] if split == "validation" else [])]
        known = {name.lower(): name for name in self.source.names if name.lower().endswith(".json")}
        inside = (known.get(str(place / file).lower()) for place in (folder, *folder.parents) for file in files)
        beside = (path for file in files if (path := self.source.path.with_name(file)).is_file())
        if name := next(filter(None, inside), None):
            where = self.source.show(name)
            content = self.source.read_one(name)
        elif outside := next(beside, None):
            where = str(outside)
            content = outside.read_bytes()
        else:
            return None
        records = list(read_index(content, where).values())
        if not all("id" in record for record in records):
            raise ZooError(f"{where} should be one JSON object that maps each trial's id to its record.")
        return {str(record["id"]): record for record in records}
