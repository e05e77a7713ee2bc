"""The RAVEN family: one `<layout>/RAVEN_<id>_<split>.npz` for each puzzle, or the Hub's Parquet files."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path, PureWindowsPath

import numpy as np

from analogyzoo.data import Array, ArrayBenchmark, Puzzle, Question, split_named
from analogyzoo.plugin import WrongData, ZooError
from analogyzoo_raven import TASK, Attributeless, RavenFamily, variants
from analogyzoo_raven.layouts import FILE_NAME, layout_of
from analogyzoo_raven.rules import in_words

SAMPLE = 100


class RavenReader(ArrayBenchmark):
    expected = "files such as center_single/RAVEN_8_test.npz"
    keys = ("meta_matrix", "predict")

    options: RavenFamily

    def identify(self, folder: str, file: str) -> tuple[str, str] | None:
        match = FILE_NAME.fullmatch(file)  # the split is never taken from a folder's name
        split = match and split_named(match[2])
        return (self.row_id(folder, int(match[1]), split), split) if match and split else None

    def row_id(self, folder: str, number: int, split: str) -> str:
        """The numbers run on through the splits."""
        return f"{layout_of(folder)}/{number}"

    def own_id(self, given: str, split: str | None) -> str:
        """Other code knows a puzzle by its file, such as `center_single/RAVEN_8_test.npz`."""
        path = PureWindowsPath(given)
        identity = self.identify(path.parent.name, f"{path.stem}.npz")
        return identity[0] if identity else given

    def wants_archive(self, name: str) -> bool:
        return not isinstance(self.options, Attributeless) or f"{self.options.root}.".lower() in name.lower()

    def describe(self, id: str, arrays: Mapping[str, Array]) -> tuple[dict[str, str], dict[str, Array]]:
        meta = arrays["meta_matrix"]
        if meta.shape not in ((8, 9), (12, 9)):
            raise ZooError(f"`meta_matrix` should have the shape (8, 9) or (12, 9), not {meta.shape}")
        if reason := variants.by_arrays(self.options, arrays):
            raise WrongData(f"not '{self.options.name}': {reason}.")
        # A row of `meta` has 4 bits for the rule, and then bits for number, position, type, size and colour.
        rule = meta[:8, :4]
        number = meta[:8, 4]
        position = meta[:8, 5]
        classes = np.where(rule.any(axis=1), rule.argmax(axis=1) + 3 * (position > number), np.nan)
        return {"layout": id.rpartition("/")[0]}, {"rule": classes[None]}

    def vet(self, split: str, puzzles: Iterator[Puzzle]) -> None:
        sample = list(islice(puzzles, SAMPLE))
        beside = (entry.files[0][:-3] + "xml" for entry in self.entries[split])
        xml = next(self.source.read([name for name in beside if name in self.source]), (None, None))[1]
        reason = (
            variants.by_description(self.options, xml)
            or variants.by_choices(self.options, sample)
            or variants.by_rules(self.options, split, sample)
        )
        if reason:
            raise WrongData(f"{self.source.path} is not '{self.options.name}': {reason}.")

    def rules(self, labels: dict[str, Array]) -> dict[str, str]:
        return in_words(labels["rule"].flat)


def read_question(path: Path) -> Question | None:
    return RavenReader.read_question(path, TASK)
