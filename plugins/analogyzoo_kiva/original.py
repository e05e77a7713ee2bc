"""KiVA and KiVA-adults as `ey242/KiVA` keeps them: five pictures for each trial."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from random import Random

from analogyzoo.data import Entry, FileBenchmark, Puzzle, open_images

FILE_NAME = re.compile(
    r"(?P<trial>(?P<concept>(?P<domain>2DRotation|Colour|Counting|Reflect|Resize)[^_]+)_\d+)_(?P<role>\w+)\.png",
    re.IGNORECASE,
)
# A, B and C, and then the right and the wrong option. The two benchmarks differ in the first three names.
ROLES = {
    "kiva": ("train_0_input", "train_0_output", "test_0_input", "test_mc_0_input", "test_mc_1_input"),
    "kiva-adults": ("train_input", "train_output", "test_input", "test_mc_0_input", "test_mc_1_input"),
}


class PanelReader(FileBenchmark):
    @property
    def expected(self) -> str:  # type: ignore[override]
        return f"files such as Reflect/ReflectX_0_{ROLES[self.options.name][0]}.png"

    def find(self) -> Iterator[Entry]:
        roles = ROLES[self.options.name]
        trials: dict[tuple[PurePosixPath, str, str, str], dict[str, str]] = {}
        for name in self.source.names:
            path = PurePosixPath(name)
            if match := FILE_NAME.fullmatch(path.name):
                key = (path.parent, match["trial"], match["domain"], match["concept"])
                trials.setdefault(key, {})[match["role"].lower()] = name
        ours = {folder for (folder, *_), files in trials.items() if files.keys() & set(roles[:3])}
        for (folder, trial, domain, concept), files in trials.items():
            if folder in ours:
                names = tuple(files.get(role, str(folder / f"{trial}_{role}.png")) for role in roles)
                yield Entry(trial, "test", names, {"domain": domain, "concept": concept})

    def parse(self, entry: Entry, contents: list[bytes]) -> Puzzle:
        a, b, c, right, wrong = open_images(entry.files, contents)
        order = Random(entry.id).sample(range(3), 3)
        options = (right, wrong, c)  # the third option is "no change"
        return Puzzle([a, b, c, *(options[place] for place in order)], order.index(0), entry.facts, {})
