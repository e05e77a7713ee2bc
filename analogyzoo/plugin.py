"""All that a plugin's entry module needs. Nothing here imports torch."""

from analogyzoo.base.cache import cache_folder, make_writable
from analogyzoo.base.errors import NoData, WrongData, ZooError
from analogyzoo.base.progress import console
from analogyzoo.base.storage import write_text
from analogyzoo.base.task import LUMA, USUAL_GRIDS, Grid, Label, PanelFormat, Resize, Task
from analogyzoo.recipe import Recipe
from analogyzoo.recipe.benchmarks import BenchmarkOptions, FileOptions, GeneratorOptions, regime
from analogyzoo.recipe.components import (
    AnyEncoder,
    BackboneOptions,
    EncoderOptions,
    LossOptions,
    PanelEncoderOptions,
    ReasonerOptions,
    SolverOptions,
)
from analogyzoo.recipe.hooks import FileFormat, Published, hookimpl
from analogyzoo.recipe.options import Component, Location, Options, Probability, refuse

__all__ = [
    "LUMA",
    "USUAL_GRIDS",
    "AnyEncoder",
    "BackboneOptions",
    "BenchmarkOptions",
    "Component",
    "EncoderOptions",
    "FileFormat",
    "FileOptions",
    "GeneratorOptions",
    "Grid",
    "Label",
    "Location",
    "LossOptions",
    "NoData",
    "Options",
    "PanelEncoderOptions",
    "PanelFormat",
    "Probability",
    "Published",
    "ReasonerOptions",
    "Recipe",
    "Resize",
    "SolverOptions",
    "Task",
    "WrongData",
    "ZooError",
    "cache_folder",
    "console",
    "hookimpl",
    "make_writable",
    "refuse",
    "regime",
    "write_text",
]
