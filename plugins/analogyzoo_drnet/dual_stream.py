"""Two encoders and the fusion of their vectors."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from analogyzoo.nn import Encoder, Features, FeatureSpec, complete_rows, reformat
from analogyzoo.plugin import Grid
from analogyzoo_drnet import DualStream


class WeightedSum(nn.Module):
    """SUM and MEA have fixed weights. AUT learns them, as they are or scaled to a unit L1 or L2 norm."""

    def __init__(self, fusion: str) -> None:
        super().__init__()
        weights = torch.full((2,), 1.0 if fusion == "sum" else 0.5)
        self.weights = nn.Parameter(weights) if fusion.startswith("aut") else nn.Buffer(weights, persistent=False)
        self.norm = {"aut-l1": 1, "aut-l2": 2}.get(fusion)

    def forward(self, pairs: Tensor) -> Tensor:
        """`[..., D, 2]` to `[..., D]`."""
        return pairs @ (F.normalize(self.weights, p=self.norm, dim=0) if self.norm else self.weights)


def build_fusion(fusion: str, width: int) -> nn.Module:
    """A module from `[B, cells, D, 2]` to `[B, cells, D]`."""
    if fusion == "lin":  # one 2-to-1 layer shared by all the features, as in the authors' code
        return nn.Sequential(nn.Linear(2, 1), nn.Flatten(2))
    if fusion == "lin-full":
        return nn.Sequential(nn.Flatten(2), nn.Linear(2 * width, width))
    return WeightedSum(fusion)


class DualStreamEncoder(Encoder):
    """The streams may differ in all they declare.

    Panels arrive in the larger format, the second vector is projected to the first's width, and beside a row
    encoder a panel encoder's cells are joined along each row.
    """

    def __init__(self, options: DualStream, grid: Grid) -> None:
        super().__init__()
        self.first: Encoder = options.first.build(grid)
        self.second: Encoder = options.second.build(grid)
        streams = (self.first, self.second)
        channels = max(stream.format.channels for stream in streams)
        self.format = max(self.first.format, self.second.format)._replace(channels=channels)

        fused_grid = min(stream.output.grid for stream in streams)
        width, other = (stream.output.width * stream.output.grid.columns // fused_grid.columns for stream in streams)
        self.align = nn.Identity() if other == width else nn.Linear(other, width)
        self.fusion = build_fusion(options.fusion, width)
        self.output = FeatureSpec(fused_grid, {"vector": (width, 1, 1)})

    def forward(self, panels: Tensor) -> Features:
        """`[B, P, channels, H, W]` to fused vectors, with each stream's own as the extras `first` and `second`."""
        first, second = self._vectors(self.first, panels), self.align(self._vectors(self.second, panels))
        fused = self.fusion(torch.stack([first, second], dim=-1))
        return Features.pooled(self.output.grid, fused, first=first, second=second)

    def load_pretrained(self) -> None:
        self.first.load_pretrained()
        self.second.load_pretrained()

    def attention(self, panels: Tensor) -> dict[str, Tensor]:
        return {
            f"{title} ({place})": heat
            for place, stream in {"first": self.first, "second": self.second}.items()
            for title, heat in stream.attention(reformat(panels, stream.format)).items()
        }

    def _vectors(self, stream: Encoder, panels: Tensor) -> Tensor:
        features = stream(reformat(panels, stream.format))
        if features.grid == self.output.grid:
            return features.vectors()
        return complete_rows(features.vectors(), features.grid).flatten(2)
