"""All that a plugin's entry module needs. Nothing here imports torch."""

from analogyzoo.benchmarks import BenchmarkOptions, FileOptions, GeneratorOptions, regime
from analogyzoo.errors import NoData, WrongData, ZooError, unknown
from analogyzoo.hooks import FileFormat, Published, hookimpl
from analogyzoo.options import (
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
from analogyzoo.recipe import Recipe
from analogyzoo.task import Grid, Label, PanelFormat, Resize, Task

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
