"""`PGM_<regime>_<split>_<id>.npz` and `analogy_<regime>_<split>_<lbc|normal>_<id>.npz`."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath

import numpy as np

from analogyzoo.data import Array, ArrayBenchmark, Question, split_named
from analogyzoo.plugin import ZooError
from analogyzoo_pgm import PGM_TASK, VAP_TASK, DeepMind, Vap
from analogyzoo_pgm.triples import BITS, MOST_TRIPLES, slices_of

BIT_NAMES = np.array(BITS)
TRIPLES = "relation_structure_encoded"


class PgmReader(ArrayBenchmark):
    keys = (TRIPLES,)

    options: DeepMind

    @property
    def mirrored(self) -> bool:
        return bool(self.options.public_files("test"))

    @property
    def file_name(self) -> str:
        return f"PGM_{self.options.code}_SPLIT_ID.npz"

    @property
    def expected(self) -> str:
        return f"files such as {self.file_name.replace('SPLIT', 'test').replace('ID', '1')}"

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(re.escape(self.file_name).replace("SPLIT", "([a-z]+)").replace("ID", r"(\d+)"), re.IGNORECASE)

    def identify(self, folder: str, file: str) -> tuple[str, str] | None:
        match = self.pattern.fullmatch(file)
        split = match and split_named(match[1])
        return (self.row_id(folder, int(match[2]), split), split) if match and split else None

    @staticmethod
    def in_order(image: Array) -> Array:
        """The files declare `(H, W, P)`, but store the panels one after another all the same."""
        declared_last = image.ndim == 3 and image.shape[0] == image.shape[1] != image.shape[2]
        return image.reshape(-1, *image.shape[:2]) if declared_last else image

    def own_id(self, given: str, split: str | None) -> str:
        """Other code knows a puzzle by its file, or by its number within a split."""
        file = PureWindowsPath(given).name.removesuffix(".npz")
        if identity := self.identify("", f"{file}.npz"):
            return identity[0]
        return self.row_id("", int(given), split) if split and given.isdecimal() else given

    def wants_archive(self, name: str) -> bool:
        return PurePosixPath(name).name.lower().startswith(f"{self.options.code}.")

    def describe(self, id: str, arrays: Mapping[str, Array]) -> tuple[dict[str, str], dict[str, Array]]:
        stored = np.atleast_2d(arrays[TRIPLES])
        if stored.ndim != 2 or len(stored) > 4 or stored.shape[1] != len(BIT_NAMES):
            raise ZooError(f"`{TRIPLES}` should have up to 4 rows of 12 bits, not the shape {stored.shape}")
        triples = np.zeros((MOST_TRIPLES, len(BIT_NAMES)), bool)
        triples[: len(stored)] = stored
        slices = slices_of(BIT_NAMES[triples.any(axis=0)].tolist(), count=int(triples.any(axis=1).sum()))
        return slices, {"meta_target": triples.max(axis=0, keepdims=True), "triples": triples.reshape(1, -1)}

    def rules(self, labels: dict[str, Array]) -> dict[str, str]:
        triples = labels["triples"].reshape(MOST_TRIPLES, -1)
        named = (BIT_NAMES[triple].tolist() for triple in triples if triple.any())
        return {" ".join(names[:-1]): names[-1] for names in named}


class VapReader(PgmReader):
    options: Vap

    @property
    def file_name(self) -> str:
        return f"analogy_{self.options.code}_SPLIT_{self.options.wrong_choices}_ID.npz"

    def row_id(self, folder: str, number: int, split: str) -> str:
        id = super().row_id(folder, number, split)
        return id if self.options.wrong_choices == "lbc" else f"normal-{id}"

    def describe(self, id: str, arrays: Mapping[str, Array]) -> tuple[dict[str, str], dict[str, Array]]:
        slices, labels = super().describe(id, arrays)
        return {"wrong choices": self.options.wrong_choices} | slices, labels


def read_question(path: Path) -> Question | None:
    return PgmReader.read_question(path, PGM_TASK) or VapReader.read_question(path, VAP_TASK)
