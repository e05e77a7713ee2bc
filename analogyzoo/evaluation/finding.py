"""From whatever a user names or holds to a solver."""

import sys
from copy import copy
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

lazy from torch import nn

from analogyzoo.base.errors import ZooError
from analogyzoo.data.readers.index import INDEX_SUFFIXES
from analogyzoo.evaluation.answers import Answers
from analogyzoo.evaluation.gradebook import Gradebook
from analogyzoo.evaluation.own import FunctionSolver, ModuleSolver, PuzzleFunction
from analogyzoo.evaluation.saved import SavedModel
from analogyzoo.evaluation.solver import Solver
from analogyzoo.models.folder import ModelFolder
from analogyzoo.models.trained import TrainedModel
from analogyzoo.recipe.loading import is_yaml, load_solver
from analogyzoo.recipe.registry import Registry, installed

type Scorable = str | PathLike[str] | TrainedModel | Solver | nn.Module | PuzzleFunction


def create_solver(solver: str, /, registry: Registry | None = None, **options: Any) -> Solver:
    """A registered solver by its name or a YAML file, with `options`, as in `create_solver("chat", model="gpt-4o")`."""
    return load_solver(solver, options, registry).build()


def find_solver(model: Scorable, registry: Registry | None = None, name: str | None = None) -> Solver:
    """`name` replaces its own."""
    solver = _named(model, registry or installed()) if isinstance(model, str | PathLike) else _held(model)
    if name:
        solver = copy(solver)
        solver.name = name
    return solver


def _held(model: object) -> Solver:
    if isinstance(model, Solver):
        return model
    if isinstance(model, TrainedModel):
        solver = SavedModel(model.folder)
        solver.loaded = model
        return solver
    if "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module):
        return ModuleSolver(model)
    if callable(model) and not isinstance(model, type):
        return FunctionSolver(model)
    raise ZooError(f"{model!r:.60} is no model, module or function of a puzzle, and cannot be scored.")


def _named(model: str | PathLike[str], registry: Registry) -> Solver:
    """A registered solver or a YAML file of its options, a file of answers or of grades, or a saved model."""
    path = Path(model).expanduser()
    if model in registry.components("solver") or (is_yaml(path) and path.is_file()):
        return create_solver(str(model), registry)
    if path.exists() and model not in registry.models():
        suffix = "/" if path.is_dir() else path.suffix.lower()
        for entry in registry.entries("grade format"):
            if suffix in entry.value.suffixes and (grades := resolve_name(entry.value.reader)(path)):
                return Gradebook(path, grades)
    if path.suffix.lower() in INDEX_SUFFIXES and not path.is_dir():
        return Answers(path)
    return SavedModel(ModelFolder.find(model, registry))
