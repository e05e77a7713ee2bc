"""What encoders, reasoners and losses are made from."""

from analogyzoo.nn.blocks import BasicBlock, ChannelsLast, conv_bn, conv_bn_relu, mlp
from analogyzoo.nn.cells import complete_columns, complete_rows, filled_grids, per_cell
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
    "BasicBlock",
    "ChannelsLast",
    "Encoder",
    "FeatureSpec",
    "Features",
    "Loss",
    "ModelSpec",
    "Normalize",
    "Reasoner",
    "Verdict",
    "complete_columns",
    "complete_rows",
    "conv_bn",
    "conv_bn_relu",
    "filled_grids",
    "ink",
    "mlp",
    "per_cell",
    "reformat",
]
