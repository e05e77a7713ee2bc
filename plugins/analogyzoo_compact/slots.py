"""Panel encoders that look at fixed grids of slots, and learn which grids matter and what their shapes are like."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from analogyzoo.nn import Encoder, Features, FeatureSpec, mlp, per_cell
from analogyzoo.plugin import Grid, PanelFormat
from analogyzoo_compact import Slot, SlotGrid, SlotGrids, SlotGroups, Slots
from analogyzoo_compact.rings import MEASURES, RINGS, Rings

FAINT = 1 / 160
"""A slot is occupied if, out from its centre, there is more ink than in a line this thick: half of RAVEN's."""


class SlotReading(NamedTuple):
    held: Tensor
    """`[B, P, grids, slots]`: 1 where a slot belongs to the grid and has ink."""
    codes: Tensor
    """`[B, P, grids, code]`: the mean description of each grid's shapes."""


class SlotReader(nn.Module):
    """Describes every slot with the same small network."""

    members: Tensor
    ring_widths: Tensor

    def __init__(self, options: Slots) -> None:
        super().__init__()
        self.slots = list(dict.fromkeys(slot for grid in options.grids for slot in grid.slots))
        members = [[float(slot in grid.slots) for slot in self.slots] for grid in options.grids]
        self.register_buffer("members", torch.tensor(members), persistent=False)
        self.register_buffer("ring_widths", torch.tensor(self.slots)[:, 2] / 2 / RINGS, persistent=False)
        self.rings = Rings(self.slots, options.size)
        self.level = nn.BatchNorm1d(MEASURES, affine=False)
        self.read = nn.Linear(MEASURES, options.hidden, bias=False)
        self.tags = nn.Parameter(torch.zeros(1, len(self.slots), options.hidden))
        self.describe = nn.Sequential(nn.ReLU(), nn.Linear(options.hidden, options.code), nn.ReLU())

    def forward(self, panels: Tensor) -> SlotReading:
        measures = per_cell(self.rings, panels[:, :, 0])  # [B, P, slots, MEASURES]
        occupied = (measures[..., :RINGS].sum(dim=3) * self.ring_widths / FAINT - 1).clamp(0, 1)
        held = occupied.unsqueeze(2) * self.members
        levelled = self.level(measures.flatten(0, 2)).view_as(measures)
        codes = held @ self.describe(self.read(levelled) + self.tags)
        return SlotReading(held, codes / (held.sum(dim=3, keepdim=True) + 0.01))


class SlotGroupsEncoder(Encoder):
    """Each component picks a grid, and gives four groups: one for where its shapes are and three for their looks."""

    def __init__(self, options: SlotGroups, grid: Grid) -> None:
        super().__init__()
        self.reader = SlotReader(options)
        self.components = options.components
        group = options.group_width
        grids = len(options.grids)
        self.pick = mlp(grids * options.code, 32, options.components * grids)
        self.where = mlp(len(self.reader.slots), 128, group)
        self.what = mlp(options.code, 128, 3 * group)
        self.format = PanelFormat(options.size, 1)
        self.output = FeatureSpec(grid, {"vector": (options.components * 4 * group, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 1, H, W]` to vectors `[B, P, components * 4 * group_width]`."""
        held, codes = self.reader(panels)
        picks = self.pick(codes.flatten(2)).unflatten(2, (self.components, -1)).softmax(dim=3)
        groups = torch.cat([self.where(2 * picks @ held), self.what(picks @ codes)], dim=3)
        return Features.pooled(self.output.grid, groups.flatten(2))


class SlotMap(nn.Module):
    """Lays the slots of one grid out in its rows and columns."""

    def __init__(self, index: int, grid: SlotGrid, all_slots: list[Slot]) -> None:
        super().__init__()
        self.index = index
        places = torch.tensor([all_slots.index(slot) for slot in grid.slots])
        self.places = nn.Buffer(places.view(len(grid.rows), -1), persistent=False)

    def forward(self, held: Tensor) -> Tensor:
        """`[B, P, grids, slots]` to `[B, P, 1, rows, columns]`."""
        return held[:, :, self.index, None, self.places]


class SlotGridsEncoder(Encoder):
    """The vector has each grid's looks and count. Each grid of several slots also gives a map of the occupied ones."""

    def __init__(self, options: SlotGrids, grid: Grid) -> None:
        super().__init__()
        self.reader = SlotReader(options)
        mapped = {index: each for index, each in enumerate(options.grids) if len(each.slots) > 1}
        self.maps = nn.ModuleDict(
            {f"grid-{index}": SlotMap(index, each, self.reader.slots) for index, each in mapped.items()}
        )
        grids = len(options.grids)
        width = grids * (options.looks + 1)
        self.looks = nn.Linear(options.code, options.looks)
        self.relevance = mlp(grids * options.code, 32, grids)
        self.spread = nn.BatchNorm1d(width, affine=False)
        self.format = PanelFormat(options.size, 1)
        shapes = {f"grid-{index}": (1, len(each.rows), len(each.columns)) for index, each in mapped.items()}
        self.output = FeatureSpec(grid, {"vector": (width, 1, 1), **shapes})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, 1, H, W]` to a vector `[B, P, grids * (looks + 1)]` and maps `[B, P, 1, rows, columns]`."""
        held, codes = self.reader(panels)
        relevance = self.relevance(codes.flatten(2)).sigmoid().unsqueeze(3)
        vectors = relevance * torch.cat([self.looks(codes), 0.3 * held.sum(dim=3, keepdim=True)], dim=3)
        features = Features.pooled(self.output.grid, per_cell(self.spread, vectors.flatten(2)))
        features.maps |= {name: slot_map(held) for name, slot_map in self.maps.items()}
        return features
