"""One pass of a model over a sample of puzzles, keeping all that the figures need."""

from collections import defaultdict
from math import ceil
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from matplotlib.figure import Figure
from torch import Tensor

from analogyzoo.base.arrays import Array
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.split import Record
from analogyzoo.evaluation.saved import SavedModel
from analogyzoo.evaluation.scoring import measure
from analogyzoo.evaluation.solver import Puzzles

MOST_GROUPINGS = 6
MOST_CLASSES = 15


class RecordingModel(SavedModel):
    """Keeps what the model computes while it is scored."""

    def __init__(self, model: SavedModel) -> None:
        super().__init__(model.folder)
        self.loaded = model.loaded
        self.records: list[Record] = []
        self.relations: list[Tensor] = []
        """The right choice's, for each of `records`."""
        self.stream_cosines: list[Tensor] = []

    @torch.inference_mode()
    def answer(self, puzzles: Puzzles) -> Array:
        network = self.loaded.network.networks[puzzles.task.grid]
        verdict, features = network(torch.from_numpy(puzzles.panels).to(self.loaded.device))
        self.records += puzzles.records
        if verdict.relations is not None:
            for relations, record in zip(verdict.relations.cpu(), puzzles.records, strict=True):
                self.relations.append(relations[record.answer].clone())
        streams = list(network.encoder.streams(features).values())
        if len(streams) == 2:
            self.stream_cosines.append(F.cosine_similarity(streams[0], streams[1], dim=2).flatten().cpu())
        return verdict.scores.cpu().numpy()


class Study:
    def __init__(self, model: SavedModel, benchmark: Benchmark, split: str | None, limit: int) -> None:
        self.model = RecordingModel(model)
        self.benchmark = benchmark
        self.result = measure(self.model, benchmark, split, limit)
        self.encoder = model.loaded.network.networks[benchmark.options.task.grid].encoder

        opened = benchmark.split(self.result.split, self.encoder.format)
        first = opened.records().index(self.model.records[0])
        self.example = torch.from_numpy(opened.batch([first]).panels).to(model.loaded.device)

        groupings: dict[str, dict[int, str]] = defaultdict(dict)
        for place, record in enumerate(self.model.records):
            rules = {f"{aspect} rule": rule for aspect, rule in record.rules.items()}
            for name, value in (rules | record.slices).items():
                groupings[name][place] = value
        telling = [name for name, values in groupings.items() if 1 < len(set(values.values())) <= MOST_CLASSES]
        fullest = sorted(telling, key=lambda name: -len(groupings[name]))[:MOST_GROUPINGS]
        self.groupings = {name: groupings[name] for name in fullest}
        """For each rule or slice, its value for each puzzle that has it, by the puzzle's place in the sample."""

    def classes(self, grouping: str) -> dict[str, Array]:
        """The places of the puzzles of each value."""
        members = self.groupings[grouping]
        return {
            value: np.array([at for at in members if members[at] == value]) for value in sorted(set(members.values()))
        }


def panes(count: int, title: str, across: int = 3, size: tuple[float, float] = (4.6, 4.2)) -> tuple[Figure, list[Any]]:
    across = min(across, count)
    down = ceil(count / across)
    figure = Figure((size[0] * across, size[1] * down + 0.4), dpi=110, layout="constrained")
    figure.suptitle(title)
    return figure, [figure.add_subplot(down, across, place + 1) for place in range(count)]
