"""The three interfaces: panels -> Encoder -> Features -> Reasoner -> Verdict -> Loss."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from math import prod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from analogyzoo.base.task import Grid, Label, PanelFormat
from analogyzoo.data.split import Batch


class FeatureSpec(NamedTuple):
    """What an encoder promises: the grid that its features form, and each map's `(D, H, W)`."""

    grid: Grid
    shapes: dict[str, tuple[int, int, int]]

    @property
    def width(self) -> int:
        """The length of a cell in `Features.vectors()`."""
        return sum(prod(shape) for shape in self.shapes.values())

    @property
    def map_shape(self) -> tuple[int, int, int]:
        """`(D, H, W)` of `Features.one_map()`."""
        return next(iter(self.shapes.values())) if len(self.shapes) == 1 else (self.width, 1, 1)


class ModelSpec(NamedTuple):
    """What a loss may build its own heads from."""

    grid: Grid
    """The puzzle's own, which a row encoder's features no longer have."""
    features: FeatureSpec
    relation_width: int | None
    labels: dict[str, Label]


@dataclass
class Features:
    grid: Grid
    maps: dict[str, Tensor]
    """Each `[B, N + K, D, H, W]`, where N is the context of `grid`."""
    extras: dict[str, Tensor] = field(default_factory=dict)
    """Each `[B, ...]`, for losses and figures."""

    @classmethod
    def pooled(cls, grid: Grid, vectors: Tensor, **extras: Tensor) -> Features:
        """One 1 x 1 map named `vector`, from `[B, N + K, D]`."""
        return cls(grid, {"vector": vectors[..., None, None]}, extras)

    def vectors(self) -> Tensor:
        """`[B, N + K, width]`: every map flattened channel-first, and joined."""
        return torch.cat([cells.flatten(2) for cells in self.maps.values()], dim=2)

    def one_map(self) -> Tensor:
        """`[B, N + K, D, H, W]`: the only map, or else the vectors as a 1 x 1 map."""
        return next(iter(self.maps.values())) if len(self.maps) == 1 else self.vectors()[..., None, None]


@dataclass
class Verdict:
    scores: Tensor
    """`[B, K]`; the highest is the answer."""
    relations: Tensor | None = None
    """`[B, K, D]`: the relation that each choice would complete."""
    context: Tensor | None = None
    """`[B, D]`: the relation that the context shows, comparable with `relations`."""
    extras: dict[str, Tensor] = field(default_factory=dict)


class Encoder(nn.Module, ABC):
    format: PanelFormat
    output: FeatureSpec

    @abstractmethod
    def forward(self, panels: Tensor) -> Features:
        """Encode uint8 panels `[B, P, channels, H, W]`."""

    def load_pretrained(self) -> None:
        """Fetch outside weights. Only a fresh training run calls this, so saved models load offline."""

    def attention(self, panels: Tensor) -> dict[str, Tensor]:
        """Where it looks in one puzzle `[1, P, channels, H, W]`, if it attends: heat maps `[P, h, w]` by title."""
        return {}

    def streams(self, features: Features) -> dict[str, Tensor]:
        """If `features` fuse several streams, each one's own vectors `[B, N + K, D]`, by title."""
        return {}


class Reasoner(nn.Module, ABC):
    relation_width: int | None = None
    """D of `Verdict.relations`, if it gives them."""

    @abstractmethod
    def forward(self, features: Features) -> Verdict: ...


class Loss(nn.Module, ABC):
    """Its parameters are trained and checkpointed, but are no part of the saved model."""

    @abstractmethod
    def forward(self, verdict: Verdict, features: Features, batch: Batch[Tensor]) -> Tensor:
        """A scalar: the mean over the batch."""
