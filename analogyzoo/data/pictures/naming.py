"""Tells a folder's grid from its choices by the files' names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from analogyzoo.base.errors import ZooError

CHOICE_WORD = re.compile(r"choice|option|answer|candidate|alternative|response|\b(ans|opt)\b")
CONTEXT_WORD = re.compile(r"context|question|matrix|grid|\bq\b")
NUMBER = re.compile(r"\d+")
LETTER = re.compile(r"(?<![a-z])[a-z](?![a-z])")
ADVICE = (
    "Name the grid's pictures context_1.png, context_2.png, ... in reading order, "
    "and the choices choice_1.png, choice_2.png, ..."
)


class Series(NamedTuple):
    """Files whose names differ only in their numbers, or in one letter."""

    pattern: str
    """Their name, with `#` for a number and `@` for the letter."""
    files: list[str]

    @property
    def names_choices(self) -> bool:
        return bool(CHOICE_WORD.search(self._words))

    @property
    def names_context(self) -> bool:
        return bool(CONTEXT_WORD.search(self._words)) and not self.names_choices

    @property
    def _words(self) -> str:
        return self.pattern.replace("_", " ")

    def __str__(self) -> str:
        return " to ".join(dict.fromkeys(PurePath(file).name for file in (self.files[0], self.files[-1])))


def in_series(files: Sequence[str]) -> list[Series]:
    """Each in its order, with the longest first. A file that is like no other is a series of its own."""
    groups = defaultdict(list)
    for file in sorted(files, key=_natural):
        stem = _stem(file)
        groups[NUMBER.sub("#", stem) if NUMBER.search(stem) else LETTER.sub("@", stem)].append(file)
    for pattern in [pattern for pattern, own in groups.items() if len(own) == 1 and "#" in pattern]:
        # The number may be the puzzle's, and a letter count the pictures.
        [file] = groups.pop(pattern)
        groups[LETTER.sub("@", _stem(file))].append(file)
    series = [Series(pattern, own) for pattern, own in groups.items()]
    for each in series:
        _check_steps(each)
    return sorted(series, key=lambda each: -len(each.files))


def _check_steps(series: Series) -> None:
    """A missing or a doubled file would shift all those after it."""
    stems = list(map(_stem, series.files))
    counters = [[*map(int, NUMBER.findall(stem)), *map(ord, LETTER.findall(stem))] for stem in stems]
    changing = [own for own in zip(*counters, strict=False) if len(set(own)) > 1]
    steps = {after - before for own in changing[:1] for before, after in pairwise(own)}
    if len(set(stems)) < len(stems) or (len(changing) == 1 and len(steps) > 1):
        raise ZooError(f"one of {series} is missing, or is there twice")


def _stem(file: str) -> str:
    return PurePath(file).stem.lower()


def _natural(file: str) -> list[tuple[int, str]]:
    """Orders 2 before 10."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d+)", _stem(file))]
