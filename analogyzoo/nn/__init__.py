"""What encoders, reasoners and losses are made from."""

from analogyzoo.base.hardware import best_device, describe_device
from analogyzoo.nn.backbones import BackboneEncoder
from analogyzoo.nn.blocks import BasicBlock, conv_bn, conv_bn_relu, mlp
from analogyzoo.nn.cells import complete_columns, complete_rows, filled_grids, per_cell
from analogyzoo.nn.cropping import cropped_ink, ink_bounds, lightness, paper_colour, pixel_centres
from analogyzoo.nn.flops import count_gflops
from analogyzoo.nn.interfaces import (
    Encoder,
    Features,
    FeatureSpec,
    Loss,
    ModelSpec,
    Reasoner,
    Verdict,
)
from analogyzoo.nn.pixels import ink, reformat
from analogyzoo.nn.workarounds import average_down

__all__ = [
    "BackboneEncoder",
    "BasicBlock",
    "Encoder",
    "FeatureSpec",
    "Features",
    "Loss",
    "ModelSpec",
    "Reasoner",
    "Verdict",
    "average_down",
    "best_device",
    "complete_columns",
    "complete_rows",
    "conv_bn",
    "conv_bn_relu",
    "count_gflops",
    "cropped_ink",
    "describe_device",
    "filled_grids",
    "ink",
    "ink_bounds",
    "lightness",
    "mlp",
    "paper_colour",
    "per_cell",
    "pixel_centres",
    "reformat",
]
