"""What encoders, reasoners and losses are made from."""

from analogyzoo.nn.blocks import mlp
from analogyzoo.nn.cells import complete_rows, filled_grids, per_cell
from analogyzoo.nn.interfaces import (
    Encoder,
    Features,
    FeatureSpec,
    Loss,
    ModelSpec,
    Reasoner,
    Verdict,
)
from analogyzoo.nn.pixels import Normalize, ink, reformat

__all__ = [
    "Encoder",
    "FeatureSpec",
    "Features",
    "Loss",
    "ModelSpec",
    "Normalize",
    "Reasoner",
    "Verdict",
    "complete_rows",
    "filled_grids",
    "ink",
    "mlp",
    "per_cell",
    "reformat",
]
