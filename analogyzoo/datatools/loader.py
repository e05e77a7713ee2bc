"""From a data set's rows to batches of tensors in a model's format."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from datasets import Dataset, IterableDataset
from torch import Tensor
from torch.utils.data import DataLoader

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.base.task import USUAL_GRIDS, PanelFormat, Task
from analogyzoo.data import Batch, to_panels
from analogyzoo.data.workers import START_METHOD
from analogyzoo.datatools.dataset import Origin, undrawn

UNEVEN = "these puzzles differ in their number of panels. Filter the data set, or use batch_size=1."


def create_loader(
    dataset: Dataset | IterableDataset,
    model: Any,
    batch_size: int = 32,
    labels: Sequence[str] = (),
    **options: Any,
) -> DataLoader[Any]:
    """Batches with `panels` as uint8 `[B, P, channels, H, W]`, `answers` `[B]`, `labels` and `task`.

    `model` is anything with a `format`, or a format itself: `(size, channels)`. `labels` names those of the benchmark's
    labels that are wanted. `options` go to `DataLoader`, as in `shuffle=True, num_workers=2`.
    """
    format = getattr(model, "format", model)
    if not isinstance(format, tuple):
        raise ZooError(f"a {type(model).__name__} has no `format`. Give it one, such as (80, 1) for 80 pixels in grey.")
    if isinstance(dataset, IterableDataset):
        options.pop("shuffle", None)  # its puzzles come at random anyway
    if options.get("num_workers"):
        options.setdefault("multiprocessing_context", START_METHOD)
    return DataLoader(undrawn(dataset), batch_size, collate_fn=Collator(PanelFormat(*format), labels), **options)


class Collator:
    def __init__(self, format: PanelFormat, labels: Sequence[str]) -> None:
        self.format = format
        self.labels = labels

    def __call__(self, rows: list[dict[str, Any]]) -> Batch[Tensor]:
        origins = [origin for row in rows if (origin := _origin_of(row))]
        is_intact = len(origins) == len(rows) and len({origin.source for origin in origins}) == 1
        batch = self._redrawn(origins) if is_intact else self._resized(rows)
        return batch._replace(answers=np.array([row["answer"] for row in rows])).map(torch.from_numpy)

    def _redrawn(self, origins: list[Origin]) -> Batch[Array]:
        """With the very pixels that `evaluate` would show the model."""
        source = origins[0].source
        if missing := [name for name in self.labels if name not in source.options.labels]:
            raise ZooError(f"labels: {unknown('label', missing[0], source.options.labels)}")
        split = source.open(self.format)
        indices = [origin.number for origin in origins]
        if len(split.by_task(indices)) > 1:
            raise ZooError(UNEVEN)
        return split.batch(indices, self.labels)

    def _resized(self, rows: list[dict[str, Any]]) -> Batch[Array]:
        """For pictures that the user has changed."""
        if self.labels:
            raise ZooError("labels describe a benchmark's own pictures, and these have been mapped to others.")
        if len({(len(row["context"]), len(row["choices"])) for row in rows}) > 1:
            raise ZooError(UNEVEN)
        context = len(rows[0]["context"])
        grid = next((grid for grid in USUAL_GRIDS if grid.context == context), None)
        if grid is None:
            raise ZooError(f"{context} context pictures are of none of the grids {', '.join(map(str, USUAL_GRIDS))}.")
        panels = np.stack([to_panels([*row["context"], *row["choices"]], self.format) for row in rows])
        return Batch(panels, np.empty(0), {}, Task(*grid, len(rows[0]["choices"])))


def _origin_of(row: dict[str, Any]) -> Origin | None:
    context, choices = (getattr(row[name], "origin", None) for name in ("context", "choices"))
    return context if context is choices else None
