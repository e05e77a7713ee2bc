"""All that a plugin's entry module needs. Nothing here imports torch."""

from analogyzoo.errors import ZooError, unknown
from analogyzoo.hooks import FileFormat, hookimpl
from analogyzoo.options import (
    AnyEncoder,
    BenchmarkOptions,
    Component,
    EncoderOptions,
    FileOptions,
    GeneratorOptions,
    Location,
    LossOptions,
    Options,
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
    "Options",
    "PanelFormat",
    "Probability",
    "ReasonerOptions",
    "Recipe",
    "Resize",
    "Task",
    "ZooError",
    "hookimpl",
    "refuse",
    "unknown",
]
