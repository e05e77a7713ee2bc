"""All that a plugin's entry module needs. Nothing here imports torch."""

from analogyzoo.base.errors import NoData, WrongData, ZooError, unknown
from analogyzoo.base.task import Grid, Label, PanelFormat, Resize, Task
from analogyzoo.recipe import Recipe
from analogyzoo.recipe.benchmarks import BenchmarkOptions, FileOptions, GeneratorOptions, regime
from analogyzoo.recipe.hooks import FileFormat, Published, hookimpl
from analogyzoo.recipe.options import (
    AnyEncoder,
    Component,
    EncoderOptions,
    Location,
    LossOptions,
    Options,
    PanelEncoderOptions,
    Probability,
    ReasonerOptions,
    refuse,
)

__all__ = [
    "AnyEncoder",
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
    "Task",
    "WrongData",
    "ZooError",
    "hookimpl",
    "refuse",
    "regime",
    "unknown",
]
