"""One pass of a model over a sample of puzzles, keeping all that the figures need."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from matplotlib.figure import Figure
from torch import Tensor

from analogyzoo.base.statistics import best_choices
from analogyzoo.data import Array, Benchmark
from analogyzoo.evaluation import measure
from analogyzoo.evaluation.solvers import Puzzles, SavedModel

MOST_GROUPINGS, MOST_CLASSES = 6, 15


class Watched(SavedModel):
    """Notes what the model computes while it is scored."""

    def __init__(self, model: SavedModel) -> None:
        super().__init__(model.folder)
        self.loaded = model.loaded
        self.relations: list[Tensor] = []
        self.stream_cosines: list[Tensor] = []

    @torch.inference_mode()
    def pick(self, puzzles: Puzzles) -> Iterator[Array]:
        self.puzzles, answers = puzzles, (record.answer for record in puzzles.records)
        for panels in puzzles.panels():
            verdict, features = self.loaded.network(torch.from_numpy(panels).to(self.loaded.device))
            if verdict.relations is not None:
                self.relations += [choices[next(answers)].cpu().clone() for choices in verdict.relations]
            if {"first", "second"} <= features.extras.keys():
                cosines = F.cosine_similarity(features.extras["first"], features.extras["second"], dim=2)
                self.stream_cosines.append(cosines.flatten().cpu())
            yield best_choices(verdict.scores.cpu().numpy())


class Study:
    def __init__(self, model: SavedModel, benchmark: Benchmark, split: str | None, limit: int) -> None:
        self.model, self.benchmark = Watched(model), benchmark
        self.result = measure(self.model, benchmark, split, limit)
        puzzles = self.model.puzzles
        self.example = torch.from_numpy(puzzles.split.batch(puzzles.indices[:1]).panels).to(model.loaded.device)

        groupings: dict[str, dict[int, str]] = defaultdict(dict)
        for place, (index, record) in enumerate(zip(puzzles.indices, puzzles.records, strict=True)):
            rules = {f"{aspect} rule": rule for aspect, rule in benchmark.rules(puzzles.split, index).items()}
            for name, value in (rules | record.slices).items():
                groupings[name][place] = value
        fullest = sorted(groupings.items(), key=lambda item: -len(item[1]))
        self.groupings = dict(
            [item for item in fullest if 1 < len(set(item[1].values())) <= MOST_CLASSES][:MOST_GROUPINGS]
        )
        """For each rule or slice, its value for each puzzle that has it, by the puzzle's place in the sample."""

    def classes(self, grouping: str) -> dict[str, Array]:
        """The places of the puzzles of each value."""
        members = self.groupings[grouping]
        return {
            value: np.array([at for at in members if members[at] == value]) for value in sorted(set(members.values()))
        }


def panes(count: int, title: str, across: int = 3, size: tuple[float, float] = (4.6, 4.2)) -> tuple[Figure, list[Any]]:
    across, down = min(across, count), ceil(count / across)
    figure = Figure((size[0] * across, size[1] * down + 0.4), dpi=110, layout="constrained")
    figure.suptitle(title)
    return figure, [figure.add_subplot(down, across, place + 1) for place in range(count)]
