"""A plugin-based model zoo for visual analogy reasoning.

Names are imported on first use, so that listing components never loads torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analogyzoo.base.errors import ZooError
    from analogyzoo.datatools.dataset import load_dataset
    from analogyzoo.datatools.exporting import export_pictures
    from analogyzoo.datatools.loader import create_loader
    from analogyzoo.evaluation.finding import create_solver
    from analogyzoo.evaluation.results import Result
    from analogyzoo.evaluation.scoring import evaluate, predict
    from analogyzoo.leaderboard import Leaderboard, build_leaderboard, sweep
    from analogyzoo.models.sharing import export, push
    from analogyzoo.models.solution import Solution
    from analogyzoo.models.trained import load_model
    from analogyzoo.recipe import load_benchmark, load_recipe
    from analogyzoo.recipe.registry import Registry
    from analogyzoo.training import train
    from analogyzoo.training.creating import create_model

__version__ = "0.1.0"

_HOMES = {
    "Leaderboard": "leaderboard",
    "Registry": "recipe.registry",
    "Result": "evaluation.results",
    "Solution": "models.solution",
    "ZooError": "base.errors",
    "build_leaderboard": "leaderboard",
    "create_loader": "datatools.loader",
    "create_model": "training.creating",
    "create_solver": "evaluation.finding",
    "evaluate": "evaluation.scoring",
    "export": "models.sharing",
    "export_pictures": "datatools.exporting",
    "load_benchmark": "recipe",
    "load_dataset": "datatools.dataset",
    "load_model": "models.trained",
    "load_recipe": "recipe",
    "predict": "evaluation.scoring",
    "push": "models.sharing",
    "sweep": "leaderboard",
    "train": "training",
}
__all__ = [
    "Leaderboard",
    "Registry",
    "Result",
    "Solution",
    "ZooError",
    "build_leaderboard",
    "create_loader",
    "create_model",
    "create_solver",
    "evaluate",
    "export",
    "export_pictures",
    "load_benchmark",
    "load_dataset",
    "load_model",
    "load_recipe",
    "predict",
    "push",
    "sweep",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'analogyzoo' has no attribute {name!r}")
    return getattr(import_module(f"analogyzoo.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
